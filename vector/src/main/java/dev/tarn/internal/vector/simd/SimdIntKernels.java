package dev.tarn.internal.vector.simd;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

/** The kernels on the Vector API. It touches memory only through arrays, the part that has not changed since Java 17. */
final class SimdIntKernels implements IntKernels {
    private static final VectorSpecies<Integer> SPECIES = IntVector.SPECIES_PREFERRED;

    @Override
    public int findAny(int[] values, int count, int[] wanted, int[] positions) {
        if (wanted.length == 0 || wanted.length > 4) {
            return PlainIntKernels.INSTANCE.findAny(values, count, wanted, positions);
        }
        // Always four comparisons: a mask that lived across the turns of an inner loop would be boxed.
        int last = wanted.length - 1;
        int a = wanted[0];
        int b = wanted[Math.min(1, last)];
        int c = wanted[Math.min(2, last)];
        int d = wanted[last];
        int whole = SPECIES.loopBound(count);
        int found = 0;
        for (int at = 0; at < whole; at += SPECIES.length()) {
            IntVector some = IntVector.fromArray(SPECIES, values, at);
            VectorMask<Integer> equal = some.eq(a).or(some.eq(b)).or(some.eq(c)).or(some.eq(d));
            if (equal.anyTrue()) {
                found = PlainIntKernels.findAny(values, at, at + SPECIES.length(), wanted, positions, found);
            }
        }
        return PlainIntKernels.findAny(values, whole, count, wanted, positions, found);
    }
}
