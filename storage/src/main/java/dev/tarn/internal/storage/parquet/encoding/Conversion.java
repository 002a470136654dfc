package dev.tarn.internal.storage.parquet.encoding;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.parquet.mapping.TypeChanges;
import dev.tarn.internal.storage.parquet.meta.Bounds;
import dev.tarn.internal.storage.parquet.meta.Leaf;
import dev.tarn.internal.storage.parquet.meta.Leaf.Form;
import dev.tarn.internal.vector.prune.ColumnStats;
import dev.tarn.internal.vector.type.Bytes;
import dev.tarn.internal.vector.type.Layout;
import dev.tarn.internal.vector.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How the values of a file's column become values of a table's type, one at a time. {@link PlainDecoder} does the common cases in bulk. */
public final class Conversion {
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
    private static final BigInteger NANOS_PER_DAY =
            BigInteger.valueOf(Duration.ofDays(1).toNanos());
    private static final int MAX_LONG_SHIFT = 18;

    private final Leaf leaf;
    private final Type type;
    /** The power of ten by which a stored integer is multiplied. */
    private final int shift;

    private final long factor;

    /** Fails unless the column's values can be delivered as {@code type}. */
    public Conversion(Leaf leaf, Type type) {
        if (!fits(leaf.type(), type)) {
            throw mismatch(leaf.path(), leaf.type(), type);
        }
        this.leaf = leaf;
        this.type = type;
        this.shift = TypeChanges.scale(type) - leaf.scale();
        long power = shift < 0 || shift > MAX_LONG_SHIFT ? 0 : 1;
        for (int i = 0; i < shift; i++) {
            power *= 10;
        }
        this.factor = power;
    }

    public static TarnException mismatch(String column, Type stored, Type wanted) {
        return new TarnException(
                ErrorKind.INVALID_DATA,
                "column %s holds %s, which cannot be read as %s".formatted(column, stored, wanted));
    }

    /** A file may describe a type more loosely than its table does, so this asks only for the same family. */
    private static boolean fits(Type stored, Type wanted) {
        return TypeChanges.isCovered(stored, wanted)
                || (stored.isInteger() && (wanted.isInteger() || wanted instanceof Type.Decimal))
                || (stored instanceof Type.Timestamp && wanted instanceof Type.Timestamp)
                || (stored.layout() == Layout.BYTES && wanted.layout() == Layout.BYTES);
    }

    public Leaf leaf() {
        return leaf;
    }

    public Type type() {
        return type;
    }

    /** Returns what a stored integer is multiplied by, or 0 if no long will do. */
    public long factor() {
        return factor;
    }

    /** Returns the physical value of one plain value, given without its length. */
    Object convert(byte[] plain) {
        ByteBuffer bytes = ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
        return switch (leaf.form()) {
            case BYTES -> new Bytes(plain);
            case UUID -> Bytes.utf8(new UUID(bytes.order(ByteOrder.BIG_ENDIAN).getLong(), bytes.getLong()).toString());
            case FLOATING ->
                plain.length == Double.BYTES
                        ? bytes.getDouble()
                        : plain.length == Float.BYTES ? bytes.getFloat() : halfFloat(bytes.getShort());
            case SIGNED ->
                scaled(
                        plain.length == Long.BYTES
                                ? bytes.getLong()
                                : plain.length == Integer.BYTES ? bytes.getInt() : plain[0]);
            case UNSIGNED ->
                plain.length == Long.BYTES
                        ? scaled(new BigInteger(Long.toUnsignedString(bytes.getLong())))
                        : scaled(Integer.toUnsignedLong(bytes.getInt()));
            case BINARY_DECIMAL -> scaled(plain.length == 0 ? BigInteger.ZERO : new BigInteger(plain));
            case INT96 ->
                scaled(BigInteger.valueOf(bytes.getLong())
                        .add(NANOS_PER_DAY.multiply(BigInteger.valueOf(bytes.getInt() - JULIAN_DAY_OF_EPOCH))));
        };
    }

    private Object scaled(long stored) {
        return factor != 0 && type.layout() == Layout.LONG
                ? (Object) Math.multiplyExact(stored, factor)
                : scaled(BigInteger.valueOf(stored));
    }

    private Object scaled(BigInteger stored) {
        if (type.layout() == Layout.DOUBLE) {
            return new BigDecimal(stored, leaf.scale()).doubleValue();
        }
        BigInteger value =
                new BigDecimal(stored, -shift).setScale(0, RoundingMode.FLOOR).toBigInteger();
        return type.layout() == Layout.LONG ? (Object) value.longValueExact() : value;
    }

    private static double halfFloat(short bits) {
        int exponent = (bits >> 10) & 0x1f;
        int fraction = bits & 0x3ff;
        double magnitude = switch (exponent) {
            case 0 -> Math.scalb((double) fraction, -24);
            case 0x1f -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
            default -> Math.scalb((double) (fraction | 0x400), exponent - 25);
        };
        return bits < 0 ? -magnitude : magnitude;
    }

    /** Returns statistics in the table's type. */
    public ColumnStats convert(Bounds bounds) {
        return new ColumnStats(bound(bounds.min()), bound(bounds.max()), bounds.mayHaveNulls(), bounds.mayHaveValues());
    }

    private @Nullable Object bound(@Nullable Bytes stored) {
        if (stored == null) {
            return null;
        }
        int length = stored.array().length;
        int width = leaf.type() == Type.Scalar.BOOLEAN ? 1 : leaf.width();
        if (leaf.form() != Form.BYTES && (width == Leaf.VARIABLE ? length == 0 : length != width)) {
            return null;
        }
        try {
            Object value = convert(stored.array());
            return value instanceof Double number && number.isNaN() ? null : value;
        } catch (ArithmeticException beyondTheType) {
            return null;
        }
    }
}
