package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.operator.sort.RowOrder;
import dev.tarn.internal.vector.plan.AggregateCall;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * An aggregate with an ORDER BY. It keeps the arguments and sort keys of every row, each group as a chain, and shows
 * them to the function in order once the group is finished.
 */
public final class OrderedAggregate extends FlatAccumulator {
    private static final int COUNT = 0;
    private static final int LAST = 1;
    private static final int WORDS = 2;

    private final AggregateCall call;
    private final Function<Arena, Accumulator> function;
    private final RowStore rows;
    private final Buffer previous;
    private final GroupRows chain;
    private final Arena arena;

    /** @param operandTypes those of {@link AggregateCall#operands} */
    public OrderedAggregate(AggregateCall call, List<Type> operandTypes, Function<Arena, Accumulator> function, Arena arena) {
        super(WORDS, arena);
        this.call = call;
        this.function = function;
        this.rows = new RowStore(operandTypes, arena);
        this.previous = arena.newBuffer();
        this.chain = new GroupRows(arena);
        this.arena = arena;
    }

    @Override
    protected boolean mayDropRows(Batch operands) {
        return false;
    }

    @Override
    protected void addPresent(Batch operands, int[] groups) {
        int start = rows.size();
        rows.append(operands);
        for (int row = 0; row < operands.rows(); row++) {
            link(groups[row], start + row);
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        OrderedAggregate source = (OrderedAggregate) other;
        GroupRows theirs = load(source, from);
        for (int place = 0; place < theirs.count(); place++) {
            rows.append(source.rows, theirs.get(place));
            link(into, rows.size() - 1);
        }
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        GroupRows sorted = load(this, group);
        sorted.sort(this::compare);
        List<Vector> arguments = rows.vectors().subList(0, call.arguments().size());
        try (Arena scratch = arena.newChild()) {
            Accumulator accumulator = function.apply(scratch);
            accumulator.ensureGroups(1);
            for (int first = 0; first < sorted.count(); first += Batch.MAX_ROWS) {
                int[] batch = IntStream.range(first, Math.min(sorted.count(), first + Batch.MAX_ROWS))
                        .map(sorted::get)
                        .toArray();
                accumulator.addAll(Batch.select(arguments, batch, batch.length));
            }
            accumulator.finish(0, 1, into);
        }
    }

    private int compare(int a, int b) {
        int order = 0;
        for (int key = 0; key < call.order().size() && order == 0; key++) {
            Vector values = rows.vector(call.arguments().size() + key);
            order = RowOrder.compare(call.order().get(key), values, a, values, b);
        }
        return order != 0 ? order : Integer.compare(a, b);
    }

    private void link(int group, int row) {
        previous.ensure((row + 1L) * Integer.BYTES);
        previous.setInt(row, (int) state.getLong(group * WORDS + LAST));
        state.setLong(group * WORDS + LAST, row);
        state.setLong(group * WORDS + COUNT, state.getLong(group * WORDS + COUNT) + 1);
    }

    private GroupRows load(OrderedAggregate source, int group) {
        return chain.load(
                (int) stateOf(source).getLong(group * WORDS + LAST),
                (int) stateOf(source).getLong(group * WORDS + COUNT),
                source.previous);
    }
}
