package dev.tarn.internal.storage.paimon.merge;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.PrimaryKeyTableUtils;

/**
 * Merges the records of each key into one, with the table's own merge function.
 *
 * <p>A record is a table's columns, its sequence number and its kind. Records come in the order of their keys, then
 * of {@code sequence.field}, then of their sequence numbers. With a summed column, {@code (a, 1) (a, 2) (b, 5)} gives {@code
 * (a, 3) (b, 5)}. Retractions are results like any other.
 *
 * <p>Paimon never shows the function a key's only record. So those are copied a column at a time, and only the others become
 * objects.
 */
public final class RecordMerger {
    /** Makes the results of keys. The batches that it is given stay valid until it is flushed. */
    interface Rule {
        /** Takes a key's only record. */
        void addOnly(Batch records, int row);

        /** Takes the next record of a key that has several. */
        void add(Batch records, int row);

        void endKey();

        /** Returns the results since {@link #clear}. */
        Batch flush();

        void clear();
    }

    private final RecordLayout layout;
    private final Rule rule;
    /** The first record of the last key seen, which may go on in the next batch. */
    private final RowStore held;
    /** Whether the rule has been given the records of the held key. */
    private boolean merging;

    /** Merges new records of all the table's columns. */
    public RecordMerger(TableSchema schema, Arena arena) {
        this.layout = new RecordLayout(schema, schema.logicalRowType());
        this.rule = new Reduction(
                layout,
                PrimaryKeyTableUtils.createMergeFunctionFactory(schema).create(),
                new RecordBuffer(layout, false, arena));
        this.held = new RowStore(layout.types(), arena);
    }

    /** Merges records from files. */
    RecordMerger(RecordLayout layout, Rule rule, Arena arena) {
        this.layout = layout;
        this.rule = rule;
        this.held = new RowStore(layout.storedTypes(), arena);
    }

    /** Returns the results of the keys that have ended, lent until the next call. */
    public Batch add(Batch records) {
        rule.clear();
        int from = held.size() == 0 ? 0 : layout.endOfKey(held.batchAt(0), 0, records, 0);
        continueHeld(records, 0, from);
        if (from == records.rows()) {
            return Batch.EMPTY;
        }
        endHeld();
        int to = layout.endOfKey(records, from, records, from + 1);
        while (to < records.rows()) {
            if (to == from + 1) {
                rule.addOnly(records, from);
            } else {
                feed(records, from, to);
                rule.endKey();
            }
            from = to;
            to = layout.endOfKey(records, from, records, from + 1);
        }
        Batch results = rule.flush();
        held.clear();
        held.append(records.slice(from, 1));
        continueHeld(records, from + 1, to);
        return results;
    }

    /** Returns the result of the last key. The merger can then take another bucket's records. */
    public Batch finish() {
        rule.clear();
        endHeld();
        Batch results = rule.flush();
        held.clear();
        return results;
    }

    /** Returns a reader of the results of all that another reader gives. */
    public BatchReader merge(BatchReader records) {
        return new BatchReader() {
            private boolean finished;

            @Override
            public Poll poll() {
                if (finished) {
                    return Poll.Done.DONE;
                }
                Poll poll = records.poll();
                if (poll instanceof Poll.Ready ready) {
                    return new Poll.Ready(add(ready.batch()));
                }
                finished = poll == Poll.Done.DONE;
                return finished ? new Poll.Ready(finish()) : poll;
            }

            @Override
            public void close() {
                records.close();
            }
        };
    }

    private void continueHeld(Batch records, int from, int to) {
        if (from < to && !merging) {
            merging = true;
            rule.add(held.batchAt(0), 0);
        }
        feed(records, from, to);
    }

    private void endHeld() {
        if (merging) {
            rule.endKey();
        } else if (held.size() > 0) {
            rule.addOnly(held.batchAt(0), 0);
        }
        merging = false;
    }

    private void feed(Batch records, int from, int to) {
        for (int row = from; row < to; row++) {
            rule.add(records, row);
        }
    }
}
