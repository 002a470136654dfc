package dev.tarn.internal.vector.operator.window;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that give the value of another row. */
final class Navigation implements WindowFunction {
    /*
     * We count in candidates: all rows or, under IGNORE NULLS, those with a value. Each function names a range of
     * candidates and a number of steps from one end of it.
     */
    private static final int NONE = -1;

    private final String function;
    private final Frames frames;
    private final List<Vector> arguments;
    private final Vector result;
    /** Under IGNORE NULLS, the row of each candidate. */
    private final @Nullable LongVector candidates;
    /** Stands in for that if the function has an order of its own. */
    private final @Nullable RankIndex index;

    Navigation(WindowCall call, Frames frames, RowStore rows, int count, Arena arena) {
        this.function = call.call().function();
        this.frames = frames;
        this.arguments = call.call().arguments().stream().map(rows::vector).toList();
        this.result = Vector.create(call.call().type(), arena);
        Vector values = arguments.get(0);
        List<SortKey> order = call.call().order();
        this.candidates = call.ignoreNulls() && order.isEmpty() ? rowsWithValues(values, count, arena) : null;
        this.index = order.isEmpty()
                ? null
                : new RankIndex(rows, count, order, row -> !call.ignoreNulls() || !values.isNull(row), arena);
    }

    @Override
    public boolean prepareStep() {
        return index == null || index.prepareStep();
    }

    private static LongVector rowsWithValues(Vector values, int count, Arena arena) {
        LongVector rows = new LongVector(arena);
        IntStream.range(0, count).filter(row -> !values.isNull(row)).forEach(rows::append);
        return rows;
    }

    @Override
    public Column evaluate(Places places) {
        result.clear();
        for (int i = 0; i < places.count; i++) {
            int row = places.first + i;
            if (arguments.size() > 1 && arguments.get(1).isNull(row)) {
                result.appendNull();
                continue;
            }
            int target = target(places, i, arguments.size() > 1 ? ((LongVector) arguments.get(1)).get(row) : 1);
            if (target != NONE) {
                result.append(arguments.get(0), target);
            } else if (arguments.size() > 2) {
                result.append(arguments.get(2), row);
            } else {
                result.appendNull();
            }
        }
        return Column.flat(result);
    }

    private int target(Places places, int i, long steps) {
        return switch (function) {
            case "lead" -> shifted(places, i, steps);
            case "lag" -> shifted(places, i, -steps);
            case "last_value" -> pick(frames.of(places, i), 1, false);
            default -> pick(frames.of(places, i), steps, true);
        };
    }

    private int shifted(Places places, int i, long steps) {
        int row = places.first + i;
        if (index != null) {
            Frame frame = frames.of(places, i);
            long own = index.countPreceding(frame, row, RankIndex.Ties.EARLIER);
            // A row outside its frame stands between two places.
            int self = steps > 0 && !frame.contains(row) ? 0 : 1;
            return pick(frame, own + self + Math.min(steps, Integer.MAX_VALUE), true);
        }
        if (steps == 0) {
            return row;
        }
        return steps > 0
                ? pick(Frame.of(row + 1, places.partitionEnd[i]), steps, true)
                : pick(Frame.of(places.partitionStart[i], row), -steps, false);
    }

    /** Returns the row of a frame's n-th candidate, counting from 1 at either end. */
    private int pick(Frame rows, long n, boolean forwards) {
        Frame frame =
                index != null ? index.candidates(rows) : candidates != null ? rows.map(this::candidatesBefore) : rows;
        if (n < 1 || n > frame.size()) {
            return NONE;
        }
        int place = (int) (forwards ? n - 1 : frame.size() - n);
        if (index != null) {
            return index.select(frame, place);
        }
        return candidates == null ? frame.row(place) : (int) candidates.get(frame.row(place));
    }

    private int candidatesBefore(int row) {
        LongVector all = requireNonNull(candidates);
        int low = 0;
        int high = all.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (all.get(middle) < row) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
