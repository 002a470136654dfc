package dev.tarn.internal.storage.paimon.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.List;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.KeyValue;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.mergetree.compact.MergeFunction;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.PrimaryKeyTableUtils;
import org.apache.paimon.types.DataField;

/** Refuses what retractions leave of a key, if a later read or compaction would fail on it. For one thread. */
final class RetractionCheck {
    private final List<DataField> fields;
    private final MergeFunction<KeyValue> function;
    private final boolean looksUp;

    RetractionCheck(TableSchema schema) {
        this.fields = schema.fields();
        this.function = PrimaryKeyTableUtils.createMergeFunctionFactory(schema).create();
        this.looksUp = new CoreOptions(schema.options()).needLookup();
    }

    /** Takes the merged record of a key, with all the table's columns. */
    void check(InternalRow record) {
        if (record.getRowKind().isAdd()) {
            checkNulls(record);
            return;
        }
        // The function is not shown a key's only record until another comes, or a compaction looks the key up.
        function.reset();
        function.add(new KeyValue().replace(BinaryRow.EMPTY_ROW, 0, record.getRowKind(), record));
        KeyValue alone = function.getResult();
        if (looksUp && alone.isAdd()) {
            checkNulls(alone.value());
        }
    }

    private void checkNulls(InternalRow row) {
        for (int column = 0; column < fields.size(); column++) {
            DataField field = fields.get(column);
            if (!field.type().isNullable() && row.isNullAt(column)) {
                throw new TarnException(
                        ErrorKind.CONSTRAINT,
                        "Column '%s' is %s, and a retraction would leave NULL in it"
                                .formatted(field.name(), field.type().asSQLString()));
            }
        }
    }
}
