package dev.tarn.internal.vector.function.list;

import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.function.KernelFactory;
import java.util.List;

/**
 * What a call does with each element of its first operand, an array or a map.
 *
 * <p>The body is closed: its columns are the parameters, followed by the values that it captures, which are the last operands of
 * the call. So {@code list_transform(prices, lambda p: p * rate)} has the operands {@code prices} and {@code rate} and the body
 * {@code #0 * #1}, and whatever moves, binds or counts columns need not look inside.
 *
 * @param parameters an element and perhaps its position; a key and its value; or, to reduce, the result so far, an element and its
 *     position
 * @param arguments how many operands come before the captured ones
 * @param body holds no {@link Expr.Parameter}
 */
public record Lambda(Operation operation, List<String> parameters, int arguments, Expr body) implements Expr.Call.Body {
    /** What becomes of the body's values. */
    public enum Operation {
        TRANSFORM,
        FILTER,
        ANY,
        ALL,
        REDUCE,
        /** There are no elements or parameters: the body's value is the result, or NULL where it fails. */
        TRY
    }

    public Lambda withBody(Expr other) {
        return new Lambda(operation, parameters, arguments, other);
    }

    /** Returns the kernel of a call, given one that computes the body. */
    public Kernel kernel(KernelFactory.Site site, Kernel compiled) {
        if (operation == Operation.TRY) {
            return new Attempt(compiled);
        }
        return operation == Operation.REDUCE
                ? new Reduction(site, arguments > 1, compiled)
                : new ElementwiseKernel(site, this, compiled);
    }
}
