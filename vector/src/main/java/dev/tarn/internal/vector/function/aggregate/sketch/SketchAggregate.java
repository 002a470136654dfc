package dev.tarn.internal.vector.function.aggregate.sketch;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate with a library's object per group, such as a sketch from Apache DataSketches. They live on the heap, and are charged
 * to its budget as they grow; a group's first word is what it has been charged.
 *
 * @param <S> the sketch
 */
abstract class SketchAggregate<S> extends FlatAccumulator {
    private static final int OBJECT_BYTES = 128;

    private final ArrayList<@Nullable S> sketches = new ArrayList<>();
    private final int words;
    private final Arena arena;

    SketchAggregate(int words, Arena arena) {
        super(words, arena);
        this.words = words;
        this.arena = arena;
        // A statement's profile outlives it, and refers to its operators.
        arena.own(() -> {
            sketches.clear();
            sketches.trimToSize();
        });
    }

    @Override
    public final boolean livesOnHeap() {
        return true;
    }

    final @Nullable S find(int group) {
        return group < sketches.size() ? sketches.get(group) : null;
    }

    /** Makes this the group's sketch, which now takes so many bytes. */
    final void keep(int group, S sketch, long bytes) {
        while (sketches.size() <= group) {
            sketches.add(null);
        }
        sketches.set(group, sketch);
        long growth = OBJECT_BYTES + bytes - state.getLong(group * words);
        if (growth > 0) {
            arena.reserveHeap(growth);
            state.setLong(group * words, OBJECT_BYTES + bytes);
        }
    }
}
