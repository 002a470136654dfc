package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/** Any aggregate function over any frame, in logarithmic time per row. */
final class FrameAggregate implements WindowFunction {
    /*
     * A segment tree made of accumulators. Level 0 is the rows; a group of level k + 1 holds the state of eight
     * neighbours of level k. A frame is then a few pieces of each level: those that stick out on its left, climbing, and
     * those that stick out on its right, descending. That is also their order, which array_agg needs.
     *
     * Neighbouring rows with the same frame share one result, so a frame of a whole partition is worked out once.
     */
    private static final int FAN_OUT_BITS = 3;
    private static final int FAN_OUT = 1 << FAN_OUT_BITS;

    private final AggregateCall call;
    private final List<Type> argumentTypes;
    private final Frames frames;
    private final RowStore rows;
    private final int count;
    private final Arena arena;
    private final Admission admission;
    /** The levels above the rows. */
    private final List<Accumulator> levels = new ArrayList<>();

    private final Vector result;
    private final int[] pieces = new int[Batch.MAX_ROWS];
    private final int[] groups = new int[Batch.MAX_ROWS];
    private int pending;
    /** How many nodes of the level below the highest have been folded into it. */
    private int folded;

    FrameAggregate(AggregateCall call, Plan.Window plan, Frames frames, RowStore rows, int count, Arena arena) {
        this.call = call;
        this.argumentTypes = call.arguments().stream()
                .map(column -> plan.input().fields().get(column).type())
                .toList();
        this.frames = frames;
        this.rows = rows;
        this.count = count;
        this.arena = arena;
        this.admission = new Admission(call, plan, rows, arena);
        this.result = Vector.create(call.type(), arena);
        addLevel();
    }

    private int nodes(int level) {
        return ((count - 1) >> (level * FAN_OUT_BITS)) + 1;
    }

    private void addLevel() {
        levels.add(newAccumulator(nodes(levels.size() + 1), arena));
        folded = 0;
    }

    private Accumulator newAccumulator(int groupCount, Arena memory) {
        Accumulator accumulator = Aggregates.create(call, argumentTypes, memory);
        accumulator.ensureGroups(groupCount);
        return accumulator;
    }

    @Override
    public boolean prepareStep() {
        int below = levels.size() - 1;
        if (folded == nodes(below)) {
            if (nodes(below + 1) <= FAN_OUT) {
                return true;
            }
            addLevel();
            return false;
        }
        int end = Math.min(nodes(below), folded + Batch.MAX_ROWS);
        if (below == 0) {
            admission.judge(folded, end);
        }
        for (; folded < end; folded++) {
            queue(below, folded, folded >> FAN_OUT_BITS, levels.get(below));
        }
        flush(below, levels.get(below));
        return false;
    }

    @Override
    public Column evaluate(Places places) {
        int[] starts = new int[places.count];
        int[] ends = new int[places.count];
        int[] frameOfRow = new int[places.count];
        int distinct = 0;
        for (int i = 0; i < places.count; i++) {
            starts[distinct] = frames.start(places, i);
            ends[distinct] = Math.max(starts[distinct], frames.end(places, i));
            boolean repeats =
                    distinct > 0 && starts[distinct] == starts[distinct - 1] && ends[distinct] == ends[distinct - 1];
            frameOfRow[i] = repeats ? distinct - 1 : distinct++;
        }
        try (Arena scratch = arena.newChild()) {
            Accumulator totals = newAccumulator(distinct, scratch);
            cover(0, starts, ends, distinct, totals);
            result.clear();
            totals.finish(0, distinct, result);
        }
        return new Column(result, frameOfRow);
    }

    /** Adds a range of one level's nodes to each group of {@code totals}. */
    private void cover(int level, int[] starts, int[] ends, int frameCount, Accumulator totals) {
        int[] upperStarts = new int[frameCount];
        int[] upperEnds = new int[frameCount];
        boolean climbs = false;
        for (int frame = 0; frame < frameCount; frame++) {
            int upperStart = (starts[frame] + FAN_OUT - 1) >> FAN_OUT_BITS;
            int upperEnd = ends[frame] >> FAN_OUT_BITS;
            int leftEnd = ends[frame];
            if (level < levels.size() && upperStart < upperEnd) {
                upperStarts[frame] = upperStart;
                upperEnds[frame] = upperEnd;
                leftEnd = upperStart << FAN_OUT_BITS;
                climbs = true;
            }
            for (int node = starts[frame]; node < leftEnd; node++) {
                queue(level, node, frame, totals);
            }
        }
        flush(level, totals);
        if (!climbs) {
            return;
        }
        cover(level + 1, upperStarts, upperEnds, frameCount, totals);
        for (int frame = 0; frame < frameCount; frame++) {
            int rightStart = upperEnds[frame] == 0 ? ends[frame] : upperEnds[frame] << FAN_OUT_BITS;
            for (int node = rightStart; node < ends[frame]; node++) {
                queue(level, node, frame, totals);
            }
        }
        flush(level, totals);
    }

    private void queue(int level, int node, int group, Accumulator into) {
        if (level > 0 || admission.admits(node)) {
            pieces[pending] = node;
            groups[pending++] = group;
            if (pending == pieces.length) {
                flush(level, into);
            }
        }
    }

    private void flush(int level, Accumulator into) {
        Cancellation.check();
        if (pending > 0 && level == 0) {
            into.add(rows.select(pieces, pending).project(call.arguments()), groups);
        } else if (pending > 0) {
            into.merge(levels.get(level - 1), pieces, groups, pending);
        }
        pending = 0;
    }
}
