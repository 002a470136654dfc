package dev.tarn.internal.vector.function.aggregate.event;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.events.StepMarks;

/** Which conditions a group has met, as the bits of a word. Conditions that come as an array need a second word for its length. */
final class RetentionAggregate extends FlatAccumulator {
    private final int words;
    private final int conditions;
    private final StepMarks marks = new StepMarks();

    RetentionAggregate(Signature signature, Arena arena) {
        super(wordsFor(signature), arena);
        this.words = wordsFor(signature);
        this.conditions = signature.parameters().size();
    }

    private static int wordsFor(Signature signature) {
        return signature.parameters().get(0).isNested() ? 2 : 1;
    }

    @Override
    protected boolean mayDropRows(Batch arguments) {
        return false;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        long[] met = marks.of(arguments.columns(), arguments.rows());
        for (int row = 0; row < arguments.rows(); row++) {
            state.setLong(groups[row] * words, state.getLong(groups[row] * words) | met[row]);
        }
        if (arguments.column(0).values() instanceof ListVector arrays) {
            for (int row = 0; row < arguments.rows(); row++) {
                widen(groups[row], StepMarks.length(arrays, arguments.column(0).id(row)));
            }
        }
    }

    private void widen(int group, long length) {
        state.setLong(group * words + 1, Math.max(state.getLong(group * words + 1), length));
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        state.setLong(into * words, state.getLong(into * words) | stateOf(other).getLong(from * words));
        if (words > 1) {
            widen(into, stateOf(other).getLong(from * words + 1));
        }
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        ListVector results = (ListVector) into;
        long met = state.getLong(group * words);
        long length = words > 1 ? state.getLong(group * words + 1) : conditions;
        for (int condition = 0; condition < length; condition++) {
            ((LongVector) results.elements()).append(met & (met >>> condition) & 1);
        }
        results.endList();
    }
}
