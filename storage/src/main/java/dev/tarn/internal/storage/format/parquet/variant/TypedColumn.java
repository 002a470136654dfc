package dev.tarn.internal.storage.format.parquet.variant;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.math.BigInteger;

/** The values of one typed column that is being written. {@link TypedValue} is its inverse. */
@FunctionalInterface
public interface TypedColumn {
    TypedColumn NONE = (reader, at) -> false;

    /** Appends a value if the column holds it exactly, and returns whether it did. */
    boolean offer(VariantReader reader, int at);

    /** Takes a scalar shape, whose timestamps count microseconds. */
    static TypedColumn of(Type type, Vector into) {
        if (type instanceof Type.Decimal decimal) {
            return into instanceof LongVector longs ? narrow(decimal, longs) : wide(decimal, (Int128Vector) into);
        }
        if (type instanceof Type.Timestamp timestamp) {
            return longs(timestamp.zoned() ? VariantKind.INSTANT : VariantKind.TIMESTAMP, Type.Scalar.BIGINT, into);
        }
        return switch ((Type.Scalar) type) {
            case BOOLEAN -> longs(VariantKind.BOOLEAN, Type.Scalar.BIGINT, into);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> longs(VariantKind.INTEGER, type, into);
            case DATE -> longs(VariantKind.DATE, Type.Scalar.INTEGER, into);
            case FLOAT -> doubles(VariantKind.FLOAT, (DoubleVector) into);
            case DOUBLE -> doubles(VariantKind.DOUBLE, (DoubleVector) into);
            case VARCHAR -> bytes(VariantKind.STRING, (BytesVector) into);
            case VARBINARY -> bytes(VariantKind.BINARY, (BytesVector) into);
            default -> NONE;
        };
    }

    private static TypedColumn longs(VariantKind kind, Type range, Vector into) {
        long least = Numbers.min(range);
        long most = Numbers.max(range);
        return (reader, at) -> reader.kind(at) == kind && append(reader.getLong(at), least, most, (LongVector) into);
    }

    private static TypedColumn narrow(Type.Decimal type, LongVector into) {
        long most = BigInteger.TEN.pow(type.precision()).longValueExact() - 1;
        return (reader, at) -> hasScale(reader, at, type)
                && reader.high(at) == reader.getLong(at) >> (Long.SIZE - 1)
                && append(reader.getLong(at), -most, most, into);
    }

    private static boolean append(long value, long least, long most, LongVector into) {
        boolean fits = value >= least && value <= most;
        if (fits) {
            into.append(value);
        }
        return fits;
    }

    private static TypedColumn wide(Type.Decimal type, Int128Vector into) {
        return (reader, at) -> {
            boolean fits = hasScale(reader, at, type) && reader.getDecimal(at).precision() <= type.precision();
            if (fits) {
                into.set(into.extend(1), reader.high(at), reader.getLong(at));
            }
            return fits;
        };
    }

    private static boolean hasScale(VariantReader reader, int at, Type.Decimal type) {
        return reader.kind(at) == VariantKind.DECIMAL && reader.scale(at) == type.scale();
    }

    private static TypedColumn doubles(VariantKind kind, DoubleVector into) {
        return (reader, at) -> {
            boolean fits = reader.kind(at) == kind;
            if (fits) {
                into.append(reader.getDouble(at));
            }
            return fits;
        };
    }

    private static TypedColumn bytes(VariantKind kind, BytesVector into) {
        return (reader, at) -> {
            boolean fits = reader.kind(at) == kind;
            if (fits) {
                into.append(reader.bytes(), reader.dataStart(at), reader.dataLength(at));
            }
            return fits;
        };
    }
}
