package dev.tarn.internal.vector.simd;

/** The kernels that run anywhere. */
final class PlainIntKernels implements IntKernels {
    static final PlainIntKernels INSTANCE = new PlainIntKernels();

    private PlainIntKernels() {}

    @Override
    public int findAny(int[] values, int count, int[] wanted, int[] positions) {
        return findAny(values, 0, count, wanted, positions, 0);
    }

    /** Carries on a search that has found {@code foundBefore} positions below {@code from}. */
    static int findAny(int[] values, int from, int to, int[] wanted, int[] positions, int foundBefore) {
        // One word rules out nearly every value, however many are wanted.
        long sieve = 0;
        for (int value : wanted) {
            sieve |= 1L << value;
        }
        int found = foundBefore;
        for (int i = from; i < to; i++) {
            if (((sieve >>> values[i]) & 1) != 0 && contains(wanted, values[i])) {
                positions[found++] = i;
            }
        }
        return found;
    }

    private static boolean contains(int[] wanted, int value) {
        for (int each : wanted) {
            if (each == value) {
                return true;
            }
        }
        return false;
    }
}
