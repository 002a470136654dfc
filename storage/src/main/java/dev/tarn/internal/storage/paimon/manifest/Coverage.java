package dev.tarn.internal.storage.paimon.manifest;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which of a partition's metadata is held, or wanted.
 *
 * @param buckets null for all; never changed. Files that have no bucket yet are always covered.
 * @param fields the ids of the columns whose statistics are
 */
public record Coverage(@Nullable BitSet buckets, Set<Integer> fields) {
    /** All files, without statistics. */
    public static final Coverage FILES = new Coverage(null, Set.of());

    boolean has(int bucket) {
        return buckets == null || bucket < 0 || buckets.get(bucket);
    }

    boolean covers(Coverage other) {
        return fields.containsAll(other.fields) && (buckets == null || buckets.equals(union(buckets, other.buckets)));
    }

    Coverage union(Coverage other) {
        Set<Integer> both = new HashSet<>(fields);
        both.addAll(other.fields);
        return new Coverage(
                union(buckets, other.buckets), both.size() == other.fields.size() ? other.fields : Set.copyOf(both));
    }

    /** Null stands for all buckets. */
    public static @Nullable BitSet union(@Nullable BitSet some, @Nullable BitSet others) {
        if (some == null || others == null) {
            return null;
        }
        BitSet both = (BitSet) some.clone();
        both.or(others);
        return both;
    }
}
