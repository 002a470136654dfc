package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands the rows of a range to a writer for each destination, a batch at a step. It returns true once it has ended. */
final class RangeTask implements BooleanSupplier {
    private final Arena arena;
    private final RangeReader range;
    private final BiFunction<Long, Arena, SortedRuns.GroupWriter> writers;
    private @Nullable OpenGroup group;

    private record OpenGroup(BatchReader rows, SortedRuns.GroupWriter writer, Arena memory) {}

    RangeTask(
            Function<Arena, RangeReader> range, BiFunction<Long, Arena, SortedRuns.GroupWriter> writers, Arena parent) {
        this.arena = parent.newChild();
        this.range = range.apply(arena);
        this.writers = writers;
    }

    @Override
    public boolean getAsBoolean() {
        if (group == null) {
            RangeReader.Group next = range.next();
            if (next == null) {
                arena.close();
                return true;
            }
            Arena memory = arena.newChild();
            group = new OpenGroup(next.rows(), writers.apply(next.destination(), memory), memory);
        }
        if (group.rows().poll() instanceof Poll.Ready ready) {
            if (!ready.batch().isEmpty()) {
                group.writer().write(ready.batch());
            }
        } else {
            group.writer().finish();
            group.memory().close();
            group = null;
        }
        return false;
    }
}
