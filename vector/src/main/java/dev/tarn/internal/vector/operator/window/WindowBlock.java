package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.BitSet;

/** Sorted rows, and where their partitions and their groups of peers begin. */
final class WindowBlock {
    private final int[] partitionKeys;
    private final int[] orderKeys;
    private RowStore rows;
    private RowStore spare;
    private BitSet partitionStarts = new BitSet();
    private BitSet peerStarts = new BitSet();

    WindowBlock(Plan.Window plan, Arena arena) {
        this.partitionKeys =
                plan.partitionKeys().stream().mapToInt(Integer::intValue).toArray();
        this.orderKeys = plan.order().stream().mapToInt(SortKey::column).toArray();
        this.rows = new RowStore(Field.types(plan.input().fields()), arena);
        this.spare = new RowStore(Field.types(plan.input().fields()), arena);
    }

    RowStore rows() {
        return rows;
    }

    void append(Batch batch) {
        int first = rows.size();
        rows.append(batch);
        for (int row = first; row < rows.size(); row++) {
            if (row == 0 || differsFromPrevious(partitionKeys, row)) {
                partitionStarts.set(row);
                peerStarts.set(row);
            } else if (differsFromPrevious(orderKeys, row)) {
                peerStarts.set(row);
            }
        }
    }

    private boolean differsFromPrevious(int[] columns, int row) {
        for (int column : columns) {
            if (!rows.vector(column).isSame(row, row - 1)) {
                return true;
            }
        }
        return false;
    }

    boolean startsPartition(int row) {
        return partitionStarts.get(row);
    }

    boolean startsPeers(int row) {
        return peerStarts.get(row);
    }

    /** Returns the first row after this one's partition, as far as it is known. */
    int partitionEnd(int row) {
        return end(partitionStarts, row);
    }

    int peersEnd(int row) {
        return end(peerStarts, row);
    }

    private int end(BitSet starts, int row) {
        int next = starts.nextSetBit(row + 1);
        return next < 0 ? rows.size() : next;
    }

    int lastPartitionStart() {
        return Math.max(0, partitionStarts.length() - 1);
    }

    void dropFirst(int count) {
        for (int first = count; first < rows.size(); first += Batch.MAX_ROWS) {
            spare.append(rows.batchAt(first));
        }
        partitionStarts = partitionStarts.get(count, rows.size());
        peerStarts = peerStarts.get(count, rows.size());
        RowStore emptied = rows;
        emptied.clear();
        rows = spare;
        spare = emptied;
    }
}
