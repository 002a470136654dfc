package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;

/** The exact percentiles of values that do not fit a word. */
public final class RowPercentiles extends RowCollector {
    private final Type type;
    private final Fractions fractions;

    public RowPercentiles(Signature signature, Fractions.Rule rule, Arena arena) {
        super(signature.parameters().subList(0, 1), arena);
        this.type = signature.parameters().get(0);
        this.fractions = new Fractions(signature, rule, state, numbers, arena);
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        fractions.add(arguments, groups);
        super.addPresent(arguments, groups);
    }

    @Override
    public void merge(Accumulator other, int[] from, int[] into, int count) {
        for (int i = 0; i < count; i++) {
            fractions.merge(((RowPercentiles) other).fractions, from[i], into[i]);
        }
        super.merge(other, from, into, count);
    }

    @Override
    public void finish(int first, int count, Vector into) {
        Vector values = rows.vector(0);
        for (int group = first; group < first + count; group++) {
            GroupRows members = load(group);
            if (members.count() == 0) {
                into.appendNull();
                continue;
            }
            members.select(fractions.ranksOf(group, members.count()), (a, b) -> values.compare(a, values, b));
            fractions.finish(
                    members.count(),
                    (below, above, share, out) ->
                            Fractions.interpolate(values, members.get(below), members.get(above), share, type, out),
                    into);
        }
    }
}
