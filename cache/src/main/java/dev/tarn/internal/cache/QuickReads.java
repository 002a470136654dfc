package dev.tarn.internal.cache;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Learns whether reads of local files come from the operating system's cache. Such a read waits for nothing, so the
 * reader does it itself and saves handing it to an I/O thread and back. Slow reads end that for a while. Thread-safe.
 */
final class QuickReads {
    private static final int LONGEST_BYTES = 1 << 20;
    /** Less than any disk needs to open a file and begin to read it. Each byte may take another nanosecond. */
    private static final long QUICK_NANOS = 80_000;
    /** So many quick reads in a row earn trust, and as many more make up for a thread that was merely descheduled. */
    private static final int TRUSTED = 8;

    /** Races lose a count at worst. */
    private final AtomicInteger credit = new AtomicInteger();

    boolean isExpected(ByteSource source, long bytes) {
        return mayBeQuick(source, bytes) && credit.get() >= TRUSTED;
    }

    void note(ByteSource source, long bytes, long nanos) {
        if (mayBeQuick(source, bytes)) {
            credit.updateAndGet(before ->
                    nanos < QUICK_NANOS + bytes ? Math.min(2 * TRUSTED, before + 1) : Math.max(0, before - TRUSTED));
        }
    }

    private static boolean mayBeQuick(ByteSource source, long bytes) {
        return source instanceof LocalFile && bytes <= LONGEST_BYTES;
    }
}
