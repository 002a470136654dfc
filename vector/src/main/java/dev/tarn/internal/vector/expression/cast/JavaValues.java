package dev.tarn.internal.vector.expression.cast;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.time.MixedInterval;
import dev.tarn.internal.vector.function.time.Ticks;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.vector.PeriodDuration;
import org.jspecify.annotations.Nullable;

/**
 * Physical values to and from the objects that applications see.
 *
 * <p>Numbers are the box of their width or {@link BigDecimal}; text is {@link String} and binary {@code byte[]}. Times
 * are {@link LocalDate}, {@link LocalTime}, {@link LocalDateTime} or, when zoned, {@link Instant}; intervals are {@link
 * Period}, {@link Duration} and {@link PeriodDuration}. An array is a {@link List}, a map a {@link Map}, and a row a map by member name.
 */
public final class JavaValues {
    private JavaValues() {}

    public static @Nullable Object toJava(@Nullable Object value, Type type) {
        if (value == null) {
            return null;
        }
        if (type.isNested()) {
            return nestedToJava((List<?>) value, type);
        }
        if (type instanceof Type.Timestamp timestamp) {
            Instant instant = Ticks.toInstant((Long) value, timestamp);
            return timestamp.zoned() ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        }
        if (!(type instanceof Scalar scalar)) {
            return Numbers.toBigDecimal(value, type);
        }
        return switch (scalar) {
            case BOOLEAN -> (Long) value != 0;
            case TINYINT -> ((Long) value).byteValue();
            case SMALLINT -> ((Long) value).shortValue();
            case INTEGER -> ((Long) value).intValue();
            case FLOAT -> ((Double) value).floatValue();
            case DATE -> LocalDate.ofEpochDay((Long) value);
            case TIME -> LocalTime.ofNanoOfDay((Long) value);
            case INTERVAL_YEAR_MONTH ->
                Period.ofMonths(((Long) value).intValue()).normalized();
            case INTERVAL_DAY_TIME -> Duration.of((Long) value, ChronoUnit.MICROS);
            case INTERVAL -> MixedInterval.of(value, type).toJava();
            case VARCHAR -> value.toString();
            case VARIANT -> VariantPrinter.format((Bytes) value, ZoneOffset.UTC);
            case VARBINARY, BITMAP -> ((Bytes) value).array().clone();
            case NULL, BIGINT, DOUBLE -> value;
        };
    }

    /** Returns the class, or interface, of what {@link #toJava} gives. */
    public static Class<?> javaClass(Type type) {
        if (type.isNested()) {
            return type instanceof Type.ArrayOf ? List.class : Map.class;
        }
        if (type instanceof Type.Timestamp timestamp) {
            return timestamp.zoned() ? Instant.class : LocalDateTime.class;
        }
        if (!(type instanceof Scalar scalar)) {
            return BigDecimal.class;
        }
        return switch (scalar) {
            case NULL -> Object.class;
            case BOOLEAN -> Boolean.class;
            case TINYINT -> Byte.class;
            case SMALLINT -> Short.class;
            case INTEGER -> Integer.class;
            case BIGINT -> Long.class;
            case FLOAT -> Float.class;
            case DOUBLE -> Double.class;
            case DATE -> LocalDate.class;
            case TIME -> LocalTime.class;
            case INTERVAL_YEAR_MONTH -> Period.class;
            case INTERVAL_DAY_TIME -> Duration.class;
            case INTERVAL -> PeriodDuration.class;
            case VARCHAR, VARIANT -> String.class;
            case VARBINARY, BITMAP -> byte[].class;
        };
    }

