package dev.tarn.internal.vector.expression.cast;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.Expr.Literal;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.time.Ticks;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/** The scalars inside a VARIANT as SQL's values. */
public final class VariantScalars {
    private VariantScalars() {}

    /** Returns a value that is no object or array, with the SQL type that holds it. A UUID is text. */
    public static Literal read(VariantReader reader, int at) {
        return switch (reader.kind(at)) {
            case NULL -> new Literal(null, Scalar.NULL);
            case BOOLEAN -> new Literal(reader.getLong(at), Scalar.BOOLEAN);
            case INTEGER -> new Literal(reader.getLong(at), Scalar.BIGINT);
            case DECIMAL -> decimal(reader.getDecimal(at));
            case FLOAT -> new Literal(reader.getDouble(at), Scalar.FLOAT);
            case DOUBLE -> new Literal(reader.getDouble(at), Scalar.DOUBLE);
            case DATE -> new Literal(reader.getLong(at), Scalar.DATE);
            case TIME -> new Literal(reader.getLong(at) * Ticks.NANOS_PER_MICRO, Scalar.TIME);
            case TIMESTAMP -> new Literal(reader.getLong(at), Type.Timestamp.PLAIN);
            case INSTANT -> new Literal(reader.getLong(at), Type.Timestamp.ZONED);
            case TIMESTAMP_NANOS -> new Literal(reader.getLong(at), Type.Timestamp.PLAIN_NANOS);
            case INSTANT_NANOS -> new Literal(reader.getLong(at), Type.Timestamp.ZONED_NANOS);
            case STRING -> new Literal(new Bytes(data(reader, at)), Scalar.VARCHAR);
            case BINARY -> new Literal(new Bytes(data(reader, at)), Scalar.VARBINARY);
            case UUID -> {
                ByteBuffer bits = ByteBuffer.wrap(data(reader, at));
                yield new Literal(Bytes.utf8(new UUID(bits.getLong(), bits.getLong()).toString()), Scalar.VARCHAR);
            }
            case OBJECT, ARRAY -> throw new IllegalArgumentException("not a scalar");
        };
    }

    private static Literal decimal(BigDecimal number) {
        if (number.precision() > Type.Decimal.MAX_PRECISION) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA, "A VARIANT value is damaged: a decimal has more than 38 digits");
        }
        Type type = new Type.Decimal(Math.max(number.precision(), number.scale()), number.scale());
        return new Literal(Numbers.checked(number, type), type);
    }

    private static byte[] data(VariantReader reader, int at) {
        return Arrays.copyOfRange(reader.bytes(), reader.dataStart(at), at + reader.size(at));
    }
}
