package dev.tarn.internal.vector.simd;

/** Chooses the fastest kernels once. The SIMD class is named only as text, since it cannot load without its module. */
final class Provider {
    static final IntKernels FASTEST =
            ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent() ? loadSimd() : PlainIntKernels.INSTANCE;

    private Provider() {}

    private static IntKernels loadSimd() {
        try {
            return Class.forName(Provider.class.getPackageName() + ".SimdIntKernels")
                    .asSubclass(IntKernels.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the SIMD kernels are missing from Tarn's jar", e);
        }
    }
}
