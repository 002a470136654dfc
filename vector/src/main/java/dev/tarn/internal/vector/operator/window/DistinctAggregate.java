package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import java.util.BitSet;
import java.util.List;

/** Any aggregate with DISTINCT over any frame, in time per row that follows the frame's different values. */
final class DistinctAggregate extends AccumulatedFrames {
    private final FrameValues values;
    /** The frame's first row of each value. */
    private final BitSet firstRows = new BitSet();

    DistinctAggregate(AggregateCall call, Plan.Window plan, Frames frames, RowStore rows, int count, Arena arena) {
        super(call, plan, frames, rows, arena);
        this.values = new FrameValues(call, true, plan, rows, count, arena);
        // With a last bit that stays, clearing another does not search for the new last.
        firstRows.set(count);
    }

    @Override
    public boolean prepareStep() {
        return values.prepareStep();
    }

    @Override
    void fill(List<Frame> some, Accumulator totals) {
        for (int group = 0; group < some.size(); group++) {
            Frame frame = some.get(group);
            values.moveTo(frame, this::changed);
            BitSet inFrame = firstRows.get(frame.start(), frame.end());
            for (int place = inFrame.nextSetBit(0); place >= 0; place = inFrame.nextSetBit(place + 1)) {
                queue(null, frame.start() + place, totals, group);
            }
        }
        flush(null, totals);
    }

    private void changed(int value, int countBefore, int firstBefore) {
        if (countBefore > 0) {
            firstRows.clear(firstBefore);
        }
        if (values.count(value) > 0) {
            firstRows.set(values.first(value));
        }
    }
}
