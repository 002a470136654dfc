package dev.tarn.internal.storage.text;

import dev.tarn.internal.vector.batch.BatchReader;
import dev.tarn.internal.vector.batch.Poll;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.scan.Scan;
import dev.tarn.internal.vector.scan.ScanMetrics;
import dev.tarn.internal.vector.scan.ScanRequest;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.scan.TableSchema;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Text files, read in order as one table. */
public final class TextTable implements Table {
    private final String name;
    private final TextContents contents;
    private final TableSchema schema;
    private final @Nullable Path rejects;
    private final Executor io;

    public TextTable(String function, TextRequest request, TextOptions options, TextContents contents) {
        this.name = function + "('" + request.glob() + "')";
        this.contents = contents;
        this.schema = TableSchema.of(contents.fields());
        this.rejects = options.rejects();
        this.io = request.io();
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
            return taken.getAndSet(true)
                    ? () -> Poll.Done.DONE
                    : new TextBatchReader(contents, rejects, request, io, arena);
        }

        @Override
        public Scan fetch(long[] rowIds, List<Integer> columns) {
            throw new UnsupportedOperationException("rows of text have no ids");
        }
    }
}
