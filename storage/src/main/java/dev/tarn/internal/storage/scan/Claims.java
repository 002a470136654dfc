package dev.tarn.internal.storage.scan;

import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;

/** What the readers of one split have taken on between them. Thread-safe. */
public final class Claims {
    private final AtomicInteger pieces = new AtomicInteger();
    private final BitSet counted = new BitSet();
    private final BitSet finished = new BitSet();
    private boolean prefetched;
    private int tasks;

    /** @param tasks how often the split is queued for a reader */
    public Claims(int tasks) {
        this.tasks = tasks;
    }

    /** Notes that a piece has been read. */
    public synchronized void finish(int piece) {
        finished.set(piece);
    }

    public synchronized boolean isFinished(int piece) {
        return finished.get(piece);
    }

    synchronized void endTask() {
        tasks--;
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
