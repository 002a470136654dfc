package dev.tarn.internal.storage.paimon.keyed;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.Iterator;
import java.util.Map;
import java.util.SortedMap;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.index.IndexFileMeta;

/** Chooses buckets for one partition's new keys as Paimon does: it fills those that there are, and then adds others. */
final class BucketAllocator {
    private final Map<Integer, IndexFileMeta> existing;
    private final long keysPerBucket;
    private final int mostBuckets;
    private final Iterator<Integer> untried;
    private final boolean isAlone;
    private int nextUnused;
    private int current;
    private long room;

    BucketAllocator(SortedMap<Integer, IndexFileMeta> existing, CoreOptions options) {
        this.existing = existing;
        this.keysPerBucket = Math.max(1, options.dynamicBucketTargetRowNum());
        this.mostBuckets = options.dynamicBucketMaxBuckets();
        this.untried = existing.keySet().iterator();
        advance();
        this.isAlone = existing.isEmpty() || existing.lastKey() == 0;
    }

    /**
     * Takes room for a row in bucket 0 if it must go there whether or not its key is new, since there is no other and that
     * one is not full. This ends before any key is assigned.
     */
    boolean takeOnlyBucket() {
        return isAlone && room-- > 0;
    }

    int assign(int hash) {
        while (room <= 0) {
            if (!advance()) {
                return Math.floorMod(hash, mostBuckets);
            }
        }
        room--;
        return current;
    }

    /** Moves on to another bucket, unless the table allows no more. */
    private boolean advance() {
        if (untried.hasNext()) {
            current = untried.next();
            room = keysPerBucket - requireNonNull(existing.get(current)).rowCount();
            return true;
        }
        while (existing.containsKey(nextUnused)) {
            nextUnused++;
        }
        if (mostBuckets > 0 && nextUnused >= mostBuckets) {
            return false;
        }
        if (nextUnused >= Short.MAX_VALUE) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "A partition cannot have more than %,d dynamic buckets. Raise '%s', which is %d."
                            .formatted(
                                    Short.MAX_VALUE, CoreOptions.DYNAMIC_BUCKET_TARGET_ROW_NUM.key(), keysPerBucket));
        }
        current = nextUnused++;
        room = keysPerBucket;
        return true;
    }
}