    /** Returns the physical value of an object once it is cast to {@code type}. A map fills a row by name. */
    public static @Nullable Object toPhysical(@Nullable Object object, Type type, ZoneId zone) {
        // Ingest converts every value. Asking for an interface that a class lacks is slow,
        // so the usual classes come first.
        if (object instanceof String text && type == Scalar.VARCHAR) {
            return Bytes.utf8(text);
        }
        if ((object instanceof Long && type == Scalar.BIGINT) || (object instanceof Double && type == Scalar.DOUBLE)) {
            return object;
        }
        if (object instanceof Integer number && (type == Scalar.INTEGER || type == Scalar.BIGINT)) {
            return number.longValue();
        }
        if (type == Scalar.VARIANT && object != null && !(object instanceof CharSequence || object instanceof Expr)) {
            return VariantMaker.ofJava(object, zone);
        }
        if (object instanceof LocalDateTime) {
            return cast(time(object), type, zone);
        }
        if (type instanceof Type.ArrayOf array && object instanceof Collection<?> items) {
            return items.stream()
                    .map(item -> toPhysical(item, array.element(), zone))
                    .toList();
        }
        if (type instanceof Type.ArrayOf && object instanceof Object[] items) {
            return toPhysical(Arrays.asList(items), type, zone);
        }
        if (type instanceof Type.MapOf map && object instanceof Map<?, ?> entries) {
            return entries.entrySet().stream()
                    .map(entry -> Arrays.asList(
                            toPhysical(entry.getKey(), map.key(), zone),
                            toPhysical(entry.getValue(), map.value(), zone)))
                    .toList();
        }
        if (type instanceof Type.RowOf row && object instanceof Map<?, ?> members) {
            @Nullable Object[] values = new Object[row.fields().size()];
            members.forEach((name, member) -> {
                int place = Field.placeOf(String.valueOf(name), row.fields());
                values[place] = toPhysical(member, row.fields().get(place).type(), zone);
            });
            return Arrays.asList(values);
        }
        return cast(literal(object), type, zone);
    }

    /**
     * Returns an object's physical value, with the type that its class suggests.
     *
     * @throws TarnException when no SQL type suits the object
     */
    public static Expr.Literal literal(@Nullable Object object) {
        if (object == null) {
            return new Expr.Literal(null, Scalar.NULL);
        }
        if (object instanceof Expr.Literal typed) {
            return typed;
        }
        if (object instanceof CharSequence || object instanceof Character || object instanceof UUID) {
            return new Expr.Literal(Bytes.utf8(object.toString()), Scalar.VARCHAR);
        }
        if (object instanceof Boolean truth) {
            return truth ? Expr.Literal.TRUE : Expr.Literal.FALSE;
        }
        if (object instanceof byte[] bytes) {
            return new Expr.Literal(new Bytes(bytes.clone()), Scalar.VARBINARY);
        }
        if (object instanceof Number number) {
            return number(number);
        }
        if (object instanceof Collection<?> items) {
            return array(items);
        }
        if (object instanceof Object[] items) {
            return array(Arrays.asList(items));
        }
        if (object instanceof Map<?, ?> entries) {
            return map(entries);
        }
        try {
            return time(object);
        } catch (ArithmeticException e) {
            throw new TarnException(ErrorKind.OUT_OF_RANGE, object + " is out of range for SQL's dates and times", e);
        }
    }

