package dev.tarn.internal.storage.format.text;

import dev.tarn.internal.storage.io.resolve.OutputPath;
import dev.tarn.internal.storage.scan.BatchFilter;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes batches of one chunk while an I/O thread parses the next. */
final class TextBatchReader implements BatchReader {
    private final Executor io;
    private final List<Vector> vectors;
    private final BatchFilter filter;
    private final TextCursor cursor;
    private CompletableFuture<List<@Nullable Object[]>> next;

    TextBatchReader(
            List<Field> fields,
            List<TextFile> files,
            @Nullable OutputPath rejects,
            ScanRequest request,
            Executor io,
            Arena arena) {
        this.io = io;
        // Which rows are set aside must not depend on which columns are asked for.
        List<Integer> parsed = rejects != null
                ? IntStream.range(0, fields.size()).boxed().toList()
                : BatchFilter.columnsNeeded(request);
        vectors = Vector.createAll(
                parsed.stream().map(column -> fields.get(column).type()).toList(), arena);
        filter = new BatchFilter(request, parsed, arena);
        cursor = arena.own(new TextCursor(files, parsed, rejects, request.metrics()));
        next = CompletableFuture.supplyAsync(cursor::nextChunk, io);
    }

    @Override
    public Poll poll() {
        if (!next.isDone()) {
            return new Poll.Blocked(next);
        }
        List<@Nullable Object[]> chunk = Failures.await(next);
        if (chunk.isEmpty()) {
            return Poll.Done.DONE;
        }
        next = CompletableFuture.supplyAsync(cursor::nextChunk, io);
        for (int i = 0; i < vectors.size(); i++) {
            Vector vector = vectors.get(i);
            vector.clear();
            for (@Nullable Object[] row : chunk) {
                vector.appendValue(row[i]);
            }
        }
        return new Poll.Ready(filter.apply(Batch.flat(vectors, chunk.size())));
    }

    @Override
    public void close() {
        cursor.close();
    }
}
