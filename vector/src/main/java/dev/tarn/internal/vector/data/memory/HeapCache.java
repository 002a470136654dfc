package dev.tarn.internal.vector.data.memory;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/** A cache within a {@link HeapBudget}, which evicts from it when others need the room. Thread-safe; a lookup takes no lock. */
public final class HeapCache<K, V> implements Evictable {
    private final String name;
    private final HeapPool pool;
    private final Cache<K, V> entries;
    private final Policy.Eviction<K, V> eviction;
    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();
    private volatile long bytes;

    HeapCache(String name, long mostBytes, ToLongBiFunction<K, V> weigher, HeapPool pool) {
        this.name = name;
        this.pool = pool;
        this.entries = Caffeine.newBuilder()
                .maximumWeight(mostBytes)
                // An entry without weight would never be evicted.
                .<K, V>weigher((key, value) -> (int) Math.min(Integer.MAX_VALUE, weigher.applyAsLong(key, value) + 1))
                .executor(Runnable::run)
                .build();
        this.eviction = entries.policy().eviction().orElseThrow();
    }

    public @Nullable V find(K key) {
        V value = peek(key);
        (value == null ? misses : hits).increment();
        return value;
    }

    /** Finds an entry without counting a hit or a miss. */
    public @Nullable V peek(K key) {
        return entries.getIfPresent(key);
    }

    public void put(K key, V value) {
        entries.put(key, value);
        settle();
    }

    /** Replaces an entry atomically and weighs it again. Null stands for none. */
    public @Nullable V update(K key, Function<@Nullable V, @Nullable V> change) {
        V value = entries.asMap().compute(key, (same, before) -> change.apply(before));
        settle();
        return value;
    }

    public void remove(K key) {
        if (entries.asMap().remove(key) != null) {
            settle();
        }
    }

    public void removeAll(List<K> keys) {
        entries.invalidateAll(keys);
        settle();
    }

    public void clear() {
        entries.invalidateAll();
        settle();
    }

    /** Evicts the least used entries until so many bytes fit. Left to itself, a full cache turns away a new entry in favour of those that were popular once. */
    public void makeRoom(long wanted) {
        long lacking = bytes + wanted - limit();
        if (lacking > 0 && wanted <= limit()) {
            evict(lacking);
        }
    }

    @Override
    public void evict(long wanted) {
        entries.invalidateAll(eviction.<List<K>>coldest(coldest -> {
            List<K> victims = new ArrayList<>();
            Iterator<Policy.CacheEntry<K, V>> next = coldest.iterator();
            for (long freed = 0; freed < wanted && next.hasNext(); ) {
                Policy.CacheEntry<K, V> victim = next.next();
                victims.add(victim.getKey());
                freed += victim.weight();
            }
            return victims;
        }));
        measure();
    }

    private void settle() {
        measure();
        pool.fitCaches();
    }

    private synchronized void measure() {
        entries.cleanUp();
        bytes = eviction.weightedSize().orElseThrow();
    }

    public void setLimit(long mostBytes) {
        eviction.setMaximum(mostBytes);
        settle();
    }

    public String name() {
        return name;
    }

    public long limit() {
        return eviction.getMaximum();
    }

    @Override
    public long bytes() {
        return bytes;
    }

    public long size() {
        return entries.estimatedSize();
    }

    public long hits() {
        return hits.sum();
    }

    public long misses() {
        return misses.sum();
    }
}
