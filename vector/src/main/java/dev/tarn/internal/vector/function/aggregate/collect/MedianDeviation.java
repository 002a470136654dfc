package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.time.Ticks;

/** {@code mad}: the median of the distances from the median. */
public final class MedianDeviation extends FlatAccumulator {
    private final Type type;
    private final Type distanceType;
    private final GroupBytes words;
    private final RadixSelect selection;

    public MedianDeviation(Signature signature, Arena arena) {
        super(GroupBytes.WORDS, arena);
        this.type = signature.parameters().get(0);
        this.distanceType = signature.result();
        this.words = new GroupBytes(state, arena);
        this.selection = new RadixSelect(arena);
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Column values = arguments.column(0);
        for (int row = 0; row < arguments.rows(); row++) {
            words.appendLong(groups[row], SortableWords.of(values.values(), values.id(row)));
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        words.appendAll(into, ((MedianDeviation) other).words, from);
    }

    @Override
    public boolean keepsValues() {
        return true;
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        int count = Math.toIntExact(words.length(group) / Long.BYTES);
        if (count == 0) {
            into.appendNull();
            return;
        }
        Buffer input = selection.input();
        words.copy(group, input);
        long median = median(count, type);
        words.copy(group, input);
        for (int i = 0; i < count; i++) {
            input.setLong(i, SortableWords.distance(input.getLong(i), median, type));
        }
        SortableWords.append(median(count, distanceType), into);
        // A TIME counts nanoseconds, and an interval microseconds.
        if (type == Type.Scalar.TIME) {
            LongVector intervals = (LongVector) into;
            int last = intervals.size() - 1;
            intervals.set(last, (intervals.get(last) + Ticks.NANOS_PER_MICRO / 2) / Ticks.NANOS_PER_MICRO);
        }
    }

    private long median(int count, Type of) {
        int[] middle = {(count - 1) / 2, count / 2};
        selection.select(count, middle);
        return SortableWords.between(selection.wordOf(middle[0]), selection.wordOf(middle[1]), 0.5, of);
    }
}
