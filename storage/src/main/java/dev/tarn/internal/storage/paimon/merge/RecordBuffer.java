package dev.tarn.internal.storage.paimon.merge;

import dev.tarn.internal.storage.paimon.rows.Appender;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.KeyValue;

/** Builds a batch of records in the order given, from a merge function's results and from rows of other batches. */
final class RecordBuffer {
    /*
     * Results are appended to the store as they come. Rows of other batches are only noted, and at the end copied behind
     * the results, a column at a time. The batch then sees the store through ids that restore the order.
     */
    private final RowStore store;
    private final List<Appender> appenders;
    private final boolean withRowIds;
    private final IdentityHashMap<Batch, Selection> selections = new IdentityHashMap<>();
    private final int[] order = new int[Batch.MAX_ROWS];
    private int size;
    private int results;

    /** @param withRowIds whether records keep their level and row id */
    RecordBuffer(RecordLayout layout, boolean withRowIds, Arena arena) {
        List<Type> types = withRowIds ? layout.storedTypes() : layout.types();
        this.withRowIds = withRowIds;
        this.store = new RowStore(types, arena);
        this.appenders = Appender.ofAll(layout.columns().getFieldTypes(), store.vectors());
    }

    /** Returns whether two more records fit, which is the most that a key gives. */
    boolean hasRoom() {
        return size + 2 <= Batch.MAX_ROWS;
    }

    /** Adds a row of a batch, which must stay valid until {@link #build}. */
    void add(Batch records, int row) {
        selections.computeIfAbsent(records, first -> new Selection()).add(row, size++);
    }

    void add(KeyValue record, long rowId) {
        int columns = appenders.size();
        Appender.appendRow(appenders, record.value());
        ((LongVector) store.vector(columns)).append(record.sequenceNumber());
        ((LongVector) store.vector(columns + 1)).append(record.valueKind().toByteValue());
        if (withRowIds) {
            ((LongVector) store.vector(columns + 2)).append(record.level());
            ((LongVector) store.vector(columns + 3)).append(rowId);
        }
        order[size++] = results++;
    }

    /** Adds a record to a buffer that keeps no row ids. */
    void add(KeyValue record) {
        add(record, -1);
    }

    /** Returns the records, lent until {@link #clear}. */
    Batch build() {
        int stored = results;
        for (Map.Entry<Batch, Selection> entry : selections.entrySet()) {
            Selection selection = entry.getValue();
            store.append(entry.getKey().select(selection.rows, selection.count));
            for (int i = 0; i < selection.count; i++) {
                order[selection.places[i]] = stored++;
            }
        }
        boolean inOrder = selections.size() + Math.min(results, 1) <= 1;
        return store.select(inOrder ? Column.allRows() : order, size);
    }

    void clear() {
        store.clear();
        selections.clear();
        size = 0;
        results = 0;
    }

    /** Rows of one batch, and their places in the buffer. */
    private static final class Selection {
        private int[] rows = new int[16];
        private int[] places = new int[16];
        private int count;

        void add(int row, int place) {
            if (count == rows.length) {
                rows = Arrays.copyOf(rows, 4 * count);
                places = Arrays.copyOf(places, 4 * count);
            }
            rows[count] = row;
            places[count++] = place;
        }
    }
}
