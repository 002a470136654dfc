package dev.tarn.internal.storage.text;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.BatchReader;
import dev.tarn.internal.vector.batch.Poll;
import dev.tarn.internal.vector.batch.RowFilter;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.failure.Failures;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.scan.ScanRequest;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes batches of one chunk while an I/O thread parses the next. */
final class TextBatchReader implements BatchReader {
    private final ScanRequest request;
    private final Executor io;
    /** The table columns that are read, in the order of the vectors. */
    private final List<Integer> parsed;

    private final List<Vector> vectors;
    private final List<RowFilter> filters;
    private final TextCursor cursor;
    private CompletableFuture<List<@Nullable Object[]>> next;

    TextBatchReader(TextContents contents, @Nullable Path rejects, ScanRequest request, Executor io, Arena arena) {
        this.request = request;
        this.io = io;
        // Which rows are set aside must not depend on which columns are asked for.
        parsed = rejects != null
                ? IntStream.range(0, contents.fields().size()).boxed().toList()
                : Stream.concat(
                                request.columns().stream(),
                                request.conditions().stream().flatMap(condition -> condition.columns().stream()))
                        .distinct()
                        .sorted()
                        .toList();
        vectors = Vector.createAll(
                parsed.stream()
                        .map(column -> contents.fields().get(column).type())
                        .toList(),
                arena);
        filters = request.conditions().stream()
                .map(condition -> condition.newFilter(arena))
                .toList();
        cursor = arena.own(new TextCursor(contents.files(), parsed, rejects, request.metrics()));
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
        Batch batch = Batch.flat(vectors, chunk.size());
        for (int i = 0; i < filters.size() && !batch.isEmpty(); i++) {
            int[] passing = new int[Batch.MAX_ROWS];
            batch = batch.select(
                    passing,
                    filters.get(i)
                            .select(project(batch, request.conditions().get(i).columns()), passing));
        }
        return new Poll.Ready(project(batch, request.columns()));
    }

    private Batch project(Batch batch, List<Integer> tableColumns) {
        return new Batch(
                tableColumns.stream()
                        .map(column -> batch.column(Collections.binarySearch(parsed, column)))
                        .toList(),
                batch.rows());
    }

    @Override
    public void close() {
        cursor.close();
    }
}
