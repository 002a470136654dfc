package dev.tarn.internal.vector.scan;

import dev.tarn.internal.vector.batch.BatchReader;
import dev.tarn.internal.vector.memory.Arena;
import java.util.List;

/** The data of a table that may match a request. It holds nothing that needs closing. Thread-safe. */
public interface Scan {
    /** Returns how many readers could be kept busy at most; 0 when there is nothing to read. */
    int parallelism();

    /** Returns one more reader. Readers share the work, and together return each row once. */
    BatchReader newReader(Arena arena);

    /**
     * Returns a scan of rows that this one has returned, for more of their columns, under the same metrics.
     *
     * @param rowIds distinct values of {@link ScanRequest#ROW_ID}, rising
     * @param columns as in {@link ScanRequest#columns}
     */
    Scan fetch(long[] rowIds, List<Integer> columns);
}
