package dev.tarn.internal.storage.format.parquet.encoding;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.parquet.mapping.TypeChanges;
import dev.tarn.internal.storage.format.parquet.meta.Bounds;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.meta.Leaf.Form;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Values;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.time.Ticks;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How the values of a file's column become values of a table's type, one at a time. {@link PlainDecoder} does the common cases in bulk. */
public final class Conversion {
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
    private static final long NANOS_PER_DAY = Duration.ofDays(1).toNanos();
    private static final long MICROS_PER_DAY = NANOS_PER_DAY / Ticks.NANOS_PER_MICRO;
    private static final int MAX_LONG_SHIFT = 18;

    private final Leaf leaf;
    private final Type type;
    private final boolean presumed;
    /** The power of ten by which a stored integer is multiplied. */
    private final int shift;

    private final long factor;

    /** The range of the converted values of a narrow column. */
    private final long least;

    private final long most;

    /**
     * Fails unless the column's values can be delivered as {@code type}.
     *
     * @param presumed as in {@link dev.tarn.internal.storage.format.parquet.mapping.ColumnSource.Stored}
     */
    public Conversion(Leaf leaf, Type type, boolean presumed) {
        if (!fits(leaf.type(), type)) {
            throw mismatch(leaf.path(), leaf.type(), type);
        }
        this.leaf = leaf;
        this.type = type;
        this.presumed = presumed && leaf.form() == Form.INT96;
        this.shift = TypeChanges.scale(type) - leaf.scale();
        long power = shift < 0 || shift > MAX_LONG_SHIFT ? 0 : 1;
        for (int i = 0; i < shift; i++) {
            power *= 10;
        }
        this.factor = power;
        this.least = leaf.type().isInteger() ? Numbers.min(leaf.type()) : 0;
        this.most = leaf.type().isInteger() ? Numbers.max(leaf.type()) : NANOS_PER_DAY - 1;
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
                || (stored.layout() == Layout.BYTES
                        && wanted.layout() == Layout.BYTES
                        && wanted != Type.Scalar.VARIANT);
    }

    public Leaf leaf() {
        return leaf;
    }

    public Type type() {
        return type;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Conversion that && leaf.equals(that.leaf) && target().equals(that.target());
    }

    @Override
    public int hashCode() {
        return Objects.hash(leaf.index(), type);
    }

    /** Returns a key that is equal for conversions of a column that have the same outcome. */
    public Object target() {
        return presumed ? List.of(type) : type;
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
            case SIGNED, UTC_TIME ->
                scaled(
                        plain.length == Long.BYTES
                                ? bytes.getLong()
                                : plain.length == Integer.BYTES ? bytes.getInt() : plain[0]);
            case UNSIGNED ->
                plain.length == Long.BYTES
                        ? scaled(new BigInteger(Long.toUnsignedString(bytes.getLong())))
                        : scaled(Integer.toUnsignedLong(bytes.getInt()));
            case BINARY_DECIMAL -> scaled(plain.length == 0 ? BigInteger.ZERO : new BigInteger(plain));
            case INT96 -> timestamp(bytes.getLong(), bytes.getInt());
        };
    }

    private long timestamp(long nanos, int julianDay) {
        if (TypeChanges.scale(type) == leaf.scale()) {
            return BigInteger.valueOf(julianDay - JULIAN_DAY_OF_EPOCH)
                    .multiply(BigInteger.valueOf(NANOS_PER_DAY))
                    .add(BigInteger.valueOf(nanos))
                    .longValueExact();
        }
        if (presumed && nanos % Ticks.NANOS_PER_MICRO != 0) {
            throw new TarnException(
                    ErrorKind.OUT_OF_RANGE,
                    "column %s holds an INT96 timestamp with nanoseconds. Give read_parquet int96_precision = 9 to keep them, or 6 to drop them."
                            .formatted(leaf.path()));
        }
        // Spark lets the microseconds since Julian day 0 overflow in its last years, and they wrap back here.
        return Math.addExact(Math.multiplyExact(julianDay, MICROS_PER_DAY), Math.floorDiv(nanos, Ticks.NANOS_PER_MICRO))
                - JULIAN_DAY_OF_EPOCH * MICROS_PER_DAY;
    }

    /** Returns whether the file's integers can hold more than the column's type, so that {@link #confine} must see them. */
    boolean isNarrow() {
        return type == Type.Scalar.TIME
                || (type.isInteger()
                        && (leaf.type() == Type.Scalar.TINYINT
                                || leaf.type() == Type.Scalar.SMALLINT
                                || (leaf.type() == Type.Scalar.INTEGER && leaf.form() == Form.UNSIGNED)));
    }

    /** Fails if the last {@code count} values of a narrow column have one that its type lacks. */
    void confine(LongVector values, int count) {
        for (int i = values.size() - count; i < values.size(); i++) {
            long value = values.get(i);
            if (!isInRange(value)) {
                if (leaf.form() != Form.UTC_TIME || value < -NANOS_PER_DAY || value >= 2 * NANOS_PER_DAY) {
                    throw outOfRange();
                }
                values.set(i, Math.floorMod(value, NANOS_PER_DAY));
            }
        }
    }

    private boolean isInRange(long value) {
        return value >= least && value <= most;
    }

    TarnException outOfRange() {
        String remedy = leaf.form() == Form.INT96 && TypeChanges.scale(type) == leaf.scale()
                ? ", whose years are 1678 to 2261. With int96_precision = 6, read_parquet takes others."
                : ".";
        return new TarnException(
                ErrorKind.OUT_OF_RANGE,
                "column %s holds a value that does not fit %s%s".formatted(leaf.path(), type, remedy));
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

    /** Returns statistics in the table's type. Bounds that are crossed, or that the column cannot hold, say nothing. */
    public ColumnStats convert(Bounds bounds) {
        Object min = bound(bounds.min());
        Object max = bound(bounds.max());
        if ((min != null && max != null && Values.compare(min, max) > 0) || isImpossible(min) || isImpossible(max)) {
            return new ColumnStats(null, null, bounds.mayHaveNulls(), bounds.mayHaveValues());
        }
        // For us NaN is the highest value.
        return new ColumnStats(min, bounds.mayHaveNaN() ? null : max, bounds.mayHaveNulls(), bounds.mayHaveValues());
    }

    private boolean isImpossible(@Nullable Object bound) {
        return isNarrow() && bound instanceof Long value && !isInRange(value);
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
