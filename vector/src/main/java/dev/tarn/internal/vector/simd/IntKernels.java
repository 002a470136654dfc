package dev.tarn.internal.vector.simd;

/** Loops over heap arrays. Every implementation gives the same answers. Thread-safe. */
public interface IntKernels {
    /** Returns the SIMD kernels if they are wanted and the JVM was given the Vector API, else the plain ones. */
    static IntKernels get(boolean simd) {
        return simd ? Provider.FASTEST : PlainIntKernels.INSTANCE;
    }

    /**
     * Writes the positions, rising, at which the first {@code count} values equal one of a few wanted ones, and
     * returns how many there are. The positions may overwrite the values.
     */
    int findAny(int[] values, int count, int[] wanted, int[] positions);
}
