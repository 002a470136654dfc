package dev.tarn.internal.vector.aggregate;

import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.memory.Arena;

/** Implements one form of an aggregate function. */
@FunctionalInterface
interface AccumulatorFactory {
    Accumulator create(Signature signature, Arena arena);
}
