package dev.tarn.internal.storage.paimon.datafile;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Closes finished files on I/O threads, since that waits for the disk and a worker has the next file to encode. Thread-safe. */
final class FileCloser {
    private static final int MOST_OPEN = 32;

    private final Executor io;
    private final Semaphore room = new Semaphore(MOST_OPEN);
    private volatile @Nullable IOException failure;

    FileCloser(Executor io) {
        this.io = io;
    }

    /** Takes over a file. If the disk is far behind, it closes the file itself. */
    void close(OutputStream file) throws IOException {
        if (!room.tryAcquire()) {
            file.close();
            return;
        }
        io.execute(() -> {
            try {
                file.close();
            } catch (IOException e) {
                failure = e;
            } catch (RuntimeException | Error e) {
                failure = new IOException(e);
            } finally {
                room.release();
            }
        });
    }

    /** Waits until all files are closed, and returns why one could not be. */
    Optional<IOException> await() {
        room.acquireUninterruptibly(MOST_OPEN);
        room.release(MOST_OPEN);
        return Optional.ofNullable(failure);
    }
}
