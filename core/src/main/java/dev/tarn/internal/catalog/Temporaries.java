package dev.tarn.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.catalog.Temporary;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.table.view.View;
import dev.tarn.internal.workload.TableWriteLocks;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One session's temporary tables and views, and the memory that they take. Thread-safe. */
public final class Temporaries {
    private static final int BYTES_PER_ENTRY = 1000;

    private final MemoryBudget budget;
    private final TableWriteLocks writers = new TableWriteLocks();
    private final Map<String, Held> held = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private volatile Map<String, Temporary> current = Map.of();
    private boolean closed;

    /** @param rows null for a view */
    private record Held(Temporary shown, @Nullable TemporaryRows rows, Arena memory) {}

    public Temporaries(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Returns them as they are now, by names that match in any case. */
    public Map<String, Temporary> current() {
        return current;
    }

    /** Runs {@code work} while no other statement of the session changes any of them. */
    public void exclusively(Runnable checkCancelled, Runnable work) {
        writers.take(Temporary.CATALOG, checkCancelled, work);
    }

    public synchronized TemporaryRows rowsOf(Temporary.OfTable table) {
        checkOpen();
        return requireNonNull(requireNonNull(held.get(table.name())).rows());
    }

    public void put(TemporaryRows rows) {
        put(rows.asTable(), rows, rows.byteSize());
    }

    public void put(View view) {
        put(
                new Temporary.OfView(view),
                null,
                (long) Character.BYTES * view.sql().length());
    }

    /** Changes nothing if there is no room. */
    private synchronized void put(Temporary shown, @Nullable TemporaryRows rows, long bytes) {
        checkOpen();
        Held before = held.get(shown.name());
        Arena memory = before == null ? budget.newArena() : before.memory();
        long growth = BYTES_PER_ENTRY + bytes - memory.heapBytes();
        if (growth > 0) {
            memory.reserveHeap(growth);
        } else {
            memory.releaseHeap(-growth);
        }
        held.put(shown.name(), new Held(shown, rows, memory));
        publish();
    }

    public synchronized void remove(String name) {
        Held removed = held.remove(name);
        publish();
        if (removed != null) {
            removed.memory().close();
        }
    }

    private void publish() {
        Map<String, Temporary> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        held.values().forEach(each -> all.put(each.shown().name(), each.shown()));
        current = Collections.unmodifiableMap(all);
    }

    private void checkOpen() {
        if (closed) {
            throw Failures.cancelled();
        }
    }

    /** Drops them all. A statement that is still running can add none. */
    public synchronized void close() {
        closed = true;
        current = Map.of();
        held.values().forEach(each -> each.memory().close());
        held.clear();
    }
}
