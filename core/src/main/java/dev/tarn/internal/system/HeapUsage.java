package dev.tarn.internal.system;

import dev.tarn.internal.cache.CacheUsage;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.HeapCache;
import java.util.Map;
import java.util.TreeMap;

/** What an engine keeps on the heap, as users see it. */
public record HeapUsage(HeapBudget heap) {
    /** Returns each kind of cache by its name. */
    public Map<String, CacheUsage> caches() {
        Map<String, CacheUsage> byName = new TreeMap<>();
        for (HeapCache<?, ?> cache : heap.caches()) {
            byName.merge(
                    cache.name(),
                    new CacheUsage(cache.size(), cache.bytes(), cache.limit(), cache.hits(), cache.misses(), 0),
                    this::sum);
        }
        return byName;
    }

    private CacheUsage sum(CacheUsage a, CacheUsage b) {
        return new CacheUsage(
                a.entries() + b.entries(),
                a.bytes() + b.bytes(),
                Math.min(heap.limit(), a.limit() + b.limit()),
                a.hits() + b.hits(),
                a.misses() + b.misses(),
                0);
    }

    /** Returns what statements have reserved, such as sketches, bitmaps and the buffers of writers. */
    CacheUsage statements() {
        return new CacheUsage(0, heap.reservedBytes(), heap.limit(), 0, 0, 0);
    }

    CacheUsage total() {
        heap.fitCaches();
        return new CacheUsage(0, heap.reservedBytes() + heap.cachedBytes(), heap.limit(), 0, 0, 0);
    }
}
