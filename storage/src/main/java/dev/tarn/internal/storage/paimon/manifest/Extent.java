package dev.tarn.internal.storage.paimon.manifest;

import java.util.List;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.jspecify.annotations.Nullable;

/**
 * What one manifest does to one partition, without the entries themselves.
 *
 * @param values the physical value of each partition key
 * @param firstBlock the first of the manifest's Avro blocks that has one of the entries
 * @param envelopes of the files that are added, one for each schema and number of buckets
 */
record Extent(
        ManifestFileMeta manifest,
        BinaryRow partition,
        List<@Nullable Object> values,
        PartitionDirectory directory,
        int firstBlock,
        int lastBlock,
        Tally tally,
        List<Envelope> envelopes) {
    private static final int FIXED_BYTES = 500;
    private static final int KEY_BYTES = 100;

    /** Estimates the heap that this takes. */
    long weight() {
        return FIXED_BYTES
                + (long) KEY_BYTES * values.size()
                + (long) Long.BYTES * tally.buckets()
                + envelopes.stream().mapToLong(Envelope::weight).sum();
    }
}
