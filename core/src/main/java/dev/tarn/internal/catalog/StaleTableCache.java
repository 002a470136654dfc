package dev.tarn.internal.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.internal.sql.catalog.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What names were found to stand for, for the queries of sessions with a {@code max_staleness}. Thread-safe. */
public final class StaleTableCache {
    private static final int REMEMBERED = 4096;

    private final Cache<Object, Look> looks = Caffeine.newBuilder()
            .maximumSize(REMEMBERED)
            .executor(Runnable::run)
            .build();
    private final AtomicLong changes = new AtomicLong();

    private record Look(Optional<?> found, long startedAt, long changesBefore) {}

    /** Returns what a look found that began no longer ago than {@code age}, or else looks now. */
    public <T> Optional<T> get(Class<T> kind, TableName name, Duration age, Supplier<Optional<T>> looking) {
        if (age.isZero()) {
            return looking.get();
        }
        Look look = recent(kind, name, age);
        if (look == null) {
            long now = System.nanoTime();
            long seen = changes.get();
            look = new Look(looking.get(), now, seen);
            looks.put(List.of(kind, name), look);
        }
        return look.found().map(kind::cast);
    }

    public boolean has(Class<?> kind, TableName name, Duration age) {
        return !age.isZero() && recent(kind, name, age) != null;
    }

    private @Nullable Look recent(Class<?> kind, TableName name, Duration age) {
        Look look = looks.getIfPresent(List.of(kind, name));
        return look != null
                        && look.changesBefore() == changes.get()
                        && System.nanoTime() - look.startedAt() <= age.toNanos()
                ? look
                : null;
    }

    /** Returns how often {@link #forget} has been called. */
    public long changes() {
        return changes.get();
    }

    /** Notes that this engine may have changed something, which its own queries must see at once. */
    public void forget() {
        changes.incrementAndGet();
    }

    /** Also lets go of the tables that it has found. */
    public void clear() {
        forget();
        looks.invalidateAll();
    }
}
