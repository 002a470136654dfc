package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;

/** The exact percentiles of values that fit a word. */
public final class WordPercentiles extends FlatAccumulator {
    private final Type type;
    private final GroupBytes words;
    private final Fractions fractions;
    private final RadixSelect selection;
    private final Fractions.Reader reader = this::append;

    public WordPercentiles(Signature signature, Fractions.Rule rule, Arena arena) {
        super(GroupBytes.WORDS, arena);
        this.type = signature.parameters().get(0);
        this.words = new GroupBytes(state, arena);
        this.fractions = new Fractions(signature, rule, state, words, arena);
        this.selection = new RadixSelect(arena);
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        fractions.add(arguments, groups);
        int rows = arguments.rows();
        int[] ids = arguments.column(0).ids();
        if (arguments.column(0).values() instanceof DoubleVector values) {
            for (int row = 0; row < rows; row++) {
                words.appendLong(groups[row], SortableWords.of(values.get(ids[row])));
            }
        } else {
            LongVector values = arguments.column(0).longs();
            for (int row = 0; row < rows; row++) {
                words.appendLong(groups[row], values.get(ids[row]));
            }
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        WordPercentiles source = (WordPercentiles) other;
        fractions.merge(source.fractions, from, into);
        words.appendAll(into, source.words, from);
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
        words.copy(group, selection.input());
        selection.select(count, fractions.ranksOf(group, count));
        fractions.finish(count, reader, into);
    }

    private void append(int below, int above, double share, Vector into) {
        SortableWords.append(
                SortableWords.between(selection.wordOf(below), selection.wordOf(above), share, type), into);
    }
}
