package dev.tarn.internal.storage.paimon.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.mergeengine.ChangeRecords;
import dev.tarn.internal.storage.paimon.rows.RowConverter;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.table.change.RowAction;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.List;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Carries out UPDATE, DELETE or MERGE on a primary-key table, by adding records that its merge engine applies. */
final class KeyedChangeWriter extends StatementWriter {
    private final Snapshot.Operation operation;
    private final ChangeRecords records;
    private final RowConverter stored;
    private final int width;
    private final List<Integer> keys;
    private List<@Nullable Object> previousKey = List.of();
    private boolean hasDeleted;

    KeyedChangeWriter(PaimonTable base, ChangeRecords records, Snapshot.Operation operation, WriteContext context) {
        super(base, false, context);
        RowType type = table.stored().logicalRowType();
        this.operation = operation;
        this.records = records;
        this.stored = RowConverter.ofStoredRows(type);
        this.width = type.getFieldCount();
        this.keys =
                table.stored().primaryKeys().stream().map(type::getFieldIndex).toList();
    }

    @Override
    void writeRows(Batch changes) throws Exception {
        Batch after = columns(changes, 1, width);
        Batch before = columns(changes, 1 + width, width);
        for (int row = 0; row < changes.rows(); row++) {
            RowAction action = actionOf(changes, row);
            if (action == RowAction.INSERT) {
                files.write(converter.convert(after, row));
                continue;
            }
            List<@Nullable Object> key = keyOf(before, row);
            if (key.equals(previousKey)) {
                throw matchedTwice();
            }
            previousKey = key;
            if (action == RowAction.DELETE) {
                files.write(records.deleting(stored.convert(before, row)));
                hasDeleted = true;
            } else if (key.equals(keyOf(after, row))) {
                for (InternalRow record :
                        records.updating(stored.convert(before, row), converter.convert(after, row))) {
                    files.write(record);
                }
            } else {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "The primary key of a row of table %s cannot be updated. Insert a row with the new key, and delete the old one."
                                .formatted(table.name()));
            }
        }
    }

    private List<@Nullable Object> keyOf(Batch rows, int row) {
        return keys.stream()
                .<@Nullable Object>map(key -> rows.column(key).getValue(row))
                .toList();
    }

    @Override
    void publish() throws Exception {
        add(files.finish(), operation, hasDeleted && records.needsFullCompactionAfterDelete());
    }
}
