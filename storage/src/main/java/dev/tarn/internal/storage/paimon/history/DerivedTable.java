package dev.tarn.internal.storage.paimon.history;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.RowBatchReader;
import dev.tarn.internal.storage.paimon.rows.RowDecoder;
import dev.tarn.internal.storage.paimon.rows.RowSource;
import dev.tarn.internal.storage.paimon.table.Readers;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitRead;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowUtils;

/** Rows that Paimon both plans and reads. */
final class DerivedTable implements Table {
    private final String name;
    private final FileStoreTable source;
    private final Function<FileStoreTable, org.apache.paimon.table.Table> deriving;
    private final org.apache.paimon.table.Table paimon;
    private final Function<org.apache.paimon.table.Table, List<org.apache.paimon.table.source.Split>> planning;
    private final long estimatedRows;
    private final Readers readers;
    private final ZoneId zone;
    private final TableSchema schema;

    /** @param zone in which to show the times that Paimon gives in the JVM's zone */
    DerivedTable(
            String name,
            FileStoreTable source,
            Function<FileStoreTable, org.apache.paimon.table.Table> deriving,
            Function<org.apache.paimon.table.Table, List<org.apache.paimon.table.source.Split>> planning,
            long estimatedRows,
            Readers readers,
            ZoneId zone) {
        this.zone = zone;
        this.planning = planning;
        this.name = name;
        this.source = source;
        this.deriving = deriving;
        this.paimon = deriving.apply(source);
        this.estimatedRows = estimatedRows;
        this.readers = readers;
        this.schema = new TableSchema(
                paimon.rowType().getFields().stream().map(PaimonTypes::toColumn).toList(),
                List.of(),
                List.of(),
                Map.of());
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public long estimatedRows() {
        return estimatedRows;
    }

    @Override
    public boolean supportsFetch() {
        return false;
    }

    @Override
    public CompletableFuture<Scan> scan(ScanRequest request) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        List<Part> parts =
                                planning.apply(paimon).stream().map(Part::new).toList();
                        request.metrics().add(ScanMetrics.Counter.PAIMON_READER_SPLITS, parts.size());
                        return new SplitScan(parts, request);
                    } catch (RuntimeException e) {
                        throw FileFailures.reading(name, e);
                    }
                },
                readers.io());
    }

    private final class Part implements Split, RowSource {
        private final org.apache.paimon.table.source.Split split;

        Part(org.apache.paimon.table.source.Split split) {
            this.split = split;
        }

        @Override
        public ColumnStats stats(int column) {
            return ColumnStats.UNKNOWN;
        }

        /** Nothing depends on it, since these rows have no ids. */
        @Override
        public long rowCount() {
            return 0;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public BatchReader open(SplitRead read, Arena arena) {
            return new RowBatchReader(this, paimon.rowType(), read, readers.io(), arena);
        }

        @Override
        public RecordReader<InternalRow> open(RowType columns, ScanRequest request) throws IOException {
            RecordReader<InternalRow> rows = RowDecoder.open(
                    name,
                    source,
                    readers.parquet(),
                    request,
                    served -> deriving.apply(served)
                            .newReadBuilder()
                            .withReadType(columns)
                            .newRead()
                            .createReader(split));
            return zone.equals(ZoneId.systemDefault()) ? rows : rows.transform(row -> inZone(row, columns));
        }

        private InternalRow inZone(InternalRow row, RowType columns) {
            GenericRow shown = new GenericRow(columns.getFieldCount());
            for (int column = 0; column < columns.getFieldCount(); column++) {
                Object value = InternalRowUtils.get(row, column, columns.getTypeAt(column));
                shown.setField(
                        column,
                        value instanceof Timestamp time
                                ? Timestamp.fromLocalDateTime(time.toLocalDateTime()
                                        .atZone(ZoneId.systemDefault())
                                        .withZoneSameInstant(zone)
                                        .toLocalDateTime())
                                : value);
            }
            return shown;
        }
    }
}
