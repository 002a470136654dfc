package dev.tarn.internal.storage.text;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.scan.ScanMetrics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads some columns of the files in order, a bounded chunk at a time. It blocks, so it runs on an I/O thread; any thread may close it. */
final class TextCursor implements AutoCloseable {
    private static final int CHUNK_BYTES = 512 << 10;
    private static final int CHUNK_CELLS = 64 << 10;

    private final Iterator<TextFile> files;
    private final List<Integer> columns;
    private final @Nullable Path rejectsPath;
    private final ScanMetrics metrics;
    private TextFile.@Nullable Rows current;
    private @Nullable RejectsFile rejects;
    private volatile boolean closed;

    TextCursor(List<TextFile> files, List<Integer> columns, @Nullable Path rejectsPath, ScanMetrics metrics) {
        this.files = files.iterator();
        this.columns = columns;
        this.rejectsPath = rejectsPath;
        this.metrics = metrics;
    }

    /** Returns rows of physical values that fit in one batch; none at the end. */
    synchronized List<@Nullable Object[]> nextChunk() {
        if (rejectsPath != null && rejects == null && !closed) {
            rejects = new RejectsFile(rejectsPath);
        }
        List<@Nullable Object[]> chunk = new ArrayList<>();
        while (chunk.isEmpty() && !closed && (current != null || files.hasNext())) {
            if (current == null) {
                current = files.next().open(columns);
                metrics.add(ScanMetrics.Counter.FILES_OPENED, 1);
                metrics.add(ScanMetrics.Counter.BYTES_FROM_SOURCE, current.bytesRead());
            }
            fill(chunk, current);
        }
        // Before the scan ends, and so before a load commits.
        if (chunk.isEmpty() && rejects != null && !closed) {
            rejects.publish();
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
        if (rejects == null) {
            throw row.toFailure();
        }
        rejects.add(row);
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
            try {
                closeFile();
            } finally {
                if (rejects != null) {
                    rejects.close();
                }
            }
        }
    }
}
