package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.FLOAT;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.list.Distances;
import java.util.List;

/** Functions that take two arrays of numbers as points in space. They go on with the manual's section on reading arrays. */
final class DistanceFunctions {
    private DistanceFunctions() {}

    static void define(Library<KernelFactory> library) {
        forms(
                library.define(
                                "list_distance(array, other)",
                                "The Euclidean distance. The arrays must be equally long, and hold no NULL. Arrays of FLOAT give a FLOAT.")
                        .alias("array_distance")
                        .example("list_distance([0, 0], [3, 4])", "5.0"),
                Distances.Measure.DISTANCE);
        forms(
                library.define("list_inner_product(array, other)", "The sum of the products of their elements.")
                        .alias("list_dot_product", "array_inner_product", "array_dot_product")
                        .example("list_inner_product([1, 2], [3, 4])", "11.0"),
                Distances.Measure.PRODUCT);
        forms(
                library.define("list_negative_inner_product(array, other)", "The same with the other sign.")
                        .alias(
                                "list_negative_dot_product",
                                "array_negative_inner_product",
                                "array_negative_dot_product")
                        .example("list_negative_inner_product([1, 2], [3, 4])", "-11.0"),
                Distances.Measure.NEGATIVE_PRODUCT);
        forms(
                library.define(
                                "list_cosine_similarity(array, other)",
                                "The cosine of the angle between them, or NULL if they are empty.")
                        .alias("array_cosine_similarity")
                        .example("list_cosine_similarity([1, 0], [3, 4])", "0.6"),
                Distances.Measure.COSINE);
        forms(
                library.define("list_cosine_distance(array, other)", "1 minus that cosine.")
                        .alias("array_cosine_distance")
                        .example("list_cosine_distance([1, 0], [3, 4])", "0.4"),
                Distances.Measure.COSINE_DISTANCE);
    }

    private static void forms(Definition<KernelFactory> function, Distances.Measure measure) {
        for (Type number : List.of(DOUBLE, FLOAT)) {
            Type array = new Type.ArrayOf(number);
            function.form(
                    returns(number, array, array), site -> Kernels.eachRow(new Distances(measure, number == FLOAT)));
        }
    }
}
