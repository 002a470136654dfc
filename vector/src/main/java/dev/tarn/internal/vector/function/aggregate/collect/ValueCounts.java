package dev.tarn.internal.vector.function.aggregate.collect;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts how often each value comes, in memory that follows the number of different ones. */
abstract class ValueCounts extends WeightedRows {
    private static final List<SortKey> BY_VALUE = List.of(new SortKey(0, false, false));

    /** The second argument, if there is one. */
    private final @Nullable GroupOptions options;

    ValueCounts(Type counted, Signature signature, Arena arena) {
        super(counted, arena);
        List<Type> types = signature.parameters();
        this.options = types.size() > 1 ? new GroupOptions(types.get(1), state, numbers, arena) : null;
    }

    /** Appends the result of a group that has these different values, in rising order, with their counts as weights. */
    abstract void finishGroup(GroupRows values, int group, Vector into);

    /** Returns what to count for some rows. */
    Column counted(Batch arguments) {
        return arguments.column(0);
    }

    /** May drop some of a group's different values, to bound its memory. */
    void prune(GroupRows values, int group) {}

    final Object option(int group) {
        GroupOptions given = requireNonNull(options);
        return requireNonNull(given.values().getValue(given.indexOf(group)));
    }

    @Override
    protected final void addPresent(Batch arguments, int[] groups) {
        if (options != null) {
            options.add(arguments.column(1), arguments.rows(), groups);
        }
        super.addPresent(new Batch(List.of(counted(arguments)), arguments.rows()), groups);
        if (isDueForThinning()) {
            compact();
        }
    }

    @Override
    public final void merge(Accumulator other, int[] from, int[] into, int count) {
        for (int i = 0; options != null && i < count; i++) {
            options.merge(requireNonNull(((ValueCounts) other).options), from[i], into[i]);
        }
        super.merge(other, from, into, count);
        if (isDueForThinning()) {
            compact();
        }
    }

    @Override
    public final void compact() {
        thin((members, group) -> prune(unite(members), group));
        forgetRecent();
    }

    @Override
    public final void finish(int first, int count, Vector into) {
        for (int group = first; group < first + count; group++) {
            finishGroup(unite(load(group)), group, into);
        }
    }

    /** Leaves one row for each value, and moves the weights of the others to it. */
    private GroupRows unite(GroupRows members) {
        members.sort(rows, BY_VALUE);
        Vector values = rows.vector(0);
        LongVector weights = weights();
        int different = 0;
        for (int place = 0; place < members.count(); place++) {
            int row = members.get(place);
            int last = members.get(Math.max(0, different - 1));
            if (different > 0 && values.compare(last, values, row) == 0) {
                weights.set(last, weights.get(last) + weights.get(row));
                weights.set(row, 0);
            } else {
                members.set(different++, row);
            }
        }
        members.truncate(different);
        return members;
    }
}
