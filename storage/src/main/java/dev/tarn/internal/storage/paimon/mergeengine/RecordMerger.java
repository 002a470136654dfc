package dev.tarn.internal.storage.paimon.mergeengine;

import dev.tarn.internal.storage.paimon.rows.Appender;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.RowConverter;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.KeyValue;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.mergetree.compact.MergeFunction;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.PrimaryKeyTableUtils;
import org.apache.paimon.types.RowKind;
import org.apache.paimon.types.RowType;

/**
 * Merges the records of each key into one, with the table's own {@link MergeFunction}.
 *
 * <p>A record is some of the table's columns, its sequence number and its kind. Records come in the order of their keys, then
 * of {@code sequence.field}, then of their sequence numbers. With a summed column, {@code (a, 1) (a, 2) (b, 5)} gives {@code
 * (a, 3) (b, 5)}. Retractions are results like any other.
 *
 * <p>Paimon never shows the function a key's only record. So those are copied a column at a time, and only the others become
 * objects.
 */
public final class RecordMerger {
    private final MergeFunction<KeyValue> function;
    private final RowConverter converter;
    private final int[] keys;
    private final int sequenceNumber;
    private final int kind;

    /** The first record of the last key seen, which may go on in the next batch. */
    private final RowStore held;
    /** Whether the function has the records of the held key. */
    private boolean merging;

    /** Merged records, and after them those that passed. */
    private final RowStore output;

    private final List<Appender> appenders;
    /** For each result, its place in the output, or the complement of its place in {@link #passing}. */
    private final int[] order = new int[Batch.MAX_ROWS];

    private final int[] passing = new int[Batch.MAX_ROWS];
    private int results;
    private int passed;

    /** Merges records of all the table's columns. */
    public RecordMerger(TableSchema schema, Arena arena) {
        this(schema, schema.logicalRowType(), arena);
    }

    /** Merges records of some columns, among them the key's and those that order their sequence groups. */
    public RecordMerger(TableSchema schema, RowType columns, Arena arena) {
        this.function = PrimaryKeyTableUtils.createMergeFunctionFactory(schema).create(columns);
        this.converter = RowConverter.ofRecords(columns);
        this.keys = columns.getFieldIndices(schema.trimmedPrimaryKeys());
        this.sequenceNumber = columns.getFieldCount();
        this.kind = sequenceNumber + 1;
        List<Type> types = new ArrayList<>();
        columns.getFields().forEach(field -> types.add(PaimonTypes.toTarn(field.type(), field.name())));
        types.addAll(List.of(Type.Scalar.BIGINT, Type.Scalar.TINYINT));
        this.held = new RowStore(types, arena);
        this.output = new RowStore(types, arena);
        this.appenders =
                Appender.ofAll(columns.getFieldTypes(), output.vectors().subList(0, sequenceNumber));
    }

    /** Returns the results of the keys that have ended, lent until the next call. */
    public Batch add(Batch records) {
        clearOutput();
        int from = held.size() == 0 ? 0 : continueHeld(records);
        if (from == records.rows()) {
            return Batch.EMPTY;
        }
        releaseHeld();
        int to = endOfKey(records, from, records, from + 1);
        while (to < records.rows()) {
            if (to == from + 1) {
                order[results++] = ~passed;
                passing[passed++] = from;
            } else {
                function.reset();
                feed(records, from, to);
                appendResult();
            }
            from = to;
            to = endOfKey(records, from, records, from + 1);
        }
        held.append(records.slice(from, 1));
        if (to > from + 1) {
            mergeIntoHeld(records, from + 1, to);
        }
        return resultsOf(records);
    }

    /** Returns the result of the last key. The merger can then take another bucket's records. */
    public Batch finish() {
        clearOutput();
        releaseHeld();
        return Batch.flat(output.vectors(), results);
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

    /** Takes the leading records that have the held key, and returns how many they are. */
    private int continueHeld(Batch records) {
        int end = endOfKey(held.batchAt(0), 0, records, 0);
        if (end > 0) {
            mergeIntoHeld(records, 0, end);
        }
        return end;
    }

    private void mergeIntoHeld(Batch records, int from, int to) {
        if (!merging) {
            merging = true;
            function.reset();
            feed(held.batchAt(0), 0, 1);
        }
        feed(records, from, to);
    }

    private void releaseHeld() {
        if (merging) {
            appendResult();
        } else if (held.size() > 0) {
            order[results] = results++;
            output.append(held, 0);
        }
        merging = false;
        held.clear();
    }

    /** Returns the first of the records, from a position on, whose key is not that of a given row. */
    private int endOfKey(Batch batch, int row, Batch records, int from) {
        for (int end = from; end < records.rows(); end++) {
            for (int key : keys) {
                Column one = batch.column(key);
                Column other = records.column(key);
                if (one.values().compare(one.id(row), other.values(), other.id(end)) != 0) {
                    return end;
                }
            }
        }
        return records.rows();
    }

    private void feed(Batch records, int from, int to) {
        Column numbers = records.column(sequenceNumber);
        Column kinds = records.column(kind);
        for (int row = from; row < to; row++) {
            // No function looks at the key, and first-row keeps the record that it is given.
            function.add(new KeyValue()
                    .replace(
                            BinaryRow.EMPTY_ROW,
                            numbers.longs().get(numbers.id(row)),
                            RowKind.fromByteValue((byte) kinds.longs().get(kinds.id(row))),
                            converter.convert(records, row)));
        }
    }

    private void appendResult() {
        KeyValue result = function.getResult();
        // With 'ignore-delete', a key that has only retractions has no result.
        if (result != null) {
            order[results] = results - passed;
            results++;
            Appender.appendRow(appenders, result.value());
            ((LongVector) output.vector(sequenceNumber)).append(result.sequenceNumber());
            ((LongVector) output.vector(kind)).append(result.valueKind().toByteValue());
        }
    }

    private Batch resultsOf(Batch records) {
        output.append(records.select(passing, passed));
        if (passed == results || passed == 0) {
            return Batch.flat(output.vectors(), results);
        }
        int merged = results - passed;
        for (int result = 0; result < results; result++) {
            order[result] = order[result] < 0 ? merged + ~order[result] : order[result];
        }
        return output.select(order, results);
    }

    private void clearOutput() {
        output.clear();
        results = 0;
        passed = 0;
    }
}
