package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.Signature;

/** {@code array_agg}. */
public final class ArrayAggregate extends RowCollector {
    public ArrayAggregate(Signature signature, Arena arena) {
        super(signature.parameters(), arena);
    }

    @Override
    protected boolean mayDropRows(Batch arguments) {
        return false;
    }

    @Override
    public void finish(int first, int count, Vector into) {
        ListVector arrays = (ListVector) into;
        RowQueue elements = new RowQueue(
                rows.vectors(), (batch, groups) -> arrays.elements().append(batch.column(0), batch.rows()));
        int end = arrays.elements().size();
        for (int group = first; group < first + count; group++) {
            GroupRows members = load(group);
            elements.add(members, group);
            end = Math.addExact(end, members.count());
            arrays.endListAt(end);
            if (members.count() == 0) {
                arrays.setNull(arrays.size() - 1);
            }
        }
        elements.flush();
    }
}
