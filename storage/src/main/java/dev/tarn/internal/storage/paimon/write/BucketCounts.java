package dev.tarn.internal.storage.paimon.write;

import dev.tarn.internal.storage.paimon.table.PaimonTable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.schema.TableSchema;

/** Says how many buckets a partition has. When 'bucket' is altered, a partition keeps its number until it is overwritten. For one thread at a time. */
final class BucketCounts implements ToIntFunction<BinaryRow> {
    private final PaimonTable base;
    private final boolean replacing;
    private final Map<BinaryRow, Integer> counts = new HashMap<>();

    /** @param replacing whether the partitions written lose what they have now */
    BucketCounts(PaimonTable base, boolean replacing) {
        this.base = base;
        this.replacing = replacing;
    }

    @Override
    public int applyAsInt(BinaryRow partition) {
        TableSchema schema = base.definition().stored();
        if (replacing || schema.numBuckets() <= 0 || schema.id() == 0 || base.snapshot() == null) {
            return schema.numBuckets();
        }
        Integer count = counts.get(partition);
        if (count == null) {
            Iterator<ManifestEntry> files = base.listFiles()
                    .withPartitionFilter(List.of(partition))
                    .onlyReadRealBuckets()
                    .dropStats()
                    .readFileIterator();
            int existing = files.hasNext() ? files.next().totalBuckets() : 0;
            count = existing > 0 ? existing : schema.numBuckets();
            counts.put(partition.copy(), count);
        }
        return count;
    }
}
