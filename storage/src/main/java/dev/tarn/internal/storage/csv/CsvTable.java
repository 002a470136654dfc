package dev.tarn.internal.storage.csv;

import dev.tarn.internal.storage.glob.Globs;
import dev.tarn.internal.vector.batch.BatchReader;
import dev.tarn.internal.vector.batch.Poll;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.scan.Scan;
import dev.tarn.internal.vector.scan.ScanMetrics;
import dev.tarn.internal.vector.scan.ScanRequest;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.scan.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** CSV files with the same columns, read in order as one table. */
public final class CsvTable implements Table {
    private final String name;
    private final CsvContents contents;
    private final TableSchema schema;
    private final Executor io;

    private CsvTable(String name, CsvContents contents, Executor io) {
        this.name = name;
        this.contents = contents;
        this.schema = TableSchema.of(contents.fields());
        this.io = io;
    }

    /**
     * Reads the files through on this thread, to check their rows and settle the types. An interrupt cancels it.
     *
     * @param glob a file, a directory or a pattern, as {@link Globs} takes them
     * @param options the named arguments of {@code read_csv}, as text
     * @param io parses the files during scans
     * @param checkCancelled is called for each row, and stops the reading by throwing
     */
    public static CsvTable open(String glob, Map<String, String> options, Executor io, Runnable checkCancelled) {
        CsvOptions parsed = CsvOptions.parse(options);
        return new CsvTable(
                "read_csv('" + glob + "')", CsvContents.survey(glob, Globs.expand(glob), parsed, checkCancelled), io);
    }

    /** Opens files for a caller that cancels only by interrupting. */
    public static CsvTable open(String glob, Map<String, String> options, Executor io) {
        return open(glob, options, io, () -> {});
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
        return contents.rows();
    }

    @Override
    public boolean supportsFetch() {
        return false;
    }

    @Override
    public CompletableFuture<Scan> scan(ScanRequest request) {
        request.metrics().add(ScanMetrics.Counter.FILES_TOTAL, contents.files().size());
        request.metrics().add(ScanMetrics.Counter.FILES_KEPT, contents.files().size());
        request.metrics().add(ScanMetrics.Counter.TABLE_BYTES, contents.bytes());
        return CompletableFuture.completedFuture(new OrderedScan(request));
    }

    /** Gives all the work to its first reader, which keeps the rows in file order. */
    private final class OrderedScan implements Scan {
        private final ScanRequest request;
        private final AtomicBoolean taken = new AtomicBoolean();

        OrderedScan(ScanRequest request) {
            this.request = request;
        }

        @Override
        public int parallelism() {
            return 1;
        }

        @Override
        public BatchReader newReader(Arena arena) {
            return taken.getAndSet(true) ? () -> Poll.Done.DONE : new CsvBatchReader(contents, request, io, arena);
        }

        @Override
        public Scan fetch(long[] rowIds, List<Integer> columns) {
            throw new UnsupportedOperationException("CSV rows have no ids");
        }
    }
}
