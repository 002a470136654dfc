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
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over a window that gives each frame a group of an accumulator. Neighbouring rows with the same frame share one, so
 * a frame of a whole partition is not worked out for each row.
 */
abstract class AccumulatedFrames implements WindowFunction {
    /** An aggregate that keeps its values is shown about so many at a time. */
    private static final int VALUES_AT_ONCE = 1 << 20;

    final Frames frames;
    final Arena arena;
    private final AggregateCall call;
    private final List<Type> operandTypes;
    private final RowStore rows;
    private final Vector result;
    private final int[] pieces = new int[Batch.MAX_ROWS];
    private final int[] groups = new int[Batch.MAX_ROWS];
    private int pending;
    /** The frame of the last of the results. */
    private @Nullable Frame last;

    AccumulatedFrames(AggregateCall call, Plan.Window plan, Frames frames, RowStore rows, Arena arena) {
        this.call = call;
        this.operandTypes = call.operands().stream()
                .map(column -> plan.input().fields().get(column).type())
                .toList();
        this.frames = frames;
        this.rows = rows;
        this.arena = arena;
        this.result = Vector.create(call.type(), arena);
    }

    /** Adds the rows of each frame to the group with its index. */
    abstract void fill(List<Frame> some, Accumulator totals);

    @Override
    public final Column evaluate(Places places) {
        List<Frame> different = new ArrayList<>(places.count);
        int[] frameOfRow = new int[places.count];
        Frame previous = null;
        for (int i = 0; i < places.count; i++) {
            Frame frame = frames.of(places, i);
            if (!frame.equals(previous)) {
                different.add(frame);
                previous = frame;
            }
            frameOfRow[i] = different.size() - 1;
        }
        if (different.size() == 1 && different.get(0).equals(last)) {
            Arrays.fill(frameOfRow, result.size() - 1);
        } else {
            result.clear();
            while (result.size() < different.size()) {
                finishSome(different.subList(result.size(), different.size()));
            }
        }
        last = previous;
        return new Column(result, frameOfRow);
    }

    private void finishSome(List<Frame> left) {
        try (Arena scratch = arena.newChild()) {
            Accumulator totals = newAccumulator(scratch);
            int count = totals.keepsValues() ? 0 : left.size();
            for (long values = 0; count < left.size() && values < VALUES_AT_ONCE; count++) {
                values += left.get(count).size();
            }
            totals.ensureGroups(count);
            fill(left.subList(0, count), totals);
            totals.finish(0, count, result);
        }
    }

    final Accumulator newAccumulator(Arena memory) {
        return Aggregates.create(call, operandTypes, memory);
    }

    /** Has a group of {@code source} added to one of {@code into}; without a source, a row. */
    final void queue(@Nullable Accumulator source, int piece, Accumulator into, int group) {
        pieces[pending] = piece;
        groups[pending++] = group;
        if (pending == pieces.length) {
            flush(source, into);
        }
    }

    final void flush(@Nullable Accumulator source, Accumulator into) {
        Cancellation.check();
        if (pending == 0) {
            return;
        }
        if (source == null) {
            into.add(rows.select(pieces, pending).project(call.operands()), groups);
        } else {
            into.merge(source, pieces, groups, pending);
        }
        pending = 0;
    }
}
