package dev.tarn.internal.storage.paimon.shuffle;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.apache.paimon.data.BinaryRow;

/** Numbers the destinations of one write. Thread-safe. */
public final class TargetPartitions {
    private final ToIntFunction<BinaryRow> bucketCounts;
    private final Map<BinaryRow, TargetPartition> byValues = new HashMap<>();
    private final NavigableMap<Long, TargetPartition> byFirstDestination = new TreeMap<>();
    private long destinations;

    /** @param bucketCounts says how many buckets a partition has; it is called by one thread at a time */
    public TargetPartitions(ToIntFunction<BinaryRow> bucketCounts) {
        this.bucketCounts = bucketCounts;
    }

    synchronized TargetPartition withValues(BinaryRow values) {
        TargetPartition partition = byValues.get(values);
        if (partition == null) {
            partition = new TargetPartition(values.copy(), bucketCounts.applyAsInt(values), destinations);
            byValues.put(partition.values(), partition);
            byFirstDestination.put(destinations, partition);
            destinations += Math.max(1, partition.buckets());
        }
        return partition;
    }

    /** Returns those that have been met so far. */
    public synchronized List<TargetPartition> all() {
        return List.copyOf(byFirstDestination.values());
    }

    public synchronized TargetPartition containing(long destination) {
        return requireNonNull(byFirstDestination.floorEntry(destination)).getValue();
    }
}
