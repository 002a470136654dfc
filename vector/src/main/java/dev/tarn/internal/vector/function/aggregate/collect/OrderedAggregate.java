package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import java.util.function.Function;

/** An aggregate with an ORDER BY. It keeps the operands of every row, and shows the function each group's in order at the end. */
public final class OrderedAggregate extends RowCollector {
    /** The function's own state is made for about so many rows at a time. */
    private static final int ROWS_AT_ONCE = 1 << 16;

    /** A group's state may be an object on the heap, which is small. */
    private static final int GROUPS_AT_ONCE = 256;

    private final List<SortKey> order;
    private final Function<Arena, Accumulator> function;

    /** @param order of the last operands, which follow the function's arguments */
    public OrderedAggregate(
            List<Type> operandTypes, List<SortKey> order, Function<Arena, Accumulator> function, Arena arena) {
        super(operandTypes, arena);
        this.order = order;
        this.function = function;
    }

    @Override
    protected boolean mayDropRows(Batch operands) {
        return false;
    }

    @Override
    public void finish(int first, int count, Vector into) {
        int done = 0;
        while (done < count) {
            done += finishSome(first + done, Math.min(GROUPS_AT_ONCE, count - done), into);
        }
    }

    /** Returns how many groups it finished. */
    private int finishSome(int first, int most, Vector into) {

        try (Arena scratch = arena.newChild()) {
            Accumulator accumulator = function.apply(scratch);
            accumulator.ensureGroups(most);
            RowQueue queue = new RowQueue(rows.vectors().subList(0, order.get(0).column()), accumulator::add);
            int count = 0;
            for (long shown = 0; count < most && shown < ROWS_AT_ONCE; count++) {
                GroupRows members = load(first + count);
                members.sort(rows, order);
                queue.add(members, count);
                shown += members.count();
            }
            queue.flush();
            accumulator.finish(0, count, into);
            return count;
        }
    }
}
