package dev.tarn.internal.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import dev.tarn.internal.cache.CacheUsage;
import dev.tarn.internal.vector.exec.QueryCache;
import dev.tarn.internal.vector.spill.PackedRows;
import org.jspecify.annotations.Nullable;

/** An engine's query cache. It lives on the heap, so it gets a small share of that. */
final class BoundedQueryCache implements QueryCache {
    private static final long BYTES = Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 16);
    private static final int SHAPE_OVERHEAD = 500;

    private final Bounded results = new Bounded(BYTES / 8 * 3);
    private final Bounded partials = new Bounded(BYTES / 2);
    private final Cache<Object, Aggregation> aggregations = Caffeine.newBuilder()
            .maximumWeight(BYTES / 8)
            .<Object, Aggregation>weigher(
                    (shape, aggregation) -> SHAPE_OVERHEAD + shape.toString().length())
            .executor(Runnable::run)
            .build();

    @Override
    public Bounded results() {
        return results;
    }

    @Override
    public Bounded partials() {
        return partials;
    }

    @Override
    public Aggregation aggregation(Object shape) {
        return aggregations.get(shape, first -> new Aggregation());
    }

    static final class Bounded implements Shelf {
        private final long limit;
        private final Cache<Object, Entry> entries;

        private record Entry(PackedRows rows, int weight) {}

        Bounded(long limit) {
            this.limit = limit;
            this.entries = Caffeine.newBuilder()
                    .maximumWeight(limit)
                    .<Object, Entry>weigher((key, entry) -> entry.weight())
                    .executor(Runnable::run)
                    .recordStats()
                    .build();
        }

        @Override
        public @Nullable PackedRows find(Object key) {
            Entry entry = entries.getIfPresent(key);
            return entry == null ? null : entry.rows();
        }

        @Override
        public void keep(Object key, long keyBytes, PackedRows rows) {
            long weight = keyBytes + rows.byteSize();
            if (weight <= limit) {
                makeRoom(weight);
                entries.put(key, new Entry(rows, (int) weight));
            }
        }

        /** Left to itself, a full cache would turn away the new version of a table in favour of old ones that were popular. */
        private void makeRoom(long wanted) {
            Policy.Eviction<Object, Entry> eviction =
                    entries.policy().eviction().orElseThrow();
            long lacking = eviction.weightedSize().orElseThrow() + wanted - limit;
            if (lacking > 0) {
                entries.invalidateAll(
                        eviction.coldestWeighted(lacking + limit / 16).keySet());
            }
        }

        @Override
        public void drop(Object key) {
            entries.invalidate(key);
        }

        @Override
        public long limit() {
            return limit;
        }

        CacheUsage usage() {
            entries.cleanUp();
            return new CacheUsage(
                    entries.estimatedSize(),
                    entries.policy().eviction().orElseThrow().weightedSize().orElseThrow(),
                    limit,
                    entries.stats().hitCount(),
                    entries.stats().missCount(),
                    0);
        }
    }
}
