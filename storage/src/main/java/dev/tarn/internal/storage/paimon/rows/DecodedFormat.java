package dev.tarn.internal.storage.paimon.rows;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.format.parquet.ParquetFiles;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.format.parquet.mapping.Deletions;
import dev.tarn.internal.storage.format.parquet.mapping.FileMapping;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitRead;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.format.FormatWriterFactory;
import org.apache.paimon.fs.SeekableInputStream;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/** Parquet as one of Paimon's file formats, read by our decoder. */
final class DecodedFormat extends FileFormat {
    private static final Set<Shortcut> UNCACHED =
            Set.of(Shortcut.ROW_GROUP_PRUNING, Shortcut.PAGE_PRUNING, Shortcut.INDEXES_ON_DEMAND);

    private final ParquetFiles files;
    private final Arena arena;

    DecodedFormat(ParquetFiles files, Arena arena) {
        super(CoreOptions.FILE_FORMAT_PARQUET);
        this.files = files;
        this.arena = arena;
    }

    /** Paimon has already put the columns and filters in the terms of the file's schema. */
    @Override
    public FormatReaderFactory createReaderFactory(RowType stored, RowType wanted, @Nullable List<Predicate> filters) {
        List<ColumnSource> sources = wanted.getFields().stream()
                .<ColumnSource>map(field ->
                        ColumnSource.Stored.byName(field.name(), PaimonTypes.toTarn(field.type(), field.name())))
                .toList();
        List<Integer> columns = IntStream.concat(IntStream.range(0, sources.size()), IntStream.of(ScanRequest.ROW_ID))
                .boxed()
                .toList();
        List<Condition> conditions = filters == null ? List.of() : PruningCondition.of(filters, wanted);
        FileMapping mapping =
                new FileMapping(Integer.MAX_VALUE, sources, column -> ColumnStats.UNKNOWN, Deletions.NONE);
        return file -> {
            Arena memory = arena.newChild();
            ByteSource source = new StreamSource(
                    file.filePath().toString(),
                    file.fileSize(),
                    memory.own(file.fileIO().newInputStream(file.filePath())));
            ScanRequest request = new ScanRequest(columns, conditions, null, UNCACHED, new ScanMetrics());
            BatchReader batches =
                    new SplitScan(List.of(new Undivided(files.split(source, mapping))), request).newReader(memory);
            return new DecodedFile(file.filePath(), batches, RowConverter.ofRecords(wanted), memory);
        };
    }

    @Override
    public FormatWriterFactory createWriterFactory(RowType type) {
        throw new UnsupportedOperationException("This format only reads.");
    }

    @Override
    public void validateDataFields(RowType type) {
        throw new UnsupportedOperationException("This format only reads.");
    }

    /** Remote streams are served from the shared block cache. */
    private record StreamSource(String name, long size, SeekableInputStream stream) implements ByteSource {
        @Override
        public Object identity() {
            return name;
        }

        @Override
        public void read(long position, byte[] into, int at, int length) throws IOException {
            stream.seek(position);
            IOUtils.readFully(stream, into, at, length);
        }
    }

    /** A file that is opened once, however large it may be. */
    private record Undivided(Split file) implements Split {
        @Override
        public ColumnStats stats(int column) {
            return file.stats(column);
        }

        @Override
        public long rowCount() {
            return file.rowCount();
        }

        @Override
        public BatchReader open(SplitRead read, Arena arena) {
            return file.open(read, arena);
        }
    }
}
