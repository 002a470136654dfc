package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Positions;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.operator.sort.RowOrder;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;

/** The first argument in the n rows with the lowest or highest key. The last two arguments are the key, which may be the first, and n. */
public final class TopRows extends RowCollector {
    /*
     * Rows are collected, and each group's are cut down to n from time to time. The last of those is the group's bar, which most
     * later rows miss by their key's prefix alone.
     */

    private static final int MOST_ROWS = 999_999;

    private final SortKey key;
    private final boolean keepsNulls;
    private final GroupOptions counts;
    private final LongVector bars;
    private final Positions passing = new Positions();
    private final Positions passingGroups = new Positions();

    public TopRows(Signature signature, boolean highest, Arena arena) {
        this(signature, highest, false, arena);
    }

    /** @param keepsNulls whether rows with a NULL count too, those with a NULL key last */
    public TopRows(Signature signature, boolean highest, boolean keepsNulls, Arena arena) {
        super(signature.parameters().subList(0, signature.parameters().size() - 1), arena);
        this.key = new SortKey(signature.parameters().size() - 2, highest, false);
        this.counts = new GroupOptions(Type.Scalar.BIGINT, state, numbers, arena);
        this.bars = new LongVector(arena);
        this.keepsNulls = keepsNulls;
    }

    static int checkCount(long count) {
        if (count < 1 || count > MOST_ROWS) {
            throw new TarnException(
                    ErrorKind.OUT_OF_RANGE,
                    "The number of values to return must lie between 1 and " + MOST_ROWS + ", not at " + count);
        }
        return (int) count;
    }

    @Override
    protected boolean mayDropRows(Batch arguments) {
        Column wanted = arguments.column(key.column() + 1);
        for (int row = 0; keepsNulls && wanted.values().mayHaveNulls() && row < arguments.rows(); row++) {
            if (wanted.isNull(row)) {
                throw new TarnException(ErrorKind.INVALID_DATA, "The number of values to return cannot be NULL.");
            }
        }
        return !keepsNulls && super.mayDropRows(arguments);
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        counts.add(arguments.column(key.column() + 1), arguments.rows(), groups);
        Column keys = arguments.column(key.column());
        int[] kept = passing.ensure(arguments.rows());
        int count = 0;
        for (int row = 0; row < arguments.rows(); row++) {
            if (groups[row] >= bars.size()
                    || RowOrder.prefix(key, keys.values(), keys.id(row), 0) <= bars.get(groups[row])) {
                kept[count++] = row;
            }
        }
        super.addPresent(
                arguments.select(kept, count), Positions.gather(groups, kept, count, passingGroups.ensure(count)));
        if (isDueForThinning()) {
            compact();
        }
    }

    @Override
    public void merge(Accumulator other, int[] from, int[] into, int count) {
        for (int i = 0; i < count; i++) {
            counts.merge(((TopRows) other).counts, from[i], into[i]);
        }
        super.merge(other, from, into, count);
        if (isDueForThinning()) {
            compact();
        }
    }

    @Override
    public void compact() {
        while (bars.size() < groupCount()) {
            bars.append(Long.MAX_VALUE);
        }
        thin((members, group) -> {
            if (cut(members, group)) {
                int last = members.get(members.count() - 1);
                bars.set(group, RowOrder.prefix(key, rows.vector(key.column()), last, 0));
            }
        });
    }

    @Override
    public void finish(int first, int count, Vector into) {
        for (int group = first; group < first + count; group++) {
            GroupRows members = load(group);
            if (members.count() > 0) {
                cut(members, group);
            }
            appendArray(members, into);
        }
    }

    /** Leaves the best rows, in order, and returns whether they are as many as are wanted. */
    private boolean cut(GroupRows members, int group) {
        int wanted = checkCount(((LongVector) counts.values()).get(counts.indexOf(group)));
        members.sort(rows, List.of(key));
        members.truncate(wanted);
        return members.count() == wanted;
    }
}
