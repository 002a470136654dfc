package dev.tarn.internal.storage.merge;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Remembers which rows lost a whole merge. Files never change, so neither does that. Thread-safe. */
public final class MergeCache {
    private static final long CAPACITY_BYTES =
            Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 16);
    private static final int BYTES_PER_FILE = 300;

    private final Cache<Key, List<RoaringBitmap>> losers = Caffeine.newBuilder()
            .maximumWeight(CAPACITY_BYTES)
            .<Key, List<RoaringBitmap>>weigher((key, bitmaps) -> weigh(bitmaps))
            .executor(Runnable::run)
            .build();

    /** A rule, and what identifies each file and its deletion vector, run after run. */
    public record Key(MergeRule rule, List<Object> files) {}

    @Nullable
    List<RoaringBitmap> find(Key key) {
        return losers.getIfPresent(key);
    }

    void put(Key key, List<RoaringBitmap> found) {
        found.forEach(RoaringBitmap::runOptimize);
        losers.put(key, found);
    }

    private static int weigh(List<RoaringBitmap> bitmaps) {
        return (int) Math.min(
                Integer.MAX_VALUE,
                bitmaps.stream()
                        .mapToLong(bitmap -> BYTES_PER_FILE + bitmap.getLongSizeInBytes())
                        .sum());
    }
}
