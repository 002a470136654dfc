package dev.tarn.internal.vector.data.memory;

import dev.tarn.internal.vector.data.failure.Failures;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * The C library's {@code realloc}, which Arrow does not pass on. It grows a large block by mapping its pages elsewhere, so they are
 * neither copied nor faulted in again, which would be a third of the time of a large GROUP BY.
 */
final class Realloc {
    private static final MethodHandle REALLOCATE = find();

    private Realloc() {}

    /** Arrow allocates through the same object. */
    private static MethodHandle find() {
        try {
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            java.lang.reflect.Field instance = unsafe.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return MethodHandles.lookup()
                    .bind(
                            instance.get(null),
                            "reallocateMemory",
                            MethodType.methodType(long.class, long.class, long.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Tarn needs the module jdk.unsupported", e);
        }
    }

    /** Takes an address from {@link MemoryUtil#allocateMemory}. If it fails, that stays valid. */
    static long resize(long address, long bytes) {
        try {
            return (long) REALLOCATE.invokeExact(address, bytes);
        } catch (Throwable e) {
            throw Failures.translate(e);
        }
    }
}
