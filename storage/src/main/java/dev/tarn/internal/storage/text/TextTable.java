package dev.tarn.internal.storage.text;

import dev.tarn.internal.vector.scan.Scan;
import dev.tarn.internal.vector.scan.ScanMetrics;
import dev.tarn.internal.vector.scan.ScanRequest;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.scan.TableSchema;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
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
        // One reader keeps the rows in file order.
        return CompletableFuture.completedFuture(
                Scan.of(1, arena -> new TextBatchReader(contents, rejects, request, io, arena)));
    }
}
