package dev.tarn.internal.vector.table;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;

/** What one scan ruled out and read. Thread-safe. */
public final class ScanMetrics {
    /**
     * The counters. A {@code _TOTAL} of partitions, buckets or files is the whole table's, and a bucket is counted once
     * per partition. Row groups are those of the files opened, and pages those of the columns wanted in the row
     * groups kept. A row group or page is kept when it is decoded.
     */
    public enum Counter {
        PARTITIONS_KEPT,
        PARTITIONS_TOTAL,
        BUCKETS_KEPT,
        BUCKETS_TOTAL,
        FILES_KEPT,
        FILES_TOTAL,
        /** Fewer than those kept when a limit or a cut-off spares some. Fetching from a file again adds nothing. */
        FILES_OPENED,
        /** Files whose statistics stood in for their rows. */
        FILES_SUMMARIZED,
        ROW_GROUPS_KEPT,
        ROW_GROUPS_TOTAL,
        PAGES_KEPT,
        PAGES_TOTAL,
        /** The size of all the table's data files. */
        TABLE_BYTES,
        BYTES_FROM_MEMORY,
        BYTES_FROM_DISK,
        BYTES_FROM_SOURCE,
        /** Those that our decoder made to a remote store. */
        REQUESTS,
        /** Files, or runs that merge, whose share of an aggregation came from the query cache. */
        PARTS_FROM_CACHE,
        /** The pages and dictionaries gone through, as they are once decompressed. */
        DECODED_BYTES,
        /** Manifests and manifest lists that were not in the manifest cache. */
        MANIFESTS_READ,
        /** How many waves have been planned, of a scan that is not planned at once. What was kept is counted in those alone. */
        WAVES,
        /** Pieces of row groups whose rows were found by an index that lookups had built. */
        ROW_INDEXES,
        /** Files whose inverted index was asked. */
        INDEXED_FILES,
        /** Files that were scanned because their inverted index is missing or damaged. */
        UNINDEXED_FILES,
        /** The rows of the former that the index left. */
        INDEXED_ROWS_KEPT,
        INDEXED_ROWS_TOTAL,
        /** Files whose rows were counted by their index alone. */
        FILES_COUNTED,
        /** Sorted runs whose keys we merged. */
        MERGED_RUNS,
        /** Splits that Paimon's ORC reader served, in column batches. */
        ORC_SPLITS,
        /** Splits that Paimon's row reader served in place of our decoder. */
        PAIMON_READER_SPLITS
    }

    private final AtomicLongArray counts = new AtomicLongArray(Counter.values().length);
    private final CompletableFuture<Boolean> requested = new CompletableFuture<>();
    private final String table;

    /** Creates the counters of a scan that no profile will show. */
    public ScanMetrics() {
        this("");
    }

    public ScanMetrics(String table) {
        this.table = table;
    }

    /** Returns the {@link Table#name} of what is scanned. */
    public String table() {
        return table;
    }

    @SuppressWarnings("EnumOrdinal")
    public void add(Counter counter, long amount) {
        counts.addAndGet(counter.ordinal(), amount);
    }

    @SuppressWarnings("EnumOrdinal")
    public long get(Counter counter) {
        return counts.get(counter.ordinal());
    }

    /** Counts a request to a remote store, as it begins. */
    public void noteRequest() {
        add(Counter.REQUESTS, 1);
        requested.complete(true);
    }

    /** Returns a future that is done once there has been such a request. */
    public CompletableFuture<?> firstRequest() {
        return requested;
    }

    /** Adds the pages, the bytes read and the requests of another pass over the same files. */
    public void addWork(ScanMetrics pass) {
        for (Counter counter : List.of(
                Counter.PAGES_KEPT,
                Counter.PAGES_TOTAL,
                Counter.BYTES_FROM_MEMORY,
                Counter.BYTES_FROM_DISK,
                Counter.BYTES_FROM_SOURCE,
                Counter.REQUESTS)) {
            add(counter, pass.get(counter));
        }
    }
}
