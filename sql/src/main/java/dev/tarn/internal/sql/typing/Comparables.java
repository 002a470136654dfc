package dev.tarn.internal.sql.typing;

import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.function.Signature;
import java.util.List;
import java.util.Set;

/**
 * Gives operators values that they may compare by their bytes. A VARIANT stands in by its normal form or its sort key; where
 * neither would do, it is refused. {@code use} is as in "cannot be sorted".
 */
public final class Comparables {
    private static final Set<String> COMPARING_AGGREGATES = Set.of(
            "min",
            "max",
            "mode",
            "median",
            "quantile_disc",
            "quantile_disc_desc",
            "percentile_disc",
            "min_n",
            "max_n",
            "histogram",
            "entropy",
            "approx_top_k");

    /** These compare their second argument. */
    private static final Set<String> KEYED_AGGREGATES = Set.of(
            "min_by",
            "max_by",
            "arg_min_null",
            "arg_max_null",
            "arg_min_nulls_last",
            "arg_max_nulls_last",
            "next_steps",
            "previous_steps");

    private static final Set<String> COMPARING_FUNCTIONS = Set.of(
            "array_contains",
            "array_contains_all",
            "array_distinct",
            "array_has_all",
            "array_has_any",
            "array_intersect",
            "array_max",
            "array_min",
            "array_position",
            "array_remove",
            "array_reverse_sort",
            "array_sort",
            "array_unique",
            "arrays_overlap",
            "greatest",
            "hash",
            "least",
            "map_contains_value",
            "struct_contains",
            "struct_position");

    private Comparables() {}

    /** Returns an equal value that has the same bytes as all that are equal to it. */
    public static Expr normal(Expr value, String use) {
        return standIn(value, "variant_normalize", use);
    }

    /** Returns a value, perhaps of another type, that is ordered as the given one is. */
    public static Expr sortKey(Expr value, String use) {
        return standIn(value, "variant_sort_key", use);
    }

    private static Expr standIn(Expr value, String function, String use) {
        if (value.type() == Scalar.VARIANT) {
            return Calls.function(function, List.of(value));
        }
        Coercion.checkComparable(value.type(), use);
        return value;
    }

    /** Returns the arguments of an aggregate, which may be called over a window, in the form that it can compare. */
    public static List<Expr> arguments(String aggregate, boolean distinct, List<Expr> values) {
        String use = "compared by " + aggregate;
        if (COMPARING_AGGREGATES.contains(aggregate)) {
            values.forEach(value -> Coercion.checkComparable(value.type(), use));
        } else if (KEYED_AGGREGATES.contains(aggregate)) {
            Coercion.checkComparable(values.get(1).type(), use);
        }
        return distinct || aggregate.equals("approx_count_distinct")
                ? values.stream().map(value -> normal(value, use)).toList()
                : values;
    }

    /** Refuses an aggregate that would compare the VARIANTs of an array. */
    static void checkElements(Signature aggregate) {
        String name = aggregate.name();
        if (COMPARING_AGGREGATES.contains(name)
                || KEYED_AGGREGATES.contains(name)
                || name.equals("approx_count_distinct")) {
            aggregate.parameters().forEach(type -> Coercion.checkComparable(type, "compared by " + name));
        }
    }

    /** Refuses a scalar function that would compare VARIANTs. */
    static void check(Signature function) {
        if (COMPARING_FUNCTIONS.contains(function.name())) {
            function.parameters().stream()
                    .filter(type -> type.holds(Scalar.VARIANT))
                    .forEach(type -> Coercion.checkComparable(type, "compared by " + function.name()));
        }
    }
}
