package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import java.util.function.IntPredicate;

/** A place in a run, which only moves forward. For one thread. */
final class RangeCursor {
    private final List<Run.Part> parts;
    private final List<SortKey> keys;
    private final RowStore buffer;
    private int nextPart;
    private Batch rows = Batch.EMPTY;
    private int row;

    /** Starts at the first row from a bound on. */
    RangeCursor(Run run, Bound from, List<SortKey> keys, RowStore buffer) {
        this.parts = run.parts();
        this.keys = keys;
        this.buffer = buffer;
        this.nextPart = firstFalse(0, parts.size(), part -> endsBefore(parts.get(part), from));
        if (nextPart < parts.size() && parts.get(nextPart).first() <= from.destination()) {
            load();
            row = endOfRowsBefore(from);
        }
    }

    /** Returns the destination of the next row, or the highest long if there is none. */
    long destination() {
        if (row < rows.rows()) {
            return Run.destinationOf(rows, row);
        }
        return nextPart < parts.size() ? parts.get(nextPart).first() : Long.MAX_VALUE;
    }

    /** Returns a reader that moves the cursor up to a bound. */
    BatchReader upTo(Bound end) {
        return () -> {
            if (row == rows.rows() && nextPart < parts.size() && destination() <= end.destination()) {
                load();
            }
            int from = row;
            row = endOfRowsBefore(end);
            return from == row ? Poll.Done.DONE : new Poll.Ready(rows.slice(from, row - from));
        };
    }

    private void load() {
        rows = parts.get(nextPart++).piece().read(buffer);
        row = 0;
    }

    private boolean endsBefore(Run.Part part, Bound bound) {
        if (part.last() != bound.destination() || bound.key() == null) {
            return part.last() < bound.destination();
        }
        Batch piece = part.piece().read(buffer);
        return bound.follows(piece, piece.rows() - 1, keys);
    }

    private int endOfRowsBefore(Bound bound) {
        return firstFalse(row, rows.rows(), candidate -> bound.follows(rows, candidate, keys));
    }

    /** A binary search of a condition that holds up to some point. */
    private static int firstFalse(int from, int to, IntPredicate condition) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (condition.test(middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
