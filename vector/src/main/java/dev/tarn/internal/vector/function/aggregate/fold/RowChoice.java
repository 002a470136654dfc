package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Positions;
import dev.tarn.internal.vector.function.aggregate.state.AbstractAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.function.aggregate.state.Portable;
import dev.tarn.internal.vector.operator.sort.RowOrder;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps the row of each group that comes first in some order, and gives its first operand. For any type. */
public final class RowChoice extends AbstractAccumulator implements Portable {
    /*
     * Values vary in size, so a better row is appended and the group's HOLDER points at it, counting from 1. Rows that
     * lost are swept out whenever the store has doubled. While a batch is read, a negative HOLDER is the complement of one
     * of its rows, so only the batch's best row of each group is copied, even if every row beats the one before.
     *
     * PREFIX abridges the holder's first key, which settles most comparisons.
     */
    private static final int HOLDER = 0;
    private static final int PREFIX = 1;
    private static final int WORDS = 2;
    private static final long SMALLEST_SWEEP = 1 << 20;

    private final List<Type> types;
    private final SortKey[] order;
    private final boolean laterWins;
    private final Nulls nulls;
    private final Arena arena;
    private final Positions changed = new Positions();
    private RowStore kept;
    private long sweepAt = SMALLEST_SWEEP;

    /** Which rows with a NULL may be chosen. */
    public enum Nulls {
        NONE,
        /** Those whose last operand, the key, is not NULL. */
        WITH_KEY,
        ALL
    }

    private RowChoice(List<Type> types, List<SortKey> order, boolean laterWins, Nulls nulls, Arena arena) {
        super(WORDS, arena);
        this.types = types;
        this.order = order.toArray(SortKey[]::new);
        this.laterWins = laterWins;
        this.nulls = nulls;
        this.arena = arena;
        this.kept = new RowStore(types, arena);
    }

    /** Chooses the first row without a NULL. */
    public static RowChoice any(List<Type> types, Arena arena) {
        return new RowChoice(types, List.of(), false, Nulls.NONE, arena);
    }

    /** Chooses among the rows without a NULL by their last operand. */
    public static RowChoice extreme(boolean highest, List<Type> types, Arena arena) {
        return extreme(highest, Nulls.NONE, types, arena);
    }

    /** Chooses by the last operand, in whose order NULL comes last. */
    public static RowChoice extreme(boolean highest, Nulls nulls, List<Type> types, Arena arena) {
        return new RowChoice(types, List.of(new SortKey(types.size() - 1, highest, false)), false, nulls, arena);
    }

    /** Chooses the first or the last row in an order of the operands. Rows that tie are in the order they came. */
    public static RowChoice atEnd(boolean last, List<Type> types, List<SortKey> order, Arena arena) {
        List<SortKey> bestFirst = order.stream()
                .map(key -> new SortKey(key.column(), key.descending() != last, key.nullsFirst() != last))
                .toList();
        return new RowChoice(types, bestFirst, last, Nulls.ALL, arena);
    }

    @Override
    protected boolean mayDropRows(Batch operands) {
        return nulls == Nulls.NONE && super.mayDropRows(operands);
    }

    @Override
    protected void addAllPresent(Batch operands) {
        boolean oneEndDecides = order.length == 0 && !operands.isEmpty();
        super.addAllPresent(oneEndDecides ? operands.slice(laterWins ? operands.rows() - 1 : 0, 1) : operands);
    }

    @Override
    protected void addPresent(Batch operands, int[] groups) {
        int[] winners = changed.ensure(operands.rows());
        int count =
                order.length == 0 ? chooseByPlace(groups, operands.rows(), winners) : choose(operands, groups, winners);
        for (int i = 0; i < count; i++) {
            int group = winners[i];
            winners[i] = ~holder(group);
            state.setLong(group * WORDS + HOLDER, kept.size() + i + 1L);
        }
        kept.append(operands.select(winners, count));
        if (kept.byteSize() > sweepAt) {
            sweep();
        }
    }

