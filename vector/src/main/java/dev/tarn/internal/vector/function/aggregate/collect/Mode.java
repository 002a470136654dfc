package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.FixedWidthVector;
import dev.tarn.internal.vector.data.batch.Hashes;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.OutOfLine;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Positions;
import dev.tarn.internal.vector.function.Signature;
import java.util.List;

/** {@code mode}. Of values that are equally frequent, it takes the one that came first. */
public final class Mode extends RowCollector {
    /*
     * A row is kept with a weight, and one that repeats a recent row of its group only adds to that. Recent rows are found in a
     * two-way cache, by a word that stands for the value: the value itself, or else its id in the batch's vector. The cache grows with
     * the rows that are kept, up to a size that the CPU's holds. So few different values take little time and memory, and many take no
     * hash table until their group is finished.
     *
     * Then the weights are added up by value, in a table with linear probing that holds the place of each value's first row, plus one.
     */
    private static final int FEWEST_SET_BITS = 11;
    private static final int MOST_SET_BITS = 15;

    /** A set has two entries. Each is a value's word, and then a group and a row. */
    private static final int SET_WORDS = 4;

    private static final int FIRST_SLOTS = 1 << 12;

    private final Buffer recent;
    private final Positions newRows = new Positions();
    private final Positions newGroups = new Positions();
    private final Positions keptRows = new Positions();
    private final LongVector zero;
    private final Buffer hashes;
    private final Buffer table;
    private final Buffer totals;
    private long stamp;
    private int setBits;

    public Mode(Signature signature, Arena arena) {
        super(List.of(signature.parameters().get(0), Type.Scalar.BIGINT), arena);
        this.recent = arena.newBuffer();
        this.zero = new LongVector(arena);
        this.hashes = arena.newBuffer();
        this.table = arena.newBuffer();
        this.totals = arena.newBuffer();
        zero.append(0);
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
                arguments.select(fresh, count).beside(List.of(Column.constant(zero))),
                Positions.gather(groups, fresh, count, newGroups.ensure(count)));
        OutOfLine.run(() -> weigh(kept, arguments.rows()));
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
        LongVector weights = (LongVector) rows.vector(1);
        for (int row = 0; row < count; row++) {
            weights.set(kept[row], weights.get(kept[row]) + 1);
        }
    }

    @Override
    public void finish(int first, int count, Vector into) {
        for (int group = first; group < first + count; group++) {
            GroupRows members = load(group);
            if (members.count() == 0) {
                into.appendNull();
            } else {
                into.append(rows.vector(0), members.get(placeOfMode(members)));
            }
        }
    }

    private int placeOfMode(GroupRows members) {
        hash(members);
        totals.ensure((long) members.count() * Long.BYTES);
        int enough = (int) Math.min(Integer.MAX_VALUE, members.count() * 3L / 2 + 1);
        int place = -1;
        // A small table stays in the CPU's cache. What was counted before it filled up is a small part of the next
        // attempt.
        for (long slots = FIRST_SLOTS; place < 0; slots *= 16) {
            place = slots < enough ? count(members, (int) slots, (int) slots / 2) : count(members, enough, enough);
        }
        return place;
    }

    private void hash(GroupRows members) {
        Vector values = rows.vector(0);
        hashes.ensure((long) members.count() * Integer.BYTES);
        for (int place = 0; place < members.count(); place++) {
            Cancellation.checkAt(place);
            hashes.setInt(place, (int) values.hash(members.get(place)));
        }
    }

    /** Returns the place of the mode, or -1 on meeting more than {@code most} different values. */
    private int count(GroupRows members, int slots, int most) {
        table.ensure((long) slots * Integer.BYTES);
        table.fill(0, (long) slots * Integer.BYTES, (byte) 0);
        LongVector weights = (LongVector) rows.vector(1);
        int different = 0;
        int bestPlace = 0;
        long bestTotal = 0;
        for (int place = 0; place < members.count(); place++) {
            Cancellation.checkAt(place);
            int first = firstPlace(members, place, slots);
            if (first == place && ++different > most) {
                return -1;
            }
            long total = (first == place ? 0 : totals.getLong(first)) + weights.get(members.get(place));
            totals.setLong(first, total);
            if (total > bestTotal || (total == bestTotal && first < bestPlace)) {
                bestPlace = first;
                bestTotal = total;
            }
        }
        return bestPlace;
    }

    /** Returns the first place that has the value at a place, which it enters in the table if that is the same. */
    private int firstPlace(GroupRows members, int place, int slots) {
        Vector values = rows.vector(0);
        int hash = hashes.getInt(place);
        int slot = (int) ((Integer.toUnsignedLong(hash) * slots) >>> Integer.SIZE);
        for (int other = table.getInt(slot) - 1; other >= 0; other = table.getInt(slot) - 1) {
            if (hashes.getInt(other) == hash && values.compare(members.get(other), values, members.get(place)) == 0) {
                return other;
            }
            slot = slot + 1 == slots ? 0 : slot + 1;
        }
        table.setInt(slot, place + 1);
        return place;
    }
}
