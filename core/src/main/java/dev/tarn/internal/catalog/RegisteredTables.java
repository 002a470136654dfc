package dev.tarn.internal.catalog;

import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.HeapClaim;
import dev.tarn.internal.vector.table.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One session's tables of the application's own rows, and the heap that they take. Thread-safe. */
public final class RegisteredTables {
    private final Map<String, Copy> byName = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);
    private final HeapBudget heap;

    private record Copy(Table table, HeapClaim claim) {}

    public RegisteredTables(HeapBudget heap) {
        this.heap = heap;
    }

    public void put(String name, Function<HeapClaim, Table> copying) {
        HeapClaim claim = heap.newClaim();
        try {
            release(byName.put(name, new Copy(copying.apply(claim), claim)));
        } catch (RuntimeException | Error e) {
            claim.close();
            throw e;
        }
    }

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    public Optional<Table> find(String name) {
        return Optional.ofNullable(byName.get(name)).map(Copy::table);
    }

    public boolean remove(String name) {
        return release(byName.remove(name));
    }

    public void clear() {
        List.copyOf(byName.keySet()).forEach(this::remove);
    }

    private static boolean release(@Nullable Copy copy) {
        if (copy != null) {
            copy.claim().close();
        }
        return copy != null;
    }
}
