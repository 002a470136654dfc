package dev.tarn.internal.vector.table;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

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

    /** Returns a scan whose rows have no ids. */
    static Scan of(int parallelism, Function<Arena, BatchReader> readers) {
        return new Scan() {
            @Override
            public int parallelism() {
                return parallelism;
            }

            @Override
            public BatchReader newReader(Arena arena) {
                return readers.apply(arena);
            }

            @Override
            public Scan fetch(long[] rowIds, List<Integer> columns) {
                throw new UnsupportedOperationException("these rows have no ids");
            }
        };
    }

    /** Only a table that has a {@link Table#version} has them, and not where there would be too many. */
    default Optional<Parts> parts() {
        return Optional.empty();
    }

    /** Returns something only if all the data was hashed to one number of buckets, by the table's {@link Table#bucketing}. */
    default Optional<Buckets> buckets() {
        return Optional.empty();
    }

    /** Returns a scan of one bucket's rows, with the same row ids. This one must have {@link #buckets}, or be empty. */
    default Scan ofBucket(int bucket) {
        if (parallelism() > 0) {
            throw new IllegalStateException("the scan has no buckets");
        }
        return this;
    }

    /** How many buckets there are, and how many rows are stored in them all and in the fullest, before conditions and deletions. */
    record Buckets(int count, long rows, long fullest) {
        /** Returns whether threads that each take a bucket at a time would seldom stand idle. */
        public boolean keepBusy(int threads) {
            return 3 * fullest * threads <= 2 * rows;
        }
    }
}
