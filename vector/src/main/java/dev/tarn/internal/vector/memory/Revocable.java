package dev.tarn.internal.vector.memory;

/** A holder of memory that can do with less. */
@FunctionalInterface
public interface Revocable {
    /**
     * Frees what can be freed now, and arranges to free more soon. Called on whichever thread ran short, so it must
     * neither block nor allocate.
     */
    void giveBack();
}
