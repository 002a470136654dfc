package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Typing.shape;

import dev.tarn.internal.vector.expression.cast.CheckedCasts;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;

/** What the planner makes of a cast that has {@link CheckedCasts checks}. */
final class CastFunctions {
    private CastFunctions() {}

    static void define(Library<KernelFactory> library) {
        define(library.defineInternal("checked_cast"), false);
        define(library.defineInternal("try_checked_cast"), true);
    }

    private static void define(Definition<KernelFactory> function, boolean orNull) {
        function.form(
                arguments -> shape(
                        CheckedCasts.result(arguments.type(0), String.valueOf(arguments.constant(1))),
                        arguments.type(0),
                        VARCHAR),
                site -> Kernels.compiling(
                        1, checks -> CheckedCasts.kernel(site.parameter(0), checks, orNull, site.zone())));
    }
}
