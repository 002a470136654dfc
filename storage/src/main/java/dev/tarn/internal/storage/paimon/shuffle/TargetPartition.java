package dev.tarn.internal.storage.paimon.shuffle;

import org.apache.paimon.data.BinaryRow;

/**
 * A partition that a write has rows for. Its buckets are the destinations numbered from {@code firstDestination}.
 *
 * @param buckets how many it has, or -1 if the table has no buckets
 */
public record TargetPartition(BinaryRow values, int buckets, long firstDestination) {
    public int bucketOf(long destination) {
        return (int) (destination - firstDestination);
    }
}
