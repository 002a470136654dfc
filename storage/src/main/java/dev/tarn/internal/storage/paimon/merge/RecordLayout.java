package dev.tarn.internal.storage.paimon.merge;

import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.RowConverter;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.stream.Stream;
import org.apache.paimon.KeyValue;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.RowKind;
import org.apache.paimon.types.RowType;

/**
 * Where a batch of records has what: some of a table's columns, the sequence number and the kind. Records from files then have
 * their level and their row id.
 */
final class RecordLayout {
    private final RowType columns;
    private final RowConverter converter;
    private final int[] keys;

    RecordLayout(TableSchema schema, RowType columns) {
        this.columns = columns;
        this.converter = RowConverter.ofRecords(columns);
        this.keys = columns.getFieldIndices(schema.trimmedPrimaryKeys());
    }

    RowType columns() {
        return columns;
    }

    /** Returns the types of the columns, the sequence number and the kind. */
    List<Type> types() {
        return Stream.concat(
                        columns.getFields().stream().map(field -> PaimonTypes.toTarn(field.type(), field.name())),
                        Stream.of(Type.Scalar.BIGINT, Type.Scalar.TINYINT))
                .toList();
    }

    /** Returns the types of records from files. */
    List<Type> storedTypes() {
        return Stream.concat(types().stream(), Stream.of(Type.Scalar.INTEGER, Type.Scalar.BIGINT))
                .toList();
    }

    RowKind kind(Batch records, int row) {
        return RowKind.fromByteValue((byte) trailing(records, row, 1));
    }

    /** A record that is in no file yet has no level. */
    int level(Batch records, int row) {
        return isStored(records) ? (int) trailing(records, row, 2) : KeyValue.UNKNOWN_LEVEL;
    }

    long rowId(Batch records, int row) {
        return isStored(records) ? trailing(records, row, 3) : -1;
    }

    /** Returns the table's columns and the row id of records from files. */
    Batch withOnlyRowIds(Batch records) {
        int width = columns.getFieldCount();
        return new Batch(records.columns().subList(0, width), records.rows())
                .beside(List.of(records.column(width + 3)));
    }

    private boolean isStored(Batch records) {
        return records.columns().size() > columns.getFieldCount() + 2;
    }

    private long trailing(Batch records, int row, int place) {
        Column column = records.column(columns.getFieldCount() + place);
        return column.longs().get(column.id(row));
    }

    /** Returns a record as a merge function takes it. It has no key, since none of them looks at that. */
    KeyValue toPaimon(Batch records, int row) {
        return new KeyValue()
                .replace(
                        BinaryRow.EMPTY_ROW,
                        trailing(records, row, 0),
                        kind(records, row),
                        converter.convert(records, row))
                .setLevel(level(records, row));
    }

    /** Returns the first of some records, from a position on, whose key is not that of a row of a batch. */
    int endOfKey(Batch batch, int row, Batch records, int from) {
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
}
