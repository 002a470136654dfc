package dev.tarn.internal.vector.expression.cast;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.data.variant.VariantBuilder;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.time.Ticks;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes VARIANTs of the values of other types. Text is a string, maps and rows are objects, and an interval is its text. So
 * are a time of day and a timestamp with nanoseconds, whose own types Paimon and Spark cannot read. For one thread.
 */
public final class VariantMaker {
    private final VariantBuilder builder = new VariantBuilder();
    private final VariantReader reader = new VariantReader();
    private final ZoneId zone;

    private VariantMaker(ZoneId zone) {
        this.zone = zone;
    }

    public static Kernel kernel(Type from, ZoneId zone) {
        VariantMaker maker = new VariantMaker(zone);
        return Kernels.eachRow((in, out) -> {
            maker.builder.clear();
            maker.add(in.getValue(0), from);
            maker.builder.appendTo((BytesVector) out);
        });
    }

    static Bytes of(Object value, Type type, ZoneId zone) {
        VariantMaker maker = new VariantMaker(zone);
        maker.add(value, type);
        return maker.builder.build();
    }

    /** Takes an application's object, whose collections and maps may hold values of any mix of types. */
    static Bytes ofJava(Object object, ZoneId zone) {
        VariantMaker maker = new VariantMaker(zone);
        maker.addJava(object);
        return maker.builder.build();
    }

    private void addJava(@Nullable Object object) {
        if (object instanceof Map<?, ?> entries) {
            builder.beginObject();
            entries.forEach((key, value) -> {
                builder.key(String.valueOf(key));
                addJava(value);
            });
            builder.end();
        } else if (object instanceof Collection<?> items) {
            builder.beginArray();
            items.forEach(this::addJava);
            builder.end();
        } else if (object instanceof Object[] items) {
            addJava(Arrays.asList(items));
        } else if (object instanceof BigDecimal || object instanceof BigInteger) {
            VariantParser.addNumber(object.toString(), builder);
        } else {
            Expr.Literal literal = JavaValues.literal(object);
            add(literal.value(), literal.type());
        }
    }

    private void add(@Nullable Object value, Type type) {
        if (value == null) {
            builder.addNull();
        } else if (type.isNested()) {
            addNested((List<?>) value, type);
        } else if (type instanceof Type.Timestamp timestamp) {
            addTimestamp((Long) value, timestamp);
        } else if (type instanceof Scalar scalar) {
            addScalar(value, scalar);
        } else {
            builder.addDecimal(Numbers.toBigDecimal(value, type));
        }
    }

    private void addTimestamp(long ticks, Type.Timestamp type) {
        long perMicro = type.ticksPerSecond() / Ticks.MICROS_PER_SECOND;
        if (ticks % perMicro == 0) {
            builder.addTime(type.zoned() ? VariantKind.INSTANT : VariantKind.TIMESTAMP, ticks / perMicro);
        } else {
            builder.addString(ValueText.format(ticks, type, zone));
        }
    }

    private void addScalar(Object value, Scalar type) {
        switch (type) {
            case BOOLEAN -> builder.addBoolean((Long) value != 0);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> builder.addLong((Long) value);
            case FLOAT -> builder.addFloat(((Double) value).floatValue());
            case DOUBLE -> builder.addDouble((Double) value);
            case DATE -> builder.addTime(VariantKind.DATE, (Long) value);
            case VARCHAR -> addBytes(VariantKind.STRING, (Bytes) value);
            case VARBINARY, BITMAP -> addBytes(VariantKind.BINARY, (Bytes) value);
            case VARIANT -> builder.add(reader, reader.read((Bytes) value));
            case NULL, TIME, INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME, INTERVAL ->
                builder.addString(ValueText.format(value, type, zone));
        }
    }

    private void addNested(List<?> items, Type type) {
        if (type instanceof Type.ArrayOf array) {
            builder.beginArray();
            items.forEach(item -> add(item, array.element()));
        } else if (type instanceof Type.MapOf map) {
            builder.beginObject();
            for (Object item : items) {
                List<?> entry = (List<?>) item;
                builder.key(ValueText.format(entry.get(0), map.key(), zone));
                add(entry.get(1), map.value());
            }
        } else {
            builder.beginObject();
            List<Field> members = ((Type.RowOf) type).fields();
            for (int i = 0; i < members.size(); i++) {
                builder.key(members.get(i).name());
                add(items.get(i), members.get(i).type());
            }
        }
        builder.end();
    }

    private void addBytes(VariantKind kind, Bytes value) {
        builder.addBytes(kind, value.array(), 0, value.array().length);
    }
}
