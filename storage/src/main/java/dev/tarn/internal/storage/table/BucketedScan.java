package dev.tarn.internal.storage.table;

import dev.tarn.internal.storage.split.SplitScan;
import dev.tarn.internal.vector.batch.BatchReader;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.scan.Scan;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A scan whose files were all dealt to the same number of buckets, by the function that the table has today.
 *
 * @param splitsByBucket the numbers of each bucket's splits
 */
record BucketedScan(SplitScan whole, Buckets dealt, Map<Integer, List<Integer>> splitsByBucket) implements Scan {
    @Override
    public int parallelism() {
        return whole.parallelism();
    }

    @Override
    public BatchReader newReader(Arena arena) {
        return whole.newReader(arena);
    }

    @Override
    public Scan fetch(long[] rowIds, List<Integer> columns) {
        return whole.fetch(rowIds, columns);
    }

    @Override
    public Optional<Buckets> buckets() {
        return Optional.of(dealt);
    }

    @Override
    public Scan ofBucket(int bucket) {
        return whole.only(splitsByBucket.getOrDefault(bucket, List.of()));
    }
}
