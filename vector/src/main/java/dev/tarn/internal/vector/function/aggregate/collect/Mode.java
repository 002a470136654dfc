package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.function.Signature;

/** {@code mode}. Of values that are equally frequent, it takes the one that came first. */
public final class Mode extends WeightedRows {
    /* A group's weights are added up by value, in a table with linear probing that holds the place of each value's first row, plus one. */

    private static final int FIRST_SLOTS = 1 << 12;

    private final Buffer hashes;
    private final Buffer table;
    private final Buffer totals;

    public Mode(Signature signature, Arena arena) {
        super(signature.parameters().get(0), arena);
        this.hashes = arena.newBuffer();
        this.table = arena.newBuffer();
        this.totals = arena.newBuffer();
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
        LongVector weights = weights();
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
