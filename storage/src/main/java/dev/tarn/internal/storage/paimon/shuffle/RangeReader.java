package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.storage.paimon.merge.SortedMerge;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Merges a range of some runs, one destination after another. For one thread. */
public final class RangeReader {
    private final RunFormat format;
    private final Bound end;
    private final List<RangeCursor> cursors;
    private final Arena arena;
    private Arena merging;
    private long destination = -1;

    /** The rows of one destination that lie in the range, in order. There may be none. */
    public record Group(long destination, BatchReader rows) {}

    RangeReader(List<Run> runs, RunFormat format, Bound start, Bound end, Arena arena) {
        this.format = format;
        this.end = end;
        this.cursors = runs.stream()
                .map(run -> new RangeCursor(run, start, format.keys(), new RowStore(format.types(), arena)))
                .toList();
        this.arena = arena;
        this.merging = arena.newChild();
    }

    /** Returns the next group once the one before has been read to its end, or null. */
    public @Nullable Group next() {
        merging.close();
        long last = end.key() == null ? end.destination() - 1 : end.destination();
        long lowest = cursors.stream().mapToLong(RangeCursor::destination).min().orElse(Long.MAX_VALUE);
        if (lowest > last || lowest == destination) {
            return null;
        }
        destination = lowest;
        merging = arena.newChild();
        Bound limit = lowest == end.destination() ? end : Bound.before(lowest + 1);
        List<BatchReader> runs = cursors.stream()
                .filter(cursor -> cursor.destination() == lowest)
                .map(cursor -> cursor.upTo(limit))
                .toList();
        return new Group(lowest, SortedMerge.ofOpen(runs, format.types(), format.withinDestination(), merging));
    }
}
