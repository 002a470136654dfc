package dev.tarn.internal.result;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** Gives a number or a time as another Java class than its own. */
public final class JavaConversions {
    private static final int MOST_DIGITS = 1000;

    private JavaConversions() {}

    /**
     * Returns the value as a {@code type}, or null if values of its class never convert.
     *
     * @throws ArithmeticException if this value would change
     * @throws NumberFormatException if text is no number, or NaN or an infinity is wanted as an exact one
     */
    public static @Nullable Object convert(Object value, Class<?> type, ZoneId zone) {
        if (value instanceof Number number) {
            return convertNumber(number, type);
        }
        if (value instanceof Boolean truth) {
            return convertNumber(truth ? 1 : 0, type);
        }
        if (value instanceof String text) {
            return Number.class.isAssignableFrom(type) ? convertNumber(parse(text), type) : null;
        }
        if (value instanceof Instant instant) {
            return convertTime(instant.atZone(zone), type);
        }
        if (value instanceof LocalDate date) {
            return type == LocalDateTime.class ? date.atStartOfDay() : null;
        }
        return null;
    }

    private static @Nullable Object convertNumber(Number number, Class<?> type) {
        if (type == Boolean.class) {
            return number.doubleValue() != 0;
        }
        if (type == Double.class) {
            return number.doubleValue();
        }
        if (type == Float.class) {
            return number.floatValue();
        }
        if (type == Long.class) {
            return exact(number).longValueExact();
        }
        if (type == Integer.class) {
            return exact(number).intValueExact();
        }
        if (type == Short.class) {
            return exact(number).shortValueExact();
        }
        if (type == Byte.class) {
            return exact(number).byteValueExact();
        }
        if (type == BigInteger.class) {
            return exact(number).toBigIntegerExact();
        }
        return type == BigDecimal.class ? exact(number) : null;
    }

    /** The limit spares us the digits of a text such as 1e999999999. */
    private static BigDecimal parse(String text) {
        BigDecimal number = text.length() > MOST_DIGITS ? null : new BigDecimal(text.strip());
        if (number == null || Math.abs((long) number.scale()) > MOST_DIGITS) {
            throw new ArithmeticException("too many digits");
        }
        return number;
    }

    private static BigDecimal exact(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        }
        return number instanceof Double || number instanceof Float
                ? new BigDecimal(number.toString())
                : BigDecimal.valueOf(number.longValue());
    }

    private static @Nullable Object convertTime(ZonedDateTime time, Class<?> type) {
        if (type == OffsetDateTime.class) {
            return time.toOffsetDateTime();
        }
        if (type == LocalDateTime.class) {
            return time.toLocalDateTime();
        }
        return type == ZonedDateTime.class ? time : null;
    }
}