    private int chooseByPlace(int[] groups, int rows, int[] winners) {
        int count = 0;
        for (int row = 0; row < rows; row++) {
            if (laterWins || holder(groups[row]) == 0) {
                count = hold(groups[row], row, winners, count);
            }
        }
        return count;
    }

    /** Writes the groups that a row of the batch now holds, and returns how many. */
    private int choose(Batch operands, int[] groups, int[] winners) {
        SortKey key = order[0];
        Vector values = operands.column(key.column()).values();
        int[] ids = operands.column(key.column()).ids();
        int count = 0;
        for (int row = 0; row < operands.rows(); row++) {
            int group = groups[row];
            long prefix = RowOrder.prefix(key, values, ids[row], 0);
            long best = state.getLong(group * WORDS + PREFIX);
            if (holder(group) == 0 || prefix < best || (prefix == best && beats(operands, row, holder(group)))) {
                state.setLong(group * WORDS + PREFIX, prefix);
                count = hold(group, row, winners, count);
            }
        }
        return count;
    }

    private int hold(int group, int row, int[] winners, int count) {
        int isNew = ~holder(group) >>> 31;
        state.setLong(group * WORDS + HOLDER, ~row);
        winners[count] = group;
        return count + isNew;
    }

    private boolean beats(Batch operands, int row, int holder) {
        for (SortKey key : order) {
            Column column = operands.column(key.column());
            Vector held = holder < 0 ? column.values() : kept.vector(key.column());
            int place = holder < 0 ? column.id(~holder) : holder - 1;
            int comparison = RowOrder.compare(key, column.values(), column.id(row), held, place);
            if (comparison != 0) {
                return comparison < 0;
            }
        }
        return laterWins;
    }

    @Override
    public void merge(Accumulator other, int[] from, int[] into, int count) {
        RowChoice source = (RowChoice) other;
        int[] rows = new int[count];
        int[] groups = new int[count];
        int held = 0;
        for (int i = 0; i < count; i++) {
            rows[held] = source.holder(from[i]) - 1;
            groups[held] = into[i];
            held += rows[held] < 0 ? 0 : 1;
        }
        addPresent(source.kept.select(rows, held), groups);
    }

    @Override
    public void finish(int first, int count, Vector into) {
        for (int group = first; group < first + count; group++) {
            if (holder(group) == 0
                    || (nulls == Nulls.WITH_KEY && kept.vector(types.size() - 1).isNull(holder(group) - 1))) {
                into.appendNull();
            } else {
                into.append(kept.vector(0), holder(group) - 1);
            }
        }
    }

    @Override
    public Type stateType() {
        return Type.RowOf.positional(types);
    }

    @Override
    public @Nullable Object save(int group) {
        return holder(group) == 0
                ? null
                : kept.vectors().stream()
                        .<@Nullable Object>map(operand -> operand.getValue(holder(group) - 1))
                        .toList();
    }

    /** It leaves the prefix unset, so the group can only be merged into another. */
    @Override
    public void load(int group, Object saved) {
        List<?> operands = (List<?>) saved;
        try (RowStore row = new RowStore(types, arena)) {
            row.refill(
                    1,
                    vectors -> IntStream.range(0, vectors.size())
                            .forEach(i -> vectors.get(i).appendValue(operands.get(i))));
            kept.append(row, 0);
        }
        state.setLong(group * WORDS + HOLDER, kept.size());
    }

    private int holder(int group) {
        return (int) state.getLong(group * WORDS + HOLDER);
    }

    private void sweep() {
        RowStore old = kept;
        kept = new RowStore(types, arena);
        int[] rows = new int[Batch.MAX_ROWS];
        int count = 0;
        for (int group = 0; group < groupCount(); group++) {
            if (holder(group) != 0) {
                rows[count++] = holder(group) - 1;
                state.setLong(group * WORDS + HOLDER, (long) kept.size() + count);
            }
            if (count == rows.length || group == groupCount() - 1) {
                Cancellation.check();
                kept.append(old.select(rows, count));
                count = 0;
            }
        }
        old.close();
        sweepAt = Math.max(SMALLEST_SWEEP, 2 * kept.byteSize());
    }
}
