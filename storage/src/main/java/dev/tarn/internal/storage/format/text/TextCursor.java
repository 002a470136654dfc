package dev.tarn.internal.storage.format.text;

import dev.tarn.internal.storage.io.resolve.OutputPath;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.table.ScanMetrics;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads some columns of the files in order, a bounded chunk at a time. It blocks, so it runs on an I/O thread; any thread may close it. */
final class TextCursor implements AutoCloseable {
    private static final int CHUNK_BYTES = 512 << 10;
    private static final int CHUNK_CELLS = 64 << 10;

    private final List<TextFile> allFiles;
    private final Iterator<TextFile> files;
    private final List<Integer> columns;
    private final @Nullable OutputPath rejectsPath;
    private final ScanMetrics metrics;
    private TextFile.@Nullable Rows current;
    private boolean rejectsWritten;
    private volatile boolean closed;

    TextCursor(List<TextFile> files, List<Integer> columns, @Nullable OutputPath rejectsPath, ScanMetrics metrics) {
        this.allFiles = files;
        this.files = files.iterator();
        this.columns = columns;
        this.rejectsPath = rejectsPath;
        this.metrics = metrics;
    }

    /** Returns rows of physical values that fit in one batch; none at the end. */
    synchronized List<@Nullable Object[]> nextChunk() {

        List<@Nullable Object[]> chunk = new ArrayList<>();
        while (chunk.isEmpty() && !closed && (current != null || files.hasNext())) {
            if (current == null) {
                current = files.next().opener().apply(columns);
                metrics.add(ScanMetrics.Counter.FILES_OPENED, 1);
                metrics.add(ScanMetrics.Counter.BYTES_FROM_SOURCE, current.bytesRead());
            }
            fill(chunk, current);
        }
        // Before the scan ends, and so before a load commits.
        if (chunk.isEmpty() && rejectsPath != null) {
            writeRejects(rejectsPath, List.of());
        }
        return chunk;
    }

    private void fill(List<@Nullable Object[]> chunk, TextFile.Rows rows) {
        int mostRows = Math.min(Batch.MAX_ROWS, CHUNK_CELLS / Math.max(1, columns.size()));
        long start = rows.bytesRead();
        while (!closed && chunk.size() < mostRows && rows.bytesRead() - start < CHUNK_BYTES) {
            if (!rows.next(chunk::add, this::reject)) {
                closeFile();
                break;
            }
        }
        metrics.add(ScanMetrics.Counter.BYTES_FROM_SOURCE, rows.bytesRead() - start);
    }

    private void reject(BadRow row) {
        if (rejectsPath == null) {
            throw row.toFailure();
        }
        writeRejects(rejectsPath, allFiles);
    }

    /** The scan may be stopped early, as by a LIMIT, so all bad rows are collected before the first is passed over. */
    private void writeRejects(OutputPath path, List<TextFile> sources) {
        if (rejectsWritten || closed) {
            return;
        }
        try (RejectsFile rejects = new RejectsFile(path)) {
            for (TextFile file : sources) {
                try (TextFile.Rows rows = file.opener().apply(columns)) {
                    while (rows.next(good -> {}, rejects::add)) {
                        if (closed) {
                            return;
                        }
                    }
                }
            }
            rejects.publish();
            rejectsWritten = true;
        } catch (IOException e) {
            throw path.failure(e);
        }
    }

    private void closeFile() {
        if (current != null) {
            current.close();
            current = null;
        }
    }

    /** A chunk in progress stops at its next row. */
    @Override
    public void close() {
        closed = true;
        synchronized (this) {
            closeFile();
        }
    }
}
