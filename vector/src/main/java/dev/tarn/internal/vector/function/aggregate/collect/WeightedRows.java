package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.FixedWidthVector;
import dev.tarn.internal.vector.data.batch.Hashes;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Positions;
import java.util.List;

/** Keeps the values of the first argument, each with a weight that says how many rows it stands for. A value may be there twice. */
abstract class WeightedRows extends RowCollector {
    /*
     * A row that repeats a recent row of its group only adds to the weight of that. Recent rows are found in a two-way cache, by a
     * word that stands for the value: the value itself, or else its id in the batch's vector. The cache grows with the rows that are
     * kept, up to a size that the CPU's holds. So few different values take little time and memory, and many take no hash table.
     */

    private static final int FEWEST_SET_BITS = 11;
    private static final int MOST_SET_BITS = 15;
    /** A set has two entries. Each is a value's word, and then a group and a row. */
    private static final int SET_WORDS = 4;

    private final Buffer recent;
    private final Positions newRows = new Positions();
    private final Positions newGroups = new Positions();
    private final Positions keptRows = new Positions();
    private final LongVector zero;
    private long stamp;
    private int setBits;

    WeightedRows(Type type, Arena arena) {
        super(List.of(type, Type.Scalar.BIGINT), arena);
        this.recent = arena.newBuffer();
        this.zero = new LongVector(arena);
        zero.append(0);
    }

    final LongVector weights() {
        return (LongVector) rows.vector(1);
    }

    /** Empties the cache, as is due when rows have moved. */
    final void forgetRecent() {
        setBits = 0;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Vector values = arguments.column(0).values();
        int[] ids = arguments.column(0).ids();
        Buffer words =
                values instanceof FixedWidthVector fixed && !(values instanceof Int128Vector) ? fixed.data() : null;
        boolean lasting = words != null || (values.stamp() != 0 && values.stamp() == stamp);
        int bits = lasting && rows.size() > 1 << FEWEST_SET_BITS ? MOST_SET_BITS : FEWEST_SET_BITS;
        if (!lasting || bits != setBits) {
            long bytes = ((long) SET_WORDS * Long.BYTES) << bits;
            recent.ensure(bytes);
            recent.fill(0, bytes, (byte) -1);
            setBits = bits;
            stamp = values.stamp();
        }
        int[] fresh = newRows.ensure(arguments.rows());
        int[] kept = keptRows.ensure(arguments.rows());
        int first = rows.size();
        int count = 0;
        for (int row = 0; row < arguments.rows(); row++) {
            int found = recall(words == null ? ids[row] : words.getLong(ids[row]), groups[row], first + count);
            kept[row] = found;
            // Without a branch, each row would have to wait for the one before it.
            if (found == first + count) {
                fresh[count++] = row;
            }
        }
        super.addPresent(
                arguments.project(List.of(0)).select(fresh, count).beside(List.of(Column.constant(zero))),
                Positions.gather(groups, fresh, count, newGroups.ensure(count)));
        weigh(kept, arguments.rows());
    }

    /** Returns the recent row of a group that has a value, or else notes and returns {@code next}. */
    private int recall(long value, int group, int next) {
        int slot = SET_WORDS * (int) (Hashes.of(value + ((long) group << Integer.SIZE)) >>> (Long.SIZE - setBits));
        long newerValue = recent.getLong(slot);
        long newer = recent.getLong(slot + 1);
        long older = recent.getLong(slot + 3);
        if (newerValue == value && newer >> Integer.SIZE == group) {
            return (int) newer;
        }
        if (recent.getLong(slot + 2) == value && older >> Integer.SIZE == group) {
            return (int) older;
        }
        recent.setLong(slot + 2, newerValue);
        recent.setLong(slot + 3, newer);
        recent.setLong(slot, value);
        recent.setLong(slot + 1, (long) group << Integer.SIZE | next);
        return next;
    }

    private void weigh(int[] kept, int count) {
        LongVector weights = weights();
        for (int row = 0; row < count; row++) {
            weights.set(kept[row], weights.get(kept[row]) + 1);
        }
    }
}
