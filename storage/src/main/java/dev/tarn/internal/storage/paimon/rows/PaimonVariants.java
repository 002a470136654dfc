package dev.tarn.internal.storage.paimon.rows;

import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.data.variant.VariantReader;
import java.nio.ByteBuffer;
import org.apache.paimon.data.variant.GenericVariant;
import org.apache.paimon.data.variant.Variant;

/** Paimon keeps the metadata and the value of a VARIANT apart, where we put one after the other. */
final class PaimonVariants {
    private PaimonVariants() {}

    static Bytes fromPaimon(Variant variant) {
        ByteBuffer metadata = variant.metadataBuffer();
        ByteBuffer value = variant.valueBuffer();
        return new Bytes(ByteBuffer.allocate(metadata.remaining() + value.remaining())
                .put(metadata)
                .put(value)
                .array());
    }

    static Variant toPaimon(Bytes variant) {
        byte[] bytes = variant.array();
        int value = new VariantReader().read(variant);
        return new GenericVariant(
                ByteBuffer.wrap(bytes, value, bytes.length - value), ByteBuffer.wrap(bytes, 0, value));
    }

    /** Returns whether Paimon knows every type in a value. Fails if the value is damaged. */
    @PerValue
    static boolean isReadable(VariantReader reader, int at, int depth) {
        VariantKind kind = reader.kind(at);
        if (!kind.isContainer()) {
            return kind != VariantKind.TIME && kind != VariantKind.TIMESTAMP_NANOS && kind != VariantKind.INSTANT_NANOS;
        }
        for (int i = 0, count = reader.enter(at, depth); i < count; i++) {
            if (!isReadable(reader, reader.child(at, i), depth + 1)) {
                return false;
            }
        }
        return true;
    }
}
