package dev.tarn.internal.vector.simd;

import java.util.concurrent.TimeUnit;

/** Chooses the fastest loops. The SIMD class is named only as text, since it cannot load without its module. */
final class Provider {
    /** Makes tests meet the SIMD loops however slow they are. */
    private static final boolean FORCED = Boolean.getBoolean("tarn.test.simd");

    /**
     * Until the optimizing compiler has seen them, SIMD loops are a hundred times slower than plain ones, which costs
     * about a second. A process that ends soon would never earn that back.
     */
    private static final long WORTHWHILE_AT = System.nanoTime() + TimeUnit.SECONDS.toNanos(5);

    private Provider() {}

    static Loops fastest() {
        return FORCED || System.nanoTime() - WORTHWHILE_AT > 0 ? Loaded.LOOPS : PlainLoops.INSTANCE;
    }

    private static final class Loaded {
        static final Loops LOOPS =
                ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent() && (FORCED || hasOptimizingCompiler())
                        ? loadSimd()
                        : PlainLoops.INSTANCE;

        /** HotSpot says "emulated-client" under {@code -XX:TieredStopAtLevel=1}. */
        private static boolean hasOptimizingCompiler() {
            String mode = System.getProperty("java.vm.info", "");
            return mode.contains("mixed mode") && !mode.contains("emulated-client");
        }

        private static Loops loadSimd() {
            try {
                return Class.forName(Provider.class.getPackageName() + ".SimdLoops")
                        .asSubclass(Loops.class)
                        .getDeclaredConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("the SIMD loops are missing from Tarn's jar", e);
            }
        }
    }
}
