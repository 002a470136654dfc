package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/** Any aggregate function over any frame, in logarithmic time per row. */
final class FrameAggregate extends AccumulatedFrames {
    /*
     * A segment tree made of accumulators. Level 0 is the rows; a group of level k + 1 holds the state of eight
     * neighbours of level k. A frame is then a few pieces of each level: those that stick out on its left, climbing, and
     * those that stick out on its right, descending. That is also their order, which array_agg needs.
     */
    private static final int FAN_OUT_BITS = 3;
    private static final int FAN_OUT = 1 << FAN_OUT_BITS;

    private final int count;
    private final Admission admission;
    /** The levels above the rows. */
    private final List<Accumulator> levels = new ArrayList<>();
    /** How many nodes of the level below the highest have been folded into it. */
    private int folded;

    FrameAggregate(AggregateCall call, Plan.Window plan, Frames frames, RowStore rows, int count, Arena arena) {
        super(call, plan, frames, rows, arena);
        this.count = count;
        this.admission = new Admission(call, plan, rows, arena);
        addLevel();
    }

    private int nodes(int level) {
        return ((count - 1) >> (level * FAN_OUT_BITS)) + 1;
    }

    private void addLevel() {
        Accumulator level = newAccumulator(arena);
        level.ensureGroups(nodes(levels.size() + 1));
        levels.add(level);
        folded = 0;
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
        if (folded == nodes(below)) {
            levels.get(below).compact();
        }
        return false;
    }

    @Override
    void fill(List<Frame> some, Accumulator totals) {
        int[] starts = new int[some.size()];
        int[] ends = new int[some.size()];
        for (int piece = 0; piece < frames.pieces(); piece++) {
            for (int frame = 0; frame < starts.length; frame++) {
                starts[frame] = some.get(frame).from(piece);
                ends[frame] = some.get(frame).to(piece);
            }
            cover(0, starts, ends, starts.length, totals);
        }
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
        if (level > 0) {
            queue(levels.get(level - 1), node, into, group);
        } else if (admission.admits(node)) {
            queue(null, node, into, group);
        }
    }

    private void flush(int level, Accumulator into) {
        flush(level == 0 ? null : levels.get(level - 1), into);
    }
}
