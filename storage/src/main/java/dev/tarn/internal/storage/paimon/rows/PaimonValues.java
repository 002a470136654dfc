package dev.tarn.internal.storage.paimon.rows;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.DataGetters;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Converts single values between Paimon's internal classes and our physical values. */
public final class PaimonValues {
    static final long NANOS_PER_MILLI = 1_000_000;
    private static final int MICROS_PRECISION = 6;

    private PaimonValues() {}

    /** Returns the physical value of a scalar. */
    public static @Nullable Object get(DataGetters row, int position, DataType type) {
        if (row.isNullAt(position)) {
            return null;
        }
        return switch (type.getTypeRoot()) {
            case FLOAT -> (double) row.getFloat(position);
            case DOUBLE -> row.getDouble(position);
            case CHAR, VARCHAR -> new Bytes(row.getString(position).toBytes().clone());
            case BINARY, VARBINARY -> new Bytes(row.getBinary(position).clone());
            case VARIANT -> PaimonVariants.fromPaimon(row.getVariant(position));
            case DECIMAL -> unscaled(row, position, (DecimalType) type);
            default -> getLong(row, position, type);
        };
    }

    private static Object unscaled(DataGetters row, int position, DecimalType type) {
        Decimal decimal = row.getDecimal(position, type.getPrecision(), type.getScale());
        if (type.getPrecision() <= Type.Decimal.MAX_LONG_PRECISION) {
            return decimal.toUnscaledLong();
        }
        return decimal.toBigDecimal().unscaledValue();
    }

    /** Returns an integer, boolean, date, time or timestamp that is not NULL. */
    static long getLong(DataGetters row, int position, DataType type) {
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> row.getBoolean(position) ? 1 : 0;
            case TINYINT -> row.getByte(position);
            case SMALLINT -> row.getShort(position);
            case INTEGER, DATE -> row.getInt(position);
            case BIGINT -> row.getLong(position);
            case TIME_WITHOUT_TIME_ZONE -> row.getInt(position) * NANOS_PER_MILLI;
            default -> {
                int precision = PaimonTypes.precision(type);
                yield ticks(row.getTimestamp(position, precision), precision);
            }
        };
    }

    private static long ticks(Timestamp timestamp, int precision) {
        long perMilli = ticksPerMilli(precision);
        try {
            return Math.addExact(
                    Math.multiplyExact(timestamp.getMillisecond(), perMilli),
                    timestamp.getNanoOfMillisecond() / (NANOS_PER_MILLI / perMilli));
        } catch (ArithmeticException e) {
            throw new TarnException(
                    ErrorKind.OUT_OF_RANGE,
                    "The timestamp %s is out of range: above precision 6, Tarn reads the years 1678 to 2261"
                            .formatted(timestamp),
                    e);
        }
    }

    private static long ticksPerMilli(int precision) {
        return precision <= MICROS_PRECISION ? 1_000 : NANOS_PER_MILLI;
    }

    /** Returns Paimon's form of a scalar's physical value. What is finer than Paimon stores is dropped. */
    public static Object toPaimon(Object value, DataType type) {
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> (Long) value != 0;
            case TINYINT -> ((Long) value).byteValue();
            case SMALLINT -> ((Long) value).shortValue();
            case INTEGER, DATE -> ((Long) value).intValue();
            case BIGINT, DOUBLE -> value;
            case FLOAT -> ((Double) value).floatValue();
            case TIME_WITHOUT_TIME_ZONE -> (int) ((Long) value / NANOS_PER_MILLI);
            case CHAR, VARCHAR -> BinaryString.fromBytes(((Bytes) value).array());
            case BINARY, VARBINARY -> ((Bytes) value).array();
            case VARIANT -> PaimonVariants.toPaimon((Bytes) value);
            case DECIMAL -> toDecimal(value, (DecimalType) type);
            default -> toTimestamp((Long) value, PaimonTypes.precision(type));
        };
    }

    private static Decimal toDecimal(Object unscaled, DecimalType type) {
        if (unscaled instanceof Long small) {
            return Decimal.fromUnscaledLong(small, type.getPrecision(), type.getScale());
        }
        BigDecimal number = new BigDecimal((BigInteger) unscaled, type.getScale());
        Decimal decimal = Decimal.fromBigDecimal(number, type.getPrecision(), type.getScale());
        if (decimal == null) {
            throw new TarnException(ErrorKind.OUT_OF_RANGE, number + " does not fit " + type.copy(true));
        }
        return decimal;
    }

    private static Timestamp toTimestamp(long ticks, int precision) {
        long perMilli = ticksPerMilli(precision);
        long nanos = Timestamp.isCompact(precision) ? 0 : Math.floorMod(ticks, perMilli) * (NANOS_PER_MILLI / perMilli);
        return Timestamp.fromEpochMillis(Math.floorDiv(ticks, perMilli), (int) nanos);
    }
}
