package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.function.Signature;

/** {@code mode}. Of values that are equally frequent, it takes the one that came first. */
public final class Mode extends RowCollector {
    /*
     * A group's values are counted in a hash table with linear probing, which grows with the different ones. A slot is two ints:
     * the place of the first row that has the value, and a count, which is 0 in an empty slot.
     */
    private static final int FIRST_SLOTS = 1 << 12;
    private static final int MOST_SLOTS = 1 << 29;

    private final Buffer hashes;
    private final Buffer table;

    public Mode(Signature signature, Arena arena) {
        super(signature.parameters(), arena);
        this.hashes = arena.newBuffer();
        this.table = arena.newBuffer();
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
        int enough = (int) Math.min(MOST_SLOTS, members.count() * 3L / 2 + 1);
        int slots = Math.min(enough, FIRST_SLOTS);
        int place = count(members, slots, slots == enough ? slots : slots / 2);
        while (place < 0) {
            if (slots == enough) {
                throw new TarnException(ErrorKind.LIMIT_EXCEEDED, "A group has too many different values for mode.");
            }
            // What was counted before the table filled up is a small part of the next attempt.
            slots = (int) Math.min(enough, 16L * slots);
            place = count(members, slots, slots == enough ? slots - 1 : slots / 2);
        }
        return place;
    }

    /** Returns the place of the mode, or -1 on meeting more than {@code most} different values. */
    private int count(GroupRows members, int slots, int most) {
        table.ensure((long) slots * Long.BYTES);
        table.fill(0, (long) slots * Long.BYTES, (byte) 0);
        int different = 0;
        int bestPlace = 0;
        int bestCount = 0;
        for (int place = 0; place < members.count(); place++) {
            Cancellation.checkAt(place);
            int slot = find(members, place, slots);
            int count = table.getInt(2 * slot + 1) + 1;
            table.setInt(2 * slot + 1, count);
            if (count == 1) {
                table.setInt(2 * slot, place);
                if (++different > most) {
                    return -1;
                }
            }
            if (count > bestCount || (count == bestCount && table.getInt(2 * slot) < bestPlace)) {
                bestPlace = table.getInt(2 * slot);
                bestCount = count;
            }
        }
        return bestPlace;
    }

    /** Returns the slot of a row's value, or the empty one where it belongs. */
    private int find(GroupRows members, int place, int slots) {
        Vector values = rows.vector(0);
        int hash = hashes.getInt(place);
        int slot = (int) ((Integer.toUnsignedLong(hash) * slots) >>> Integer.SIZE);
        while (table.getInt(2 * slot + 1) != 0) {
            int other = table.getInt(2 * slot);
            if (hashes.getInt(other) == hash && values.compare(members.get(other), values, members.get(place)) == 0) {
                break;
            }
            slot = slot + 1 == slots ? 0 : slot + 1;
        }
        return slot;
    }

    private void hash(GroupRows members) {
        Vector values = rows.vector(0);
        hashes.ensure((long) members.count() * Integer.BYTES);
        for (int place = 0; place < members.count(); place++) {
            Cancellation.checkAt(place);
            hashes.setInt(place, (int) values.hash(members.get(place)));
        }
    }
}
