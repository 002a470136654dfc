package dev.tarn.internal.vector.operator.group;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Hashes;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.operator.spill.Spill;
import org.jspecify.annotations.Nullable;

/** One task's groups, and where each of them goes next. */
final class Partial {
    /** In place of a partition: no other task has this key, so the group is complete. */
    static final int ALONE = -1;

    private final GroupTable table;
    private final Buffer labels;

    /** By group, an int: at first half of its hash, and later its number in its partition's merged table. */
    private final Buffer notes;

    private int hashed;
    private int labelled;

    Partial(GroupTable table, Arena arena) {
        this.table = table;
        this.labels = arena.newBuffer();
        this.notes = arena.newBuffer();
        notes.ensure((long) table.size() * Integer.BYTES);
    }

    GroupTable table() {
        return table;
    }

    /** Hashes a batch of groups and shows them to the census. Returns true when none is left. */
    boolean hashStep(@Nullable KeyCensus census) {
        int count = Math.min(Batch.MAX_ROWS, table.size() - hashed);
        long[] hashes = new long[count];
        Hashes.ofRows(table.keysOf(Column.range(hashed, count), count), hashes);
        if (census != null) {
            census.add(hashes);
        }
        for (long hash : hashes) {
            notes.setInt(hashed++, (int) hash);
        }
        return hashed == table.size();
    }

    /** Labels a batch of groups by their hashes. Returns true when none is left. */
    boolean labelStep(Spill spill, int partitions, @Nullable KeyCensus census) {
        labels.ensure(table.size());
        int end = Math.min(table.size(), labelled + Batch.MAX_ROWS);
        for (int group = labelled; group < end; group++) {
            int hash = notes.getInt(group);
            // ALONE has every bit set. A branch on the census would make its cache misses wait for each other.
            int alone = census == null ? 0 : census.seenAgain(hash) - 1;
            labels.putByteAt(group, (byte) (alone | (spill.partitionOf(hash) & (partitions - 1))));
        }
        labelled = end;
        return labelled == table.size();
    }

    /** Groups that were never labelled all go to one partition. */
    int partitionOf(int group) {
        return labelled == 0 ? 0 : labels.byteAt(group);
    }

    void setMerged(int group, int number) {
        notes.setInt(group, number);
    }

    int merged(int group) {
        return notes.getInt(group);
    }
}
