package dev.tarn.internal.vector.plan;

import dev.tarn.internal.vector.type.Type;
import java.util.List;
import java.util.OptionalInt;

/**
 * An aggregate function over input columns, which have the types of its signature.
 *
 * @param filter a BOOLEAN input column that admits rows, as in {@code FILTER (WHERE …)}
 */
public record AggregateCall(
        String function, List<Integer> arguments, boolean distinct, OptionalInt filter, Type type) {}
