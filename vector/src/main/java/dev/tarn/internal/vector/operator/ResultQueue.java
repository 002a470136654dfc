package dev.tarn.internal.vector.operator;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.failure.HeapExhaustion;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Hands a query's rows from the workers to the caller, and holds the workers back when the caller is slow. */
public final class ResultQueue implements Sink {
    private static final int MAX_BATCHES = 4;
    private static final long MAX_BYTES = 4 << 20;

    private final List<Type> types;
    private final Arena arena;
    private final Deque<RowStore> ready = new ArrayDeque<>();
    private long readyBytes;
    private @Nullable RowStore lent;
    private @Nullable CompletableFuture<@Nullable Void> room;
    private @Nullable Throwable failure;
    private boolean finished;

    public ResultQueue(List<Type> types, Arena arena) {
        this.types = types;
        this.arena = arena;
    }

    @Override
    public Intake newIntake() {
        return new Intake() {
            @Override
            public void add(Batch batch) {
                RowStore copy = new RowStore(types, arena);
                copy.append(batch);
                put(copy);
            }

            @Override
            public @Nullable CompletableFuture<?> backPressure() {
                return room();
            }
        };
    }

    private synchronized void put(RowStore rows) {
        ready.add(rows);
        readyBytes += rows.byteSize();
        notifyAll();
    }

    private synchronized @Nullable CompletableFuture<?> room() {
        if (room == null && (ready.size() >= MAX_BATCHES || readyBytes >= MAX_BYTES)) {
            room = new CompletableFuture<>();
        }
        return room;
    }

    /** Says that all rows have been added. */
    public synchronized void finish() {
        finished = true;
        notifyAll();
    }

    /** Makes {@link #take} throw from now on, unless it already does. */
    public synchronized void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        notifyAll();
    }

    /**
     * Waits for the next batch, which is valid until the next call. Returns null at the end.
     *
     * @param whileWaiting is run now and then, and may throw
     */
    public @Nullable Batch take(Runnable whileWaiting) throws InterruptedException {
        CompletableFuture<@Nullable Void> waiting;
        Batch batch;
        synchronized (this) {
            while (failure == null && ready.isEmpty() && !finished) {
                wait(HeapExhaustion.LOOK_MILLIS);
                if (ready.isEmpty() && !finished) {
                    whileWaiting.run();
                }
            }
            if (failure != null) {
                throw Failures.translate(failure);
            }
            if (lent != null) {
                lent.close();
            }
            lent = ready.poll();
            if (lent == null) {
                return null;
            }
            readyBytes -= lent.byteSize();
            batch = lent.batchAt(0);
            waiting = room;
            room = null;
        }
        if (waiting != null) {
            waiting.complete(null);
        }
        return batch;
    }
}
