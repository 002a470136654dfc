package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.rows.RowBatchReader;
import dev.tarn.internal.storage.paimon.rows.RowDecoder;
import dev.tarn.internal.storage.paimon.rows.RowSource;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitRead;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.paimon.KeyValueFileStore;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.JoinedRow;
import org.apache.paimon.deletionvectors.BitmapDeletionVector;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.ProjectedRow;
import org.jspecify.annotations.Nullable;

/**
 * A primary-key table's file that our decoder cannot serve alone, shown as those are that it can: with each record's sequence
 * number and kind after the table's columns, and its position for an id.
 */
record PaimonRecordSplit(
        TableDefinition table,
        BinaryRow partition,
        DataFile file,
        @Nullable DeletionRange deletions) implements Split {
    private static final List<DataField> TRAILING =
            List.of(SpecialFields.SEQUENCE_NUMBER, SpecialFields.VALUE_KIND, SpecialFields.ROW_ID);

    @Override
    public ColumnStats stats(int column) {
        return ColumnStats.UNKNOWN;
    }

    @Override
    public long rowCount() {
        return file.rowCount();
    }

    /** The ids are read as a last column, since the reader's own would not count the rows that are deleted. */
    @Override
    public BatchReader open(SplitRead read, Arena arena) {
        List<DataField> fields = new ArrayList<>(table.rowType().getFields());
        fields.addAll(TRAILING);
        ScanRequest request = read.request()
                .of(read.request().columns().stream()
                        .map(column -> column == ScanRequest.ROW_ID ? fields.size() - 1 : column)
                        .toList());
        return new RowBatchReader(
                new Records(this, read.firstRowId()),
                new RowType(fields),
                new SplitRead(request, read.firstRowId(), null, read.claims(), read.workspace()),
                table.readers().io(),
                arena);
    }

    /** Returns some of the table's columns, followed by all of {@link #TRAILING}. */
    private RecordReader<InternalRow> records(FileStoreTable paimon, RowType values, long firstRowId)
            throws IOException {
        DeletionVector deleted = deletions == null
                ? new BitmapDeletionVector()
                : DeletionVector.read(table.files(), deletions.toPaimon());
        AtomicLong position = new AtomicLong(-1);
        return ((KeyValueFileStore) paimon.store())
                .newReaderFactoryBuilder()
                .withReadValueType(values)
                .buildWithoutDeletionVector(partition, file.bucket())
                .createRecordReader(file.meta())
                .filter(record -> !deleted.isDeleted(position.incrementAndGet()))
                .transform(record -> new JoinedRow(
                        record.value(),
                        GenericRow.of(
                                record.sequenceNumber(),
                                record.valueKind().toByteValue(),
                                firstRowId + position.get())));
    }

    private record Records(PaimonRecordSplit split, long firstRowId) implements RowSource {
        @Override
        public String name() {
            return split.file.source().name();
        }

        @Override
        public long heapBytes(RowType columns) {
            return ReaderHeap.ofRuns(List.of(split.file), false, columns.getFieldCount(), Set.of())
                    .get(0);
        }

        @Override
        public RecordReader<InternalRow> open(RowType columns, ScanRequest request) throws IOException {
            TableDefinition table = split.table;
            RowType values = new RowType(columns.getFields().stream()
                    .filter(field -> !SpecialFields.isSystemField(field.id()))
                    .toList());
            // The table's columns come first, and then whichever of the other three are wanted.
            int[] places = IntStream.range(0, columns.getFieldCount())
                    .map(i -> i < values.getFieldCount()
                            ? i
                            : values.getFieldCount()
                                    + TRAILING.indexOf(columns.getFields().get(i)))
                    .toArray();
            return RowDecoder.open(
                    table.name(),
                    table.paimon(),
                    table.readers().parquet(),
                    request,
                    served ->
                            split.records(served, values, firstRowId).transform(ProjectedRow.from(places)::replaceRow));
        }
    }
}
