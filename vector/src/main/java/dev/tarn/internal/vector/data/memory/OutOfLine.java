package dev.tarn.internal.vector.data.memory;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Makes a call that the JIT compiler cannot inline. It costs some nanoseconds, so it suits what runs once for a batch or a page.
 *
 * <p>The compiler copies into a method all that it calls often enough, and its time grows much faster than the number of loops in the
 * result. It would compile each kernel anew for every caller, and run out of room for the small calls that do need inlining.
 */
public final class OutOfLine {
    /** The compiler sees through a handle only if it is a constant. */
    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle opaque = findRun();

    @FunctionalInterface
    public interface Step<E extends Exception> {
        void run() throws E;
    }

    private OutOfLine() {}

    @SuppressWarnings("unchecked") // A step throws nothing else.
    public static <E extends Exception> void run(Step<E> step) throws E {
        try {
            opaque.invokeExact(step);
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw (E) e;
        }
    }

    private static MethodHandle findRun() {
        try {
            return MethodHandles.lookup().findVirtual(Step.class, "run", MethodType.methodType(void.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("a step has no method run", e);
        }
    }
}
