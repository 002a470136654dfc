package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.aggregate.state.AbstractAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Keeps every row. Those of all groups share one store, and each group has the numbers of its own, in the order they came. */
abstract class RowCollector extends AbstractAccumulator {
    private static final int FEWEST_THINNED = 1 << 16;

    final Arena arena;
    RowStore rows;
    GroupBytes numbers;
    private final List<Type> types;
    private final GroupRows loaded;
    private long thinAt = FEWEST_THINNED;

    RowCollector(List<Type> types, Arena arena) {
        super(GroupBytes.WORDS, arena);
        this.arena = arena;
        this.types = types;
        this.rows = new RowStore(types, arena);
        this.numbers = new GroupBytes(state, arena);
        this.loaded = new GroupRows(arena);
    }

    /** Keeps the first columns of a batch, as many as there are types. */
    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        keep(arguments, groups);
    }

    private void keep(Batch more, int[] groups) {
        int start = rows.size();
        rows.append(more);
        for (int row = 0; row < more.rows(); row++) {
            numbers.appendInt(groups[row], start + row);
        }
    }

    @Override
    public void merge(Accumulator other, int[] from, int[] into, int count) {
        RowCollector source = (RowCollector) other;
        RowQueue merging = new RowQueue(source.rows.vectors(), this::keep);
        for (int i = 0; i < count; i++) {
            merging.add(loaded.load(source.numbers, from[i]), into[i]);
        }
        merging.flush();
    }

    @Override
    public final boolean keepsValues() {
        return true;
    }

    /** Returns a group's rows, valid until the next call. */
    final GroupRows load(int group) {
        return loaded.load(numbers, group);
    }

    /** Returns whether the rows have doubled since they were thinned. */
    final boolean isDueForThinning() {
        return rows.size() > thinAt;
    }

    /** Frees all rows but those that {@code thinner} leaves of each group, which must be at least one. They get new numbers. */
    final void thin(ObjIntConsumer<GroupRows> thinner) {
        RowStore kept = new RowStore(types, arena);
        GroupBytes keptNumbers = new GroupBytes(state, arena);
        RowQueue copying = new RowQueue(rows.vectors(), (batch, groups) -> kept.append(batch));
        int next = 0;
        for (int group = 0; group < groupCount(); group++) {
            GroupRows members = load(group);
            if (members.count() > 0) {
                thinner.accept(members, group);
                copying.add(members, group);
                numbers.forget(group);
                for (int i = 0; i < members.count(); i++) {
                    keptNumbers.appendInt(group, next++);
                }
            }
        }
        copying.flush();
        rows.close();
        numbers.close();
        rows = kept;
        numbers = keptNumbers;
        thinAt = FEWEST_THINNED + 2L * Math.max(next, groupCount());
    }

    /** Appends the array of the first column of some rows, or NULL if there is none. */
    final void appendArray(GroupRows members, Vector into) {
        ListVector arrays = (ListVector) into;
        if (members.count() == 0) {
            arrays.appendNull();
            return;
        }
        for (int place = 0; place < members.count(); place++) {
            arrays.elements().append(rows.vector(0), members.get(place));
        }
        arrays.endList();
    }
}
