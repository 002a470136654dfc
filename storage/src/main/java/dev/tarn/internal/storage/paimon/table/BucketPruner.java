package dev.tarn.internal.storage.paimon.table;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.bucket.BucketFunction;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Rules out the buckets to which none of the wanted keys hashes, with the table's own bucket function. For one scan.
 *
 * <p>A rescaled table has partitions with different numbers of buckets, so each file is judged by its own.
 */
final class BucketPruner {
    private final List<List<@Nullable Object>> keys;
    private final RowType keyType;
    private final BucketFunction function;
    private final InternalRowSerializer serializer;
    private final Map<Integer, BitSet> wantedByTotal = new HashMap<>();

    private BucketPruner(List<List<@Nullable Object>> keys, TableDefinition.BucketKey bucketKey) {
        this.keys = keys;
        // A filter may allow NULL where the column does not.
        this.keyType = new RowType(bucketKey.keyType().getFields().stream()
                .map(field -> field.newType(field.type().copy(true)))
                .toList());
        this.function = BucketFunction.create(bucketKey.function(), keyType);
        this.serializer = new InternalRowSerializer(keyType);
    }

    /** Returns null when no bucket can be ruled out. */
    static @Nullable BucketPruner of(TableDefinition table, ScanRequest request) {
        TableDefinition.BucketKey bucketKey = table.bucketKey();
        if (bucketKey == null || !request.uses(Shortcut.BUCKET_PRUNING)) {
            return null;
        }
        List<List<@Nullable Object>> keys = BucketKeys.allowedBy(request.constraint(), bucketKey.columns());
        return keys == null ? null : new BucketPruner(keys, bucketKey);
    }

    /** Judges a file whose rows were hashed as they would be today. */
    boolean mightMatch(DataFile file) {
        BitSet wanted = wantedOf(file.totalBuckets());
        return wanted == null || wanted.get(file.bucket());
    }

    /** Returns which of so many buckets may match, or null if the number is not known. The set must not be changed. */
    @Nullable
    BitSet wantedOf(int total) {
        return total <= 0 ? null : wantedByTotal.computeIfAbsent(total, this::wanted);
    }

    private BitSet wanted(int total) {
        BitSet buckets = new BitSet();
        for (int i = 0; i < keys.size() && buckets.nextClearBit(0) < total; i++) {
            try {
                buckets.set(function.bucket(serializer.toBinaryRow(toRow(keys.get(i))), total));
            } catch (TarnException e) {
                // The value does not fit the column, so no row has it.

            }
        }
        return buckets;
    }

    private GenericRow toRow(List<@Nullable Object> key) {
        GenericRow row = new GenericRow(key.size());
        for (int i = 0; i < key.size(); i++) {
            Object value = key.get(i);
            row.setField(i, value == null ? null : PaimonValues.toPaimon(value, keyType.getTypeAt(i)));
        }
        return row;
    }
}
