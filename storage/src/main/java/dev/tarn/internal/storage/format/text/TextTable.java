package dev.tarn.internal.storage.format.text;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.resolve.OutputPath;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Text files, read in order as one table. */
public final class TextTable implements Table {
    private final String name;
    private final TextContents contents;
    private final PathColumns keys;
    private final TableSchema schema;
    private final @Nullable OutputPath rejects;
    private final Executor io;

    public TextTable(
            String function, TextRequest request, TextOptions options, PathColumns keys, TextContents contents) {
        this.name = function + "('" + request.describe() + "')";
        this.contents = contents;
        this.keys = keys;
        this.schema = TableSchema.of(Stream.concat(contents.fields().stream(), keys.fields().stream())
                .toList());
        if (options.epoch() != null && !request.declared().declaresTimestamp()) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Name the columns that count time since 1970, as in types = {'ts': 'TIMESTAMP'}.");
        }
        this.rejects = request.rejects(options);
        this.io = request.files()
                .io(contents.files().stream().map(TextFile::input).toList());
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
        // Which rows are set aside must not depend on the query's conditions.
        List<TextFile> kept = (rejects == null ? keys.prune(contents.files(), request) : contents.files())
                .stream().map(keys::extend).toList();
        request.metrics().add(ScanMetrics.Counter.FILES_TOTAL, contents.files().size());
        request.metrics().add(ScanMetrics.Counter.FILES_KEPT, kept.size());
        request.metrics().add(ScanMetrics.Counter.TABLE_BYTES, contents.bytes());
        // One reader keeps the rows in file order.
        return CompletableFuture.completedFuture(
                Scan.of(1, arena -> new TextBatchReader(schema.fields(), kept, rejects, request, io, arena)));
    }
}
