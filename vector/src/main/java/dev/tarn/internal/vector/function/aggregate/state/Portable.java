package dev.tarn.internal.vector.function.aggregate.state;

import dev.tarn.internal.vector.data.type.Type;
import org.jspecify.annotations.Nullable;

/** An accumulator whose state for a group is small, and can go to another process as a value. */
public interface Portable extends Accumulator {
    default Type stateType() {
        return Type.Scalar.VARBINARY;
    }

    /** Returns a physical value, or null for a group that has seen nothing. */
    @Nullable
    Object save(int group);

    /** Gives a group that has seen nothing the state that an accumulator of the same call has saved. */
    void load(int group, Object saved);
}
