package dev.tarn.internal.result;

import java.time.Duration;

/**
 * Looks for results that the application has dropped unclosed, when their places or their memory are needed. Thread-safe.
 *
 * <p>Only the garbage collector can tell, and it may have no reason to run: what they hold is not on the heap, and statements
 * that wait allocate nothing. So a collection is asked for, as the JDK does for direct buffers, but seldom: only for a result that
 * has lain unread and that no earlier collection has vouched for.
 */
public final class DroppedResults {
    private static final long UNREAD_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long LOOK_NANOS = Duration.ofMillis(250).toNanos();
    private static final long COLLECTION_NANOS = Duration.ofSeconds(30).toNanos();

    private final OpenCursors cursors;
    private long nextLook = System.nanoTime();
    private long lastCollection = System.nanoTime();

    public DroppedResults(OpenCursors cursors) {
        this.cursors = cursors;
    }

    public void hunt() {
        if (isCollectionDue()) {
            System.gc();
        }
    }

    private synchronized boolean isCollectionDue() {
        long now = System.nanoTime();
        if (now - nextLook < 0) {
            return false;
        }
        boolean suspects = cursors.list().stream()
                .flatMapToLong(cursor -> cursor.unreadSince().stream())
                .anyMatch(since -> now - since > UNREAD_NANOS && since - (lastCollection - UNREAD_NANOS) > 0);
        nextLook = now + (suspects ? COLLECTION_NANOS : LOOK_NANOS);
        lastCollection = suspects ? now : lastCollection;
        return suspects;
    }
}
