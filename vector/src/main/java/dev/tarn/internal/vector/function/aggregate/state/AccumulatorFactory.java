package dev.tarn.internal.vector.function.aggregate.state;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.Signature;

/** Implements one form of an aggregate function. */
@FunctionalInterface
public interface AccumulatorFactory {
    Accumulator create(Signature signature, Arena arena);
}
