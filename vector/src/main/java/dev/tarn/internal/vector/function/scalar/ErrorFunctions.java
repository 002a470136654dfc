package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.NULL;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.SEES_NULLS;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;

/** Functions that raise and catch errors. */
final class ErrorFunctions {
    private ErrorFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Errors");
        library.define("error(message)", "Fails the statement with the message, if a row reaches it.")
                .example("if(2 > 1, 'fine', error('too small'))", "fine")
                .form(
                        returns(NULL, VARCHAR),
                        site -> Kernels.eachRow((in, out) -> {
                            throw new TarnException(ErrorKind.INVALID_DATA, in.getString(0));
                        }));
        library.define(
                        "try(value)",
                        "The value, or NULL where bad data or an overflow makes it fail. Failures of aggregates and subqueries in it are not caught. Where many rows fail, `TRY_CAST` is much faster.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("try(2147483647 + 1)", "NULL");
    }
}
