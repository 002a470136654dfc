package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;

/** {@code string_agg}. Each value is kept behind a separator, and the result leaves out the first of those. */
public final class StringAggregate extends FlatAccumulator {
    private final GroupBytes texts;
    private final GroupOptions separators;
    private final BytesVector comma;

    public StringAggregate(Arena arena) {
        super(GroupBytes.WORDS, arena);
        this.texts = new GroupBytes(state, arena);
        this.separators = new GroupOptions(Type.Scalar.VARCHAR, state, texts, arena);
        this.comma = new BytesVector(arena);
        comma.append(",");
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Column values = arguments.column(0);
        Column between = arguments.columns().size() > 1 ? arguments.column(1) : Column.constant(comma);
        separators.add(between, arguments.rows(), groups);
        for (int row = 0; row < arguments.rows(); row++) {
            append(groups[row], between.bytes(), between.id(row));
            append(groups[row], values.bytes(), values.id(row));
        }
    }

    private void append(int group, BytesVector from, int index) {
        texts.append(group, from.data(), from.start(index), from.length(index));
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        StringAggregate source = (StringAggregate) other;
        separators.merge(source.separators, from, into);
        texts.appendAll(into, source.texts, from);
    }

    @Override
    public boolean keepsValues() {
        return true;
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        if (!texts.isStarted(group)) {
            into.appendNull();
            return;
        }
        int skipped = ((BytesVector) separators.values()).length(separators.indexOf(group));
        BytesVector results = (BytesVector) into;
        long start = results.extend(ByteSizes.checkLength(texts.length(group) - skipped));
        texts.read(group, (bytes, at, length, before) -> {
            long cut = Math.max(0, skipped - before);
            if (cut < length) {
                results.data().write(start + before + cut - skipped, bytes, at + cut, length - cut);
            }
        });
    }
}