    private static Object nestedToJava(List<?> items, Type type) {
        if (type instanceof Type.ArrayOf array) {
            return items.stream().map(item -> toJava(item, array.element())).toList();
        }
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < items.size(); i++) {
            if (type instanceof Type.MapOf map) {
                List<?> entry = (List<?>) items.get(i);
                entries.put(toJava(entry.get(0), map.key()), toJava(entry.get(1), map.value()));
            } else {
                Field field = ((Type.RowOf) type).fields().get(i);
                entries.put(field.name(), toJava(items.get(i), field.type()));
            }
        }
        return Collections.unmodifiableMap(entries);
    }

    private static Expr.Literal number(Number number) {
        if (number instanceof Long) {
            return new Expr.Literal(number, Scalar.BIGINT);
        }
        if (number instanceof Integer) {
            return new Expr.Literal(number.longValue(), Scalar.INTEGER);
        }
        if (number instanceof Short || number instanceof Byte) {
            return new Expr.Literal(number.longValue(), number instanceof Short ? Scalar.SMALLINT : Scalar.TINYINT);
        }
        if (number instanceof Double || number instanceof Float) {
            return new Expr.Literal(number.doubleValue(), number instanceof Float ? Scalar.FLOAT : Scalar.DOUBLE);
        }
        if (number instanceof BigInteger whole) {
            return decimal(new BigDecimal(whole));
        }
        if (number instanceof BigDecimal decimal) {
            return decimal(decimal);
        }
        throw unsupported(number);
    }

    private static Expr.Literal decimal(BigDecimal number) {
        long whole = Math.max(0, (long) number.precision() - number.scale());
        if (whole > Type.Decimal.MAX_PRECISION) {
            throw new TarnException(
                    ErrorKind.OUT_OF_RANGE,
                    ValueText.quote(number.toString()) + " has more than the 38 digits of a DECIMAL");
        }
        int scale = (int) Math.min(Math.max(0, number.scale()), Type.Decimal.MAX_PRECISION - whole);
        Type type = new Type.Decimal(Math.max(1, (int) whole + scale), scale);
        return new Expr.Literal(Numbers.checked(number, type), type);
    }

    private static Expr.Literal time(Object object) {
        if (object instanceof LocalDate date) {
            return new Expr.Literal(Numbers.checked(date.toEpochDay(), Scalar.DATE), Scalar.DATE);
        }
        if (object instanceof LocalTime time) {
            return new Expr.Literal(time.toNanoOfDay(), Scalar.TIME);
        }
        if (object instanceof LocalDateTime reading) {
            return timestamp(reading.toInstant(ZoneOffset.UTC), false);
        }
        if (object instanceof Instant || object instanceof OffsetDateTime || object instanceof ZonedDateTime) {
            return timestamp(Instant.from((TemporalAccessor) object), true);
        }
        if (object instanceof Duration duration) {
            return new Expr.Literal(duration.dividedBy(ChronoUnit.MICROS.getDuration()), Scalar.INTERVAL_DAY_TIME);
        }
        if (object instanceof Period period && period.get(ChronoUnit.DAYS) == 0) {
            return new Expr.Literal(
                    Numbers.checked(period.toTotalMonths(), Scalar.INTERVAL_YEAR_MONTH), Scalar.INTERVAL_YEAR_MONTH);
        }
        if (object instanceof Period period && period.toTotalMonths() == 0) {
            return time(Duration.ofDays(period.get(ChronoUnit.DAYS)));
        }
        if (object instanceof Period period) {
            return time(new PeriodDuration(period, Duration.ZERO));
        }
        if (object instanceof PeriodDuration amount) {
            Object value = MixedInterval.of(amount).to(Scalar.INTERVAL);
            if (value == null) {
                throw Numbers.overflow(Scalar.INTERVAL);
            }
            return new Expr.Literal(value, Scalar.INTERVAL);
        }
        throw unsupported(object);
    }

    private static Expr.Literal timestamp(Instant instant, boolean zoned) {
        Type.Timestamp type =
                new Type.Timestamp(instant.get(ChronoField.NANO_OF_SECOND) % Ticks.NANOS_PER_MICRO == 0 ? 6 : 9, zoned);
        return new Expr.Literal(Ticks.of(instant, type), type);
    }

    private static Expr.Literal array(Collection<?> objects) {
        List<Expr.Literal> items = objects.stream().map(JavaValues::literal).toList();
        Type element = Coercion.common(items.stream().map(Expr.Literal::type).toList())
                .orElseThrow(
                        () -> new TarnException(
                                ErrorKind.INVALID_DATA,
                                "The elements of a collection must have one SQL type. For a VARIANT, pass its JSON as a string."));
        return new Expr.Literal(
                items.stream().map(item -> cast(item, element, ZoneOffset.UTC)).toList(), new Type.ArrayOf(element));
    }

    private static Expr.Literal map(Map<?, ?> entries) {
        Expr.Literal keys = array(entries.keySet());
        Expr.Literal values = array(entries.values());
        List<?> keyList = (List<?>) requireNonNull(keys.value());
        List<?> valueList = (List<?>) requireNonNull(values.value());
        return new Expr.Literal(
                IntStream.range(0, keyList.size())
                        .mapToObj(i -> Arrays.asList(keyList.get(i), valueList.get(i)))
                        .toList(),
                new Type.MapOf(((Type.ArrayOf) keys.type()).element(), ((Type.ArrayOf) values.type()).element()));
    }

    private static @Nullable Object cast(Expr.Literal literal, Type type, ZoneId zone) {
        Object value = literal.value();
        return value == null ? null : Conversions.convert(value, literal.type(), type, zone);
    }

    private static TarnException unsupported(Object object) {
        return new TarnException(
                ErrorKind.INVALID_DATA,
                "No SQL type suits this %s. Pass a string, number, boolean, byte[], java.time value, list or map."
                        .formatted(object.getClass().getName()));
    }
}
