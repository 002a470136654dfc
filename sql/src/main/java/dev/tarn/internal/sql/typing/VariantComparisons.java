package dev.tarn.internal.sql.typing;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.util.List;
import java.util.Optional;

/**
 * Types comparisons with a VARIANT. Beside another type it is read as that, and counts as NULL if it holds no such value. Two
 * VARIANTs are compared by their sort keys.
 */
final class VariantComparisons {
    private VariantComparisons() {}

    /** Returns the sides of a comparison, with no VARIANT left among them. */
    static List<Expr> read(List<Expr> values) {
        List<Type> all = Calls.types(values);
        Type other = Coercion.common(all.stream()
                        .filter(type -> type != Scalar.VARIANT && type != Scalar.VARCHAR)
                        .distinct()
                        .toList())
                .orElseThrow(() -> Coerce.mismatch(all, "a comparison"));
        if (other.isNested() || (other == Scalar.NULL && !all.contains(Scalar.VARCHAR))) {
            return values.stream()
                    .map(value -> Comparables.sortKey(Coerce.to(value, Scalar.VARIANT), "compared"))
                    .toList();
        }
        Type type = other == Scalar.NULL ? Scalar.VARCHAR : finest(other);
        return values.stream()
                .map(value -> value.type() == Scalar.VARIANT ? Coerce.to(value, type, type != Scalar.VARCHAR) : value)
                .toList();
    }

    /** Returns a type in which a VARIANT's value is not rounded until it equals one of the given type. */
    private static Type finest(Type type) {
        if (isWide(type)) {
            int whole = Numbers.asDecimal(type).precision() - Numbers.scale(type);
            return new Type.Decimal(Type.Decimal.MAX_PRECISION, Type.Decimal.MAX_PRECISION - whole);
        }
        if (type instanceof Type.Timestamp timestamp) {
            return new Type.Timestamp(timestamp.countsNanos() ? 9 : 6, timestamp.zoned());
        }
        return type.isNumeric() ? Scalar.DOUBLE : type == Scalar.DATE ? Type.Timestamp.PLAIN : type;
    }

    private static boolean isWide(Type type) {
        return Numbers.isExact(type) && !Coercion.isLossless(type, Scalar.DOUBLE);
    }

    /**
     * Compares with a number that no double holds. A decimal, in turn, does not hold every number of a VARIANT. So the doubles
     * decide where they differ, and the decimals where they do not.
     */
    static Optional<Expr> withWideNumber(Comparison comparison, Expr left, Expr right, List<Expr> decimals) {
        boolean applies = (left.type() == Scalar.VARIANT && isWide(right.type()))
                || (right.type() == Scalar.VARIANT && isWide(left.type()));
        if (!applies) {
            return Optional.empty();
        }
        Expr leftDouble = Coerce.to(left, Scalar.DOUBLE, true);
        Expr rightDouble = Coerce.to(right, Scalar.DOUBLE, true);
        Expr rough = new Expr.Compare(comparison, leftDouble, rightDouble);
        Expr exact = new Expr.Compare(comparison, decimals.get(0), decimals.get(1));
        return Optional.of(
                switch (comparison) {
                    case EQUAL, NOT_DISTINCT -> new Expr.And(List.of(rough, exact));
                    case NOT_EQUAL, DISTINCT -> new Expr.Or(List.of(rough, exact));
                    case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                        Calls.choice(
                                List.of(new Expr.Compare(Comparison.NOT_EQUAL, leftDouble, rightDouble), rough, exact));
                });
    }
}
