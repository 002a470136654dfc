package dev.tarn.internal.storage.scan;

import java.util.BitSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the readers of one split have taken on between them. Thread-safe. */
public final class Claims {
    private final AtomicInteger pieces = new AtomicInteger();
    private final BitSet counted = new BitSet();
    private final BitSet finished = new BitSet();
    private @Nullable CompletableFuture<Selection> selection;
    private volatile boolean exhausted;
    private boolean prefetched;
    private int tasks;

    /** @param tasks how often the split is queued for a reader */
    public Claims(int tasks) {
        this.tasks = tasks;
    }

    /** Returns the split's selection. The first reader to ask starts it, and it is kept only until the last has ended. */
    @SuppressWarnings("FutureReturnValueIgnored") // Its outcome is passed on.
    public CompletableFuture<Selection> selection(Supplier<CompletableFuture<Selection>> start) {
        CompletableFuture<Selection> shared = new CompletableFuture<>();
        synchronized (this) {
            if (selection != null) {
                return selection;
            }
            selection = shared;
        }
        // A search of cached blocks runs right here, and the other readers should yield meanwhile, not wait for the
        // lock.
        CompletableFuture.completedFuture(start)
                .thenCompose(Supplier::get)
                .handle((found, failure) ->
                        failure == null ? shared.complete(found) : shared.completeExceptionally(failure));
        return shared;
    }

    /** Notes that every piece has a reader, so that no other need open the split. */
    public void exhaust() {
        exhausted = true;
    }

    boolean isExhausted() {
        return exhausted;
    }

    /** Notes that a piece has been read. */
    public synchronized void finish(int piece) {
        finished.set(piece);
    }

    public synchronized boolean isFinished(int piece) {
        return finished.get(piece);
    }

    synchronized void endTask() {
        if (--tasks == 0) {
            selection = null;
        }
    }

    synchronized boolean isOver() {
        return tasks == 0;
    }

    synchronized boolean needsPrefetch() {
        return !prefetched && tasks > 0;
    }

    synchronized boolean isFirstToPrefetch() {
        boolean first = !prefetched;
        prefetched = true;
        return first;
    }

    /** Returns the number of a piece that no reader has had: 0, then 1, and so on. */
    public int nextPiece() {
        return pieces.getAndIncrement();
    }

    /** Returns true the first time it is asked about a part, which several pieces may share but metrics count once. */
    public synchronized boolean isFirstIn(int part) {
        boolean first = !counted.get(part);
        counted.set(part);
        return first;
    }
}
