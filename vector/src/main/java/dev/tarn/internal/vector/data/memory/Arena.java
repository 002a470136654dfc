package dev.tarn.internal.vector.data.memory;

import dev.tarn.internal.vector.data.failure.Failures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Owns buffers, reservations and other resources, and releases them together. Thread-safe. */
public final class Arena implements AutoCloseable {
    private final MemoryBudget budget;
    private final @Nullable Arena parent;
    private final Set<AutoCloseable> owned = new LinkedHashSet<>();
    private final HeapClaim heap;
    private @Nullable Map<Class<?>, Object> shared;
    private long reserved;
    private boolean closed;

    /** Made beforehand, since an arena must close even when the heap is full. */
    private final Runnable sealing = this::seal;

    private List<AutoCloseable> closing = List.of();

    Arena(MemoryBudget budget, @Nullable Arena parent) {
        this.budget = budget;
        this.parent = parent;
        this.heap = budget.heap().newClaim();
    }

    public MemoryBudget budget() {
        return budget;
    }

    /** Returns an arena that closes with this one, or sooner. */
    public Arena newChild() {
        return own(new Arena(budget, this));
    }

    /** Returns a child that, with all its descendants, is used by one thread at a time. */
    public Arena newTaskChild() {
        Arena child = newChild();
        child.shared = new HashMap<>();
        return child;
    }

    /** Returns an empty buffer, which costs nothing until it grows. */
    public Buffer newBuffer() {
        return new Buffer(this);
    }

    /** Closes {@code resource} with this arena, latest first. */
    public synchronized <T extends AutoCloseable> T own(T resource) {
        checkOpen();
        owned.add(resource);
        return resource;
    }

    /**
     * Returns the one instance of {@code kind} of the task that this arena belongs to, made on first use in {@link #newTaskChild its arena}.
     * Outside a task, each call makes another.
     */
    public <T> T sharedInTask(Class<T> kind, Function<Arena, T> maker) {
        for (Arena arena = this; arena != null; arena = arena.parent) {
            Arena owner = arena;
            if (owner.shared != null) {
                return kind.cast(owner.shared.computeIfAbsent(kind, unused -> maker.apply(owner)));
            }
        }
        return maker.apply(this);
    }

    /** Takes back a resource that its user closes early. */
    public synchronized void disown(AutoCloseable resource) {
        owned.remove(resource);
    }

    /**
     * Charges memory outside the heap that is not in a buffer, such as pinned blocks.
     *
     * @throws TarnException when the budget has no room
     */
    public void reserve(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("negative size " + bytes);
        }
        budget.reserve(bytes);
        synchronized (this) {
            if (closed) {
                budget.release(bytes);
            }
            checkOpen();
            reserved += bytes;
        }
    }

    /** Charges objects on the Java heap before they are allocated. They count towards both budgets. */
    public void reserveHeap(long bytes) {
        reserve(bytes);
        try {
            heap.reserve(bytes);
        } catch (RuntimeException e) {
            release(bytes);
            throw e;
        }
    }

    /** Returns part of what {@link #reserveHeap} charged. */
    public void releaseHeap(long bytes) {
        heap.release(bytes);
        release(bytes);
    }

    /** Returns the part of {@link #reservedBytes} that is on the heap. */
    public long heapBytes() {
        return heap.bytes();
    }

    /** Returns the bytes charged to this arena itself, without its children. */
    public synchronized long reservedBytes() {
        return reserved;
    }

    /** Returns part of what {@link #reserve} charged. */
    public synchronized void release(long bytes) {
        long held = Math.min(bytes, reserved);
        reserved -= held;
        budget.release(held);
    }

    private void seal() {
        closing = new ArrayList<>(owned);
        closed = true;
        owned.clear();
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the arena is closed");
        }
    }

    /** Releases everything. No thread may still be using it. */
    @Override
    public void close() {
        List<AutoCloseable> resources;
        synchronized (this) {
            if (closed) {
                return;
            }
            Failures.insist(sealing);
            resources = closing;
            closing = List.of();
        }
        Throwable failure = null;
        for (int i = resources.size() - 1; i >= 0; i--) {
            try {
                resources.get(i).close();
            } catch (Exception | Error e) {
                failure = failure == null ? e : failure;
            }
        }
        heap.close();
        release(Long.MAX_VALUE);
        if (parent != null) {
            parent.disown(this);
        }
        if (failure != null) {
            throw Failures.translate(failure);
        }
    }
}
