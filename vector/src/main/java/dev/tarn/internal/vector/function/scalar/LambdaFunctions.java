package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.SEES_NULLS;

import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.list.Lambda;

/** The functions that take a {@link Lambda}. They have no forms, since a call brings its own types and code. */
final class LambdaFunctions {
    private LambdaFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Lambdas");
        defineOfArrays(library);
        defineOfMaps(library);
    }

    private static void defineOfArrays(Library<KernelFactory> library) {
        library.define(
                        "list_transform(array, lambda x[, i]: value)",
                        "The [lambda's](sql.md#lambdas-and-slices) value for each element `x`, whose position `i` counts from 1.")
                .alias("array_transform", "list_apply", "array_apply", "apply", "transform")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("list_transform([5, 7], lambda n, i: n * i)", "[5, 14]");
        library.define("list_filter(array, lambda x[, i]: condition)", "The elements for which the condition is true.")
                .alias("array_filter", "filter")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("list_filter([1, NULL, 3], lambda n: n > 1)", "[3]");
        library.define(
                        "list_reduce(array, lambda result, x[, i]: value[, initial])",
                        "Folds the elements from the left, starting with the initial value or else the first of them. With neither it fails.")
                .alias("array_reduce", "reduce")
                .trait(SEES_NULLS)
                .example("list_reduce([1, 2, 3], lambda total, n: 10 * total + n)", "123");
        library.define(
                        "any_match(array or map, lambda …: condition)",
                        "The `OR` of the condition over the elements or entries, so false for none.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("any_match([1, NULL, 3], lambda n: n > 2)", "true");
        library.define("all_match(array or map, lambda …: condition)", "Their `AND`, so true for none.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("all_match([1, NULL, 3], lambda n: n > 0)", "NULL");
    }

    private static void defineOfMaps(Library<KernelFactory> library) {
        library.define("map_filter(map, lambda k, v: condition)", "The entries for which the condition is true.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("map_filter(MAP['a', 1, 'b', 2], lambda k, v: v > 1)", "{b=2}");
        library.define(
                        "transform_keys(map, lambda k, v: key)",
                        "The map with other keys, which must differ, and not be NULL.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("transform_keys(MAP['a', 1], lambda k, v: upper(k))", "{A=1}");
        library.define("transform_values(map, lambda k, v: value)", "The map with other values.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("transform_values(MAP['a', 1], lambda k, v: k || v)", "{a=a1}");
    }
}
