package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.operator.sort.RowOrder;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import java.util.function.LongConsumer;

/** A merge join of new records with older ones. Of two with the same key, it drops the new one or reports the older. */
final class Replacement implements BatchReader {
    /** The order of merging ends with the sequence number and the kind. */
    private static final int TIE_BREAKERS = 2;

    private final Side fresh;
    private final Side older;
    private final List<SortKey> order;
    private final int keys;
    private final LongConsumer replaced;
    private final int[] kept = new int[Batch.MAX_ROWS];
    private int keptCount;

    /** @param older has each record's row id after its columns, which is what {@code replaced} is told */
    Replacement(
            BatchReader fresh,
            RecordColumns columns,
            BatchReader older,
            RecordColumns olderColumns,
            LongConsumer replaced) {
        this.fresh = new Side(fresh, columns);
        this.older = new Side(older, olderColumns);
        this.order = columns.order();
        this.keys = columns.keys();
        this.replaced = replaced;
    }

    @Override
    public Poll poll() {
        if (!fresh.hasRow()) {
            Poll poll = fresh.refill();
            if (!fresh.hasRow()) {
                return poll;
            }
        }
        while (fresh.hasRow()) {
            if (!older.hasRow() && !older.ended) {
                Poll poll = older.refill();
                return poll == Poll.Done.DONE ? Poll.NOTHING_YET : poll;
            }
            int sign = older.ended ? -1 : compare(0, keys);
            if (sign < 0) {
                kept[keptCount++] = fresh.row++;
            } else if (sign > 0) {
                older.row++;
            } else if (isNewer()) {
                Column ids = older.batch.column(older.batch.columns().size() - 1);
                replaced.accept(ids.longs().get(ids.id(older.row++)));
            } else {
                fresh.row++;
            }
        }
        Batch survivors = fresh.batch.select(kept, keptCount);
        keptCount = 0;
        return new Poll.Ready(survivors);
    }

    /** Without a {@code sequence.field} the lower level wins whatever the sequence numbers say, as it does in Paimon. */
    private boolean isNewer() {
        return order.size() == keys + TIE_BREAKERS || compare(keys, order.size() - 1) >= 0;
    }

    private int compare(int fromKey, int toKey) {
        int sign = 0;
        for (int key = fromKey; sign == 0 && key < toKey; key++) {
            Column mine = fresh.sortColumns[key];
            Column theirs = older.sortColumns[key];
            sign = RowOrder.compare(
                    order.get(key), mine.values(), mine.id(fresh.row), theirs.values(), theirs.id(older.row));
        }
        return sign;
    }

    private static final class Side {
        private final BatchReader reader;
        private final RecordColumns columns;
        Column[] sortColumns = {};
        Batch batch = Batch.EMPTY;
        int row;
        boolean ended;

        Side(BatchReader reader, RecordColumns columns) {
            this.reader = reader;
            this.columns = columns;
        }

        boolean hasRow() {
            return row < batch.rows();
        }

        /** Takes the next batch, and returns what came of asking, without the rows. */
        Poll refill() {
            Poll poll = reader.poll();
            ended = poll == Poll.Done.DONE;
            if (poll instanceof Poll.Ready ready && !ready.batch().isEmpty()) {
                batch = ready.batch();
                row = 0;
                sortColumns = columns.order().stream()
                        .map(key -> batch.column(key.column()))
                        .toArray(Column[]::new);
                return Poll.NOTHING_YET;
            }
            return poll;
        }
    }
}
