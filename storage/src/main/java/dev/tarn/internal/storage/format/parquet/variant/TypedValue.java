package dev.tarn.internal.storage.format.parquet.variant;

import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantBuilder;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.function.time.Ticks;
import java.util.HexFormat;

/** Turns the values of one typed column back into those of a VARIANT. */
@FunctionalInterface
public interface TypedValue {
    /** Adds a value that is not NULL, from a vector of the leaf's own type. */
    void add(Vector values, int index, VariantBuilder into);

    static TypedValue of(Leaf leaf) {
        Type type = leaf.type();
        if (type instanceof Type.Decimal decimal) {
            return decimal(decimal);
        }
        if (type instanceof Type.Timestamp timestamp) {
            // Only Spark shreds into INT96, and means an instant by it.
            boolean zoned = timestamp.zoned() || leaf.form() == Leaf.Form.INT96;
            return timestamp.countsNanos()
                    ? time(zoned ? VariantKind.INSTANT_NANOS : VariantKind.TIMESTAMP_NANOS, 1)
                    : time(zoned ? VariantKind.INSTANT : VariantKind.TIMESTAMP, 1);
        }
        return switch ((Type.Scalar) type) {
            case BOOLEAN -> (values, index, into) -> into.addBoolean(((LongVector) values).get(index) != 0);
            case FLOAT -> (values, index, into) -> into.addFloat((float) ((DoubleVector) values).get(index));
            case DOUBLE -> (values, index, into) -> into.addDouble(((DoubleVector) values).get(index));
            case DATE -> time(VariantKind.DATE, 1);
            case TIME -> time(VariantKind.TIME, Ticks.NANOS_PER_MICRO);
            case VARCHAR -> leaf.form() == Leaf.Form.UUID ? TypedValue::addUuid : bytes(VariantKind.STRING);
            case VARBINARY -> bytes(VariantKind.BINARY);
            default -> (values, index, into) -> into.addLong(((LongVector) values).get(index));
        };
    }

    private static TypedValue decimal(Type.Decimal type) {
        if (type.layout() == Layout.INT128) {
            return (values, index, into) -> into.addDecimal(
                    ((Int128Vector) values).high(index), ((Int128Vector) values).low(index), type.scale());
        }
        return (values, index, into) -> {
            long digits = ((LongVector) values).get(index);
            into.addDecimal(digits >> (Long.SIZE - 1), digits, type.scale());
        };
    }

    private static TypedValue time(VariantKind kind, long ticksPerUnit) {
        return (values, index, into) -> into.addTime(kind, ((LongVector) values).get(index) / ticksPerUnit);
    }

    private static TypedValue bytes(VariantKind kind) {
        return (values, index, into) -> {
            BytesVector bytes = (BytesVector) values;
            into.addBytes(kind, bytes.data(), bytes.start(index), bytes.length(index));
        };
    }

    /** The decoder has spelled it out. */
    private static void addUuid(Vector values, int index, VariantBuilder into) {
        byte[] bytes =
                HexFormat.of().parseHex(((BytesVector) values).getString(index).replace("-", ""));
        into.addBytes(VariantKind.UUID, bytes, 0, bytes.length);
    }
}
