package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.failure.HeapExhaustion;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Runs each load once, however many are waiting for it. Thread-safe. */
final class SharedLoads<K, V> {
    private final Map<K, Loading<V>> loading = new ConcurrentHashMap<>();

    private record Loading<V>(CompletableFuture<V> result, long began) {}

    CompletableFuture<V> get(K key, Supplier<CompletableFuture<V>> load) {
        CompletableFuture<V> mine = new CompletableFuture<>();
        Loading<V> started = new Loading<>(mine, System.nanoTime());
        // A load that met a full heap may never end.
        Loading<V> current = loading.merge(
                key, started, (theirs, ours) -> HeapExhaustion.hasOccurredSince(theirs.began()) ? ours : theirs);
        if (!current.equals(started)) {
            return current.result().copy();
        }
        // Composed, so that even an executor's refusal reaches those who wait.
        return CompletableFuture.completedFuture(load)
                .thenCompose(Supplier::get)
                .whenComplete((value, failure) -> Failures.insist(() -> {
                    loading.remove(key, started);
                    if (value != null) {
                        mine.complete(value);
                    } else {
                        mine.completeExceptionally(failure);
                    }
                }))
                .copy();
    }
}
