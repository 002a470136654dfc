package dev.tarn.internal.cache;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * Reads a range of a local file into one block that no tier keeps, since the operating system caches the file already. The block
 * is freed with its read, and the C library hands the same memory to the next. Thread-safe.
 */
final class DirectReads {
    private final MemoryTier memory;
    private final QuickReads quickReads;
    private final Executor io;

    DirectReads(MemoryTier memory, QuickReads quickReads, Executor io) {
        this.memory = memory;
        this.quickReads = quickReads;
        this.io = io;
    }

    PinnedRead start(LocalFile file, ByteRange range, ReadListener listener) {
        Fetch fetch = new Fetch(file, range, listener);
        if (!quickReads.isExpected(file, range.length()) || !fetch.tryHere()) {
            try {
                io.execute(fetch);
            } catch (RejectedExecutionException | Error e) {
                fetch.read.fail(e);
            }
        }
        return fetch.read;
    }

    private final class Fetch implements Runnable {
        private final LocalFile file;
        private final ByteRange range;
        private final ReadListener listener;
        private final PinnedRead read;

        Fetch(LocalFile file, ByteRange range, ReadListener listener) {
            this.file = file;
            this.range = range;
            this.listener = listener;
            this.read = PinnedRead.inOneBlock(range);
        }

        @Override
        public void run() {
            // A limit or a cancellation may have closed the read while it was queued.
            if (!read.ready().isDone() && !tryHere()) {
                read.fail(new InterruptedIOException("interrupted while reading " + file.name()));
            }
        }

        /** Ends the read one way or the other, unless this thread is interrupted. */
        boolean tryHere() {
            try {
                fetch();
            } catch (ClosedByInterruptException e) {
                return false;
            } catch (IOException | RuntimeException | Error e) {
                read.fail(e);
            }
            return true;
        }

        private void fetch() throws IOException {
            Block block = memory.allocate(range.length());
            try {
                long began = System.nanoTime();
                file.read(range.offset(), block.memory(), range.length());
                quickReads.note(file, range.length(), System.nanoTime() - began);
                listener.bytesRead(Tier.SOURCE, range.length());
                read.deliver(0, block.pin());
            } finally {
                block.unpin();
            }
        }
    }
}
