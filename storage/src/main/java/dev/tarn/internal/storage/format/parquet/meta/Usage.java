package dev.tarn.internal.storage.format.parquet.meta;

import java.util.concurrent.atomic.AtomicLong;

/** How much a chunk has been read while its footer was cached, which decides what is worth deriving from it. Thread-safe. */
public final class Usage {

    private final AtomicLong rowsSearched = new AtomicLong();
    private int latestScan;
    private int scans;

    /** Notes that a scan reads the chunk, and returns how many did before it. A scan counts once, though it may come for each piece. */
    public synchronized int noteRead(Object scan) {
        int id = System.identityHashCode(scan);
        if (scans == 0 || id != latestScan) {
            latestScan = id;
            scans = Math.max(scans, scans + 1);
        }
        return scans - 1;
    }

    /** Adds to the rows that searches have gone through, and returns the sum. */
    public long addSearched(long rows) {
        return rowsSearched.addAndGet(rows);
    }
}
