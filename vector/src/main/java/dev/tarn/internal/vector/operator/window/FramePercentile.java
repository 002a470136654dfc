package dev.tarn.internal.vector.operator.window;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.function.aggregate.collect.Fractions;
import dev.tarn.internal.vector.function.aggregate.collect.SortableWords;
import dev.tarn.internal.vector.function.aggregate.state.AbstractAccumulator;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The exact percentiles and {@code mad} over any frame, without looking at all of its rows. */
final class FramePercentile implements WindowFunction {
    private final Frames frames;
    private final int count;
    private final Type type;
    private final Type resultType;
    private final Vector values;
    /** Null for a median. */
    private final @Nullable Vector given;
    /** Null for {@code mad}. */
    private final @Nullable Fractions fractions;

    private final Admission admission;
    private final RankIndex index;
    private final Vector result;
    private int judged;
    /** The candidates of the frame at hand. */
    private Frame candidates = Frame.EMPTY;

    FramePercentile(AggregateCall call, Plan.Window plan, Frames frames, RowStore rows, int count, Arena arena) {
        int column = call.arguments().get(0);
        this.frames = frames;
        this.count = count;
        this.type = plan.input().fields().get(column).type();
        this.resultType = call.type();
        this.values = rows.vector(column);
        this.given = call.arguments().size() > 1 ? rows.vector(call.arguments().get(1)) : null;
        this.fractions = Aggregates.percentileRule(call.function(), type)
                .map(Fractions::new)
                .orElse(null);
        this.admission = new Admission(call, plan, rows, arena);
        this.index = new RankIndex(rows, count, List.of(new SortKey(column, false, false)), this::counts, arena);
        this.result = Vector.create(call.type(), arena);
    }

    static boolean suits(AggregateCall call, Plan.Window plan) {
        return call.function().equals("mad")
                || (!call.arguments().isEmpty()
                        && Aggregates.percentileRule(
                                        call.function(),
                                        plan.input()
                                                .fields()
                                                .get(call.arguments().get(0))
                                                .type())
                                .isPresent());
    }

    private boolean counts(int row) {
        return admission.admits(row) && !values.isNull(row) && (given == null || !given.isNull(row));
    }

    @Override
    public boolean prepareStep() {
        if (judged == count) {
            return index.prepareStep();
        }
        int from = judged;
        judged = Math.min(count, from + Batch.MAX_ROWS);
        admission.judge(from, judged);
        return false;
    }

    @Override
    public Column evaluate(Places places) {
        result.clear();
        int[] resultOfRow = new int[places.count];
        for (int i = 0; i < places.count; i++) {
            takeFractions(places.first + i, places.partitionStart[i]);
            Frame next = index.candidates(frames.of(places, i));
            if (i == 0 || !next.equals(candidates)) {
                candidates = next;
                appendResult();
            }
            resultOfRow[i] = result.size() - 1;
        }
        return new Column(result, resultOfRow);
    }

    private void takeFractions(int row, int partitionStart) {
        if (given == null || (row > 0 && given.isSame(row, row - 1))) {
            return;
        }
        if (row > partitionStart) {
            throw AbstractAccumulator.optionVaries();
        }
        if (!given.isNull(row)) {
            requireNonNull(fractions).set(given.getValue(row));
        }
    }

    private void appendResult() {
        int size = candidates.size();
        if (size == 0) {
            result.appendNull();
        } else if (fractions != null) {
            fractions.finish(size, this::appendBetween, result);
        } else {
            long median = SortableWords.between(word((size - 1) / 2), word(size / 2), 0.5, type);
            long below = distance(median, (size - 1) / 2);
            long above = size % 2 == 1 ? below : distance(median, size / 2);
            SortableWords.append(SortableWords.between(below, above, 0.5, resultType), result);
        }
    }

    private void appendBetween(int below, int above, double share, Vector into) {
        int row = index.select(candidates, below);
        Fractions.interpolate(values, row, above == below ? row : index.select(candidates, above), share, type, into);
    }

    /** Returns the n-th lowest distance from the median, from 0. The n + 1 nearest values are neighbours, so it finds their first. */
    private long distance(long median, int n) {
        int low = 0;
        int high = candidates.size() - n - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            long first = word(middle);
            long next = word(middle + n + 1);
            if (first < median
                    && (next <= median
                            || SortableWords.distance(first, median, type)
                                    > SortableWords.distance(next, median, type))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return Math.max(
                SortableWords.distance(word(low), median, type), SortableWords.distance(word(low + n), median, type));
    }

    private long word(int place) {
        return SortableWords.of(values, index.select(candidates, place));
    }
}
