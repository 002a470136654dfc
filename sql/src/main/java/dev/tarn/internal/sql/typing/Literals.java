package dev.tarn.internal.sql.typing;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.time.MixedInterval;
import dev.tarn.internal.vector.function.time.TimeParser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values and types of literals, and intervals. */
public final class Literals {
    private static final int SAFE_LONG_DIGITS = 18;
    private static final Pattern CALENDAR_UNIT = Pattern.compile("(?i)year|quarter|mon|\\by\\b|decade|centur");

    private Literals() {}

    public static Expr.Literal text(String text) {
        return new Expr.Literal(Bytes.utf8(text), Scalar.VARCHAR);
    }

    /** Returns whether a value is text that only a timestamp of nanoseconds holds whole. */
    public static boolean spellsNanos(Expr.Literal literal) {
        return literal.type() == Scalar.VARCHAR && literal.value() instanceof Bytes text && TimeParser.needsNanos(text);
    }

    /** Reads a number: with an exponent it is a DOUBLE, with a point a DECIMAL, and otherwise the first integer type that fits. */
    public static Expr.Literal number(String text) {
        if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
            return new Expr.Literal(Double.valueOf(text), Scalar.DOUBLE);
        }
        boolean whole = text.indexOf('.') < 0;
        if (whole && text.length() <= SAFE_LONG_DIGITS) {
            return integer(Long.parseLong(text));
        }
        // Counting characters keeps the work small, and counts the zero of 0.5 as DuckDB does.
        long digits = text.chars().filter(Character::isDigit).count();
        if (digits > Type.Decimal.MAX_PRECISION) {
            return new Expr.Literal(Double.valueOf(text), Scalar.DOUBLE);
        }
        BigDecimal number = new BigDecimal(text);
        BigInteger unscaled = number.unscaledValue();
        if (whole && unscaled.bitLength() < Long.SIZE) {
            return integer(unscaled.longValue());
        }
        Type type = new Type.Decimal((int) digits, number.scale());
        return new Expr.Literal(type.layout() == Layout.LONG ? (Object) unscaled.longValue() : unscaled, type);
    }

    private static Expr.Literal integer(long value) {
        return new Expr.Literal(value, value == (int) value ? Scalar.INTEGER : Scalar.BIGINT);
    }

    /** Types {@code INTERVAL amount unit}, or without a unit {@code INTERVAL '1 day'}. */
    public static Expr interval(Expr amount, @Nullable String unit) {
        if (unit == null) {
            // A number alone would be seconds, and an unknown unit after it an alias.
            if (amount instanceof Expr.Literal literal
                    && literal.value() instanceof Bytes text
                    && text.toString().chars().anyMatch(c -> c == ':' || Character.isLetter(c))) {
                return Coerce.to(amount, intervalType(amount));
            }
            throw new TarnException(ErrorKind.SYNTAX, "INTERVAL needs a unit, as in INTERVAL 3 DAY.");
        }
        Expr one = one(unit);
        if (amount.type().isInteger() || amount.type() == Scalar.NULL) {
            return Calls.function("*", List.of(one, Coerce.to(amount, Scalar.BIGINT)));
        }
        return Coerce.to(
                Calls.function("||", List.of(Coerce.to(amount, Scalar.VARCHAR), text(" " + unit))), one.type());
    }

    /** Returns the kind of interval that a value is read as. Only of constant text can it be seen that a narrow kind will do. */
    public static Type intervalType(Expr value) {
        if (value.type().isInterval()) {
            return value.type();
        }
        if (!(value instanceof Expr.Literal literal)) {
            return Scalar.INTERVAL;
        }
        MixedInterval interval = literal.value() instanceof Bytes text ? TimeParser.interval(text.toString()) : null;
        if (interval == null) {
            return Scalar.INTERVAL_DAY_TIME;
        }
        if (interval.days() == 0
                && interval.micros() == 0
                && (interval.months() != 0
                        || CALENDAR_UNIT
                                .matcher(String.valueOf(literal.value()))
                                .find())) {
            return Scalar.INTERVAL_YEAR_MONTH;
        }
        return interval.months() == 0 ? Scalar.INTERVAL_DAY_TIME : Scalar.INTERVAL;
    }

    private static Expr one(String unit) {
        return switch (unit) {
            case "year" -> new Expr.Literal(12L, Scalar.INTERVAL_YEAR_MONTH);
            case "quarter" -> new Expr.Literal(3L, Scalar.INTERVAL_YEAR_MONTH);
            case "month" -> new Expr.Literal(1L, Scalar.INTERVAL_YEAR_MONTH);
            case "millisecond" -> micros(ChronoUnit.MILLIS);
            case "microsecond" -> micros(ChronoUnit.MICROS);
            default -> micros(ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT) + "S"));
        };
    }

    private static Expr micros(ChronoUnit unit) {
        return new Expr.Literal(TimeUnit.MICROSECONDS.convert(unit.getDuration()), Scalar.INTERVAL_DAY_TIME);
    }
}
