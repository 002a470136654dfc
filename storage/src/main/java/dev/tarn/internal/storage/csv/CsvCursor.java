package dev.tarn.internal.storage.csv;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.scan.ScanMetrics;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads some columns of the files in order, a bounded chunk at a time. It blocks, so it runs on an I/O thread; any thread may close it. */
final class CsvCursor implements AutoCloseable {
    private static final int CHUNK_BYTES = 512 << 10;
    private static final int CHUNK_CELLS = 64 << 10;

    private final CsvContents contents;
    private final List<Integer> columns;
    private final ScanMetrics metrics;
    private final Iterator<CsvFile> files;
    private @Nullable OpenFile current;
    private volatile boolean closed;

    CsvCursor(CsvContents contents, List<Integer> columns, ScanMetrics metrics) {
        this.contents = contents;
        this.columns = columns;
        this.metrics = metrics;
        files = contents.files().iterator();
    }

    /** Returns rows of physical values that fit in one batch; none at the end. */
    synchronized List<@Nullable Object[]> nextChunk() {
        List<@Nullable Object[]> chunk = new ArrayList<>();
        while (chunk.isEmpty() && !closed && (current != null || files.hasNext())) {
            if (current == null) {
                CsvFile file = files.next();
                current = new OpenFile(file, file.positionsOf(contents.files().get(0)), file.open());
                metrics.add(ScanMetrics.Counter.FILES_OPENED, 1);
                metrics.add(
                        ScanMetrics.Counter.BYTES_FROM_SOURCE, current.records().bytesRead());
            }
            fill(chunk, current);
        }
        return chunk;
    }

    private void fill(List<@Nullable Object[]> chunk, OpenFile open) {
        int mostRows = Math.min(Batch.MAX_ROWS, CHUNK_CELLS / Math.max(1, columns.size()));
        long start = open.records().bytesRead();
        while (!closed && chunk.size() < mostRows && open.records().bytesRead() - start < CHUNK_BYTES) {
            CsvRow row = open.file().next(open.records());
            if (row == null) {
                closeFile();
                break;
            }
            chunk.add(convert(row, open));
        }
        metrics.add(ScanMetrics.Counter.BYTES_FROM_SOURCE, open.records().bytesRead() - start);
    }

    private @Nullable Object[] convert(CsvRow row, OpenFile open) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            int position = open.positions()[columns.get(i)];
            String cell = row.cell(position);
            if (!contents.options().isNull(cell)) {
                CellReader reader = contents.readers().get(columns.get(i));
                values[i] = reader.read(cell);
                if (values[i] == null) {
                    throw row.invalid(
                            open.file().names().get(position),
                            cell,
                            "is not a %s. The file changed while it was being read: run the statement again."
                                    .formatted(reader.type()));
                }
            }
        }
        return values;
    }

    private synchronized void closeFile() {
        if (current != null) {
            current.records().close();
            current = null;
        }
    }

    /** A chunk in progress stops at its next row. */
    @Override
    public void close() {
        closed = true;
        closeFile();
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record OpenFile(CsvFile file, int[] positions, CsvRecords records) {}
}
