package dev.tarn.internal.vector.function.variant;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantBuilder;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.data.variant.VariantMetadata;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.time.Ticks;
import java.math.BigDecimal;
import java.time.ZoneOffset;

/**
 * Gives VARIANTs bytes that operators may compare. Their own bytes will not do: a writer chooses the order of the keys and
 * the width of each number, and 1, 1.0 and 1e0 are one value.
 *
 * <p>The normal form is a VARIANT, the same for all that are equal. The sort key is bytes in the order of the values: first by
 * kind, as {@link VariantKind} lists them but with all numbers together; arrays by element; objects by key and value.
 */
public final class VariantKeys {
    private static final int END = 0;
    private static final int MORE = 1;

    /** A finite number's class is this plus its sign. The infinities lie on either side of those, and NaN above. */
    private static final int ZERO = 2;

    private static final int NAN = ZERO + 3;

    private final VariantReader reader = new VariantReader();
    private final VariantBuilder builder = new VariantBuilder();
    private final BytesVector normal;
    private final Buffer key;
    private int length;

    private VariantKeys(Arena arena) {
        this.normal = new BytesVector(arena);
        this.key = arena.newBuffer();
    }

    public static Kernel normalForm(Arena arena) {
        VariantKeys keys = new VariantKeys(arena);
        return Kernels.eachRow(
                (in, out) -> keys.normalize(keys.reader.read((BytesVector) in.vector(0), in.id(0)), (BytesVector) out));
    }

    public static Kernel sortKey(Arena arena) {
        VariantKeys keys = new VariantKeys(arena);
        return Kernels.eachRow((in, out) -> keys.appendKey((BytesVector) in.vector(0), in.id(0), (BytesVector) out));
    }

    private void normalize(int at, BytesVector out) {
        builder.clear();
        builder.add(reader, at, VariantKeys::addNormal);
        builder.appendTo(out);
    }

    private static void addNormal(VariantReader from, int at, VariantBuilder into) {
        VariantKind kind = from.kind(at);
        if (kind == VariantKind.DECIMAL || (isFloating(kind) && Double.isFinite(from.getDouble(at)))) {
            BigDecimal number = number(from, at);
            if (number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE) {
                into.addLong(number.longValue());
            } else {
                into.addDecimal(number);
            }
        } else if (kind == VariantKind.FLOAT) {
            into.addDouble(from.getDouble(at));
        } else if (inMicros(kind) != kind && from.getLong(at) % Ticks.NANOS_PER_MICRO == 0) {
            into.addTime(inMicros(kind), from.getLong(at) / Ticks.NANOS_PER_MICRO);
        } else {
            into.addScalar(from, at);
        }
    }

    /** Returns a finite number without trailing zeros. A float or a double is the number that it is shown as. */
    private static BigDecimal number(VariantReader from, int at) {
        BigDecimal number = switch (from.kind(at)) {
            case INTEGER -> BigDecimal.valueOf(from.getLong(at));
            case DECIMAL -> from.getDecimal(at);
            case FLOAT -> new BigDecimal(ValueText.format(from.getDouble(at), Type.Scalar.FLOAT, ZoneOffset.UTC));
            default -> new BigDecimal(ValueText.format(from.getDouble(at), Type.Scalar.DOUBLE, ZoneOffset.UTC));
        };
        return number.stripTrailingZeros();
    }

    private static boolean isFloating(VariantKind kind) {
        return kind == VariantKind.FLOAT || kind == VariantKind.DOUBLE;
    }

    private static VariantKind inMicros(VariantKind kind) {
        return switch (kind) {
            case TIMESTAMP_NANOS -> VariantKind.TIMESTAMP;
            case INSTANT_NANOS -> VariantKind.INSTANT;
            default -> kind;
        };
    }

    private void appendKey(BytesVector variants, int index, BytesVector out) {
        int at = reader.read(variants, index);
        if (reader.kind(at).isContainer()) {
            // Not every writer orders fields alike.
            normal.clear();
            normalize(at, normal);
            at = reader.read(normal, 0);
        }
        length = 0;
        write(at);
        out.append(key, 0, length);
    }

    @SuppressWarnings("EnumOrdinal")
    private void write(int at) {
        VariantKind kind = reader.kind(at);
        put(MORE + (kind.isNumber() ? VariantKind.INTEGER : inMicros(kind)).ordinal());
        switch (kind) {
            case NULL -> {}
            case BOOLEAN, DATE, TIME -> putLong(reader.getLong(at));
            case INTEGER, DECIMAL, FLOAT, DOUBLE -> writeNumber(at, kind);
            case TIMESTAMP, INSTANT, TIMESTAMP_NANOS, INSTANT_NANOS -> {
                long perMicro = inMicros(kind) == kind ? 1 : Ticks.NANOS_PER_MICRO;
                putLong(Math.floorDiv(reader.getLong(at), perMicro));
                putLong(Math.floorMod(reader.getLong(at), perMicro));
            }
            case STRING, BINARY, UUID -> writeBytes(reader.dataStart(at), reader.dataLength(at));
            case OBJECT, ARRAY -> writeChildren(at, kind == VariantKind.OBJECT);
        }
    }

    private void writeChildren(int at, boolean object) {
        VariantMetadata keys = reader.metadata();
        for (int i = 0; i < reader.count(at); i++) {
            if (object) {
                put(MORE);
                writeBytes(keys.start(reader.keyId(at, i)), keys.length(reader.keyId(at, i)));
            }
            write(reader.child(at, i));
        }
        put(END);
    }

    /** Writes the class, the exponent and the digits. Those of a negative number are inverted. */
    private void writeNumber(int at, VariantKind kind) {
        if (isFloating(kind) && !Double.isFinite(reader.getDouble(at))) {
            double special = reader.getDouble(at);
            put(Double.isNaN(special) ? NAN : ZERO + (special < 0 ? -2 : 2));
            return;
        }
        BigDecimal number = number(reader, at);
        int invert = number.signum() < 0 ? 0xFF : 0;
        int exponent = number.precision() - number.scale() - Short.MIN_VALUE;
        put(ZERO + number.signum());
        put((exponent >> Byte.SIZE) ^ invert);
        put(exponent ^ invert);
        String digits = number.unscaledValue().abs().toString();
        for (int i = 0; i < digits.length(); i++) {
            put(digits.charAt(i) ^ invert);
        }
        put(END ^ invert);
    }

    /** A zero is followed by a one, so that two zeros can end the bytes. */
    private void writeBytes(int start, int count) {
        for (int i = start; i < start + count; i++) {
            put(reader.bytes()[i]);
            if (reader.bytes()[i] == END) {
                put(MORE);
            }
        }
        put(END);
        put(END);
    }

    private void putLong(long value) {
        for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            put((int) ((value ^ Long.MIN_VALUE) >> shift));
        }
    }

    private void put(int b) {
        key.ensure(ByteSizes.checkLength(length + 1L));
        key.putByteAt(length++, (byte) b);
    }
}
