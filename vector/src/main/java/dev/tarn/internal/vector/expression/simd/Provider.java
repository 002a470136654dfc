package dev.tarn.internal.vector.expression.simd;

/**
 * Chooses the loops, once and by the JVM's flags alone, so that speed is repeatable. The SIMD class is named only as text, since it cannot
 * load without its module.
 */
final class Provider {
    static final Loops FASTEST = hasVectorApi() && (isOptimizing() || Boolean.getBoolean("tarn.test.simd"))
            ? loadSimd()
            : PlainLoops.INSTANCE;

    private Provider() {}

    private static boolean hasVectorApi() {
        return ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();
    }

    /** Without HotSpot's optimizing compiler, as under {@code -XX:TieredStopAtLevel=1}, the Vector API is a hundred times slower. */
    private static boolean isOptimizing() {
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
