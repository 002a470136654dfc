package dev.tarn.internal.sql.typing;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.Coercion;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Types comparisons.
 *
 * <p>Quoted text is read as the other side's type. A text column that meets a number is read as a number, so that
 * {@code hh = 9} finds {@code '09'}; text that is no number then counts as NULL. A test that cannot fail may be
 * tried on partition values, which is why {@code ds = 20260301} prunes.
 */
public final class Comparisons {
    private static final Type WIDE_NUMBER = new Type.Decimal(38, 9);

    private Comparisons() {}

    public static Expr compare(Comparison comparison, Expr left, Expr right) {
        boolean ordering = comparison.mirrored() != comparison;
        List<Expr> sides = align(List.of(left, right), ordering);
        return inMicros(comparison, left, sides.get(1))
                .or(() -> VariantComparisons.withWideNumber(comparison, left, right, sides))
                .or(() -> inMicros(comparison.mirrored(), right, sides.get(0)))
                .orElseGet(() -> new Expr.Compare(comparison, sides.get(0), sides.get(1)));
    }

    /**
     * Compares timestamps of microseconds with a constant of nanoseconds by the microseconds on either side of it. Widening the
     * column instead would stop pruning, and fail on years that nanoseconds do not span.
     */
    private static Optional<Expr> inMicros(Comparison comparison, Expr column, Expr constant) {
        Type given = column.type() == Scalar.DATE ? Type.Timestamp.PLAIN : column.type();
        if (!(given instanceof Type.Timestamp coarse && !coarse.countsNanos())
                || !(constant.type() instanceof Type.Timestamp fine
                        && fine.countsNanos()
                        && fine.zoned() == coarse.zoned())
                || !isPlainConstant(constant)) {
            return Optional.empty();
        }
        Type micros = new Type.Timestamp(6, fine.zoned());
        Expr value = Coerce.to(column, micros);
        Expr floor = Coerce.to(constant, micros);
        Expr ceiling = Calls.choice(List.of(
                new Expr.Compare(Comparison.EQUAL, Coerce.to(floor, fine), constant),
                floor,
                Calls.function("+", List.of(floor, new Expr.Literal(1L, Scalar.INTERVAL_DAY_TIME)))));
        Expr equal = new Expr.And(List.of(
                new Expr.Compare(Comparison.GREATER_OR_EQUAL, value, ceiling),
                new Expr.Compare(Comparison.LESS_OR_EQUAL, value, floor)));
        return Optional.ofNullable(
                switch (comparison) {
                    case LESS, GREATER_OR_EQUAL -> new Expr.Compare(comparison, value, ceiling);
                    case GREATER, LESS_OR_EQUAL -> new Expr.Compare(comparison, value, floor);
                    case EQUAL -> equal;
                    case NOT_EQUAL -> new Expr.Not(equal);
                    case DISTINCT, NOT_DISTINCT -> null;
                });
    }

    private static boolean isPlainConstant(Expr value) {
        return value instanceof Expr.Cast cast
                ? isPlainConstant(cast.value())
                : value instanceof Expr.Literal
                        || (value instanceof Expr.Parameter parameter && parameter.index() >= 0);
    }

    /** Compares two rows of equal width. The first pair that differs decides their order. */
    public static Expr compare(Comparison comparison, List<Expr> left, List<Expr> right) {
        if (left.size() != right.size()) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "The two sides differ in width: " + left.size() + " and " + right.size() + " columns.");
        }
        if (left.size() == 1) {
            return compare(comparison, left.get(0), right.get(0));
        }
        return switch (comparison) {
            case EQUAL, NOT_DISTINCT -> Expressions.and(pairs(comparison, left, right));
            case NOT_EQUAL, DISTINCT -> Expressions.or(pairs(comparison, left, right));
            case LESS, LESS_OR_EQUAL -> order(comparison, Comparison.LESS, Comparison.LESS_OR_EQUAL, left, right);
            case GREATER, GREATER_OR_EQUAL ->
                order(comparison, Comparison.GREATER, Comparison.GREATER_OR_EQUAL, left, right);
        };
    }

    private static List<Expr> pairs(Comparison comparison, List<Expr> left, List<Expr> right) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> compare(comparison, left.get(i), right.get(i)))
                .toList();
    }

    /** Writes {@code (a, b) < (x, y)} as {@code a <= x AND (a < x OR b < y)}, whose first part can prune. */
    private static Expr order(Comparison last, Comparison strict, Comparison loose, List<Expr> left, List<Expr> right) {
        Expr rest = compare(last, left.subList(1, left.size()), right.subList(1, right.size()));
        Expr decided = compare(strict, left.get(0), right.get(0));
        return new Expr.And(List.of(compare(loose, left.get(0), right.get(0)), new Expr.Or(List.of(decided, rest))));
    }

    /** Types {@code value IN (candidates)}. */
    public static Expr in(Expr value, List<Expr> candidates) {
        List<Expr> aligned = align(Expressions.concat(List.of(value), candidates), false);
        return new Expr.In(aligned.get(0), aligned.subList(1, aligned.size()));
    }

    static List<Expr> align(List<Expr> values, boolean ordering) {
        List<Type> all = values.stream().map(Expr::type).distinct().toList();
        if (all.contains(Scalar.VARIANT)) {
            return align(VariantComparisons.read(values), ordering);
        }
        List<Type> others = all.stream().filter(type -> type != Scalar.VARCHAR).toList();
        Type common = Coercion.common(others).orElseThrow(() -> Coerce.mismatch(all, "a comparison"));
        Coercion.checkComparable(common, "compared");
        if (common == Scalar.INTERVAL || (common.isInterval() && others.size() < all.size())) {
            return values.stream().map(Comparisons::length).toList();
        }
        if (others.size() == all.size()) {
            return convert(values, common, false);
        }
        if (common.isNested()) {
            throw Coerce.mismatch(all, "a comparison");
        }
        if (common == Scalar.NULL) {
            return convert(values, Scalar.VARCHAR, false);
        }
        if (common instanceof Type.Timestamp timestamp) {
            return convert(values, Coerce.withRoomForText(timestamp, values), false);
        }
        boolean textColumn =
                values.stream().anyMatch(value -> value.type() == Scalar.VARCHAR && !Coerce.isQuotedText(value));
        if (textColumn && common.isNumeric()) {
            Type wide = common.isInteger() && !ordering
                    ? Scalar.BIGINT
                    : Coercion.common(common, WIDE_NUMBER).orElseThrow();
            return convert(values, wide, true);
        }
        return convert(values, common, false);
    }

    /** Intervals of different kinds compare by their length, in which a month is 30 days. */
    private static Expr length(Expr interval) {
        return interval.type() == Scalar.INTERVAL_DAY_TIME
                ? interval
                : new Expr.Call(
                        "interval_length", List.of(Coerce.to(interval, Scalar.INTERVAL)), Scalar.INTERVAL_DAY_TIME);
    }

    private static List<Expr> convert(List<Expr> values, Type type, boolean lenient) {
        return values.stream()
                .map(value -> Coerce.to(
                        value, type, lenient && value.type() == Scalar.VARCHAR && !Coerce.isQuotedText(value)))
                .toList();
    }
}
