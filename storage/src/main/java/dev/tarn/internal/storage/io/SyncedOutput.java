package dev.tarn.internal.storage.io;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Writes a local file, whose contents are on disk when {@link #close} returns. */
final class SyncedOutput extends OutputStream {
    private final @Nullable Path directory;
    private final FileOutputStream file;
    private final OutputStream buffered;
    private boolean closed;

    /** Says whether a file's name must be on disk too. A draft's is about to go, so syncing it would be wasted. */
    enum Name {
        FINAL,
        DRAFT
    }

    SyncedOutput(Path path, Name name) throws IOException {
        this.directory = name == Name.FINAL ? path.toAbsolutePath().getParent() : null;
        this.file = new FileOutputStream(path.toFile());
        this.buffered = new BufferedOutputStream(file);
    }

    /** Makes a directory's entries durable. An interrupt waits, lest a commit that took effect be reported as failed. */
    static void syncDirectory(Path directory) throws IOException {
        // Windows cannot open a directory, and journals its entries by itself.
        if (File.separatorChar == '\\') {
            return;
        }
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(directory, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    @Override
    public void write(int value) throws IOException {
        buffered.write(value);
    }

    @Override
    public void write(byte[] bytes, int at, int length) throws IOException {
        buffered.write(bytes, at, length);
    }

    @Override
    public void flush() throws IOException {
        buffered.flush();
    }

    @Override
    public void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        try (file) {
            buffered.flush();
            file.getFD().sync();
        }
        if (directory != null) {
            syncDirectory(directory);
        }
    }
}
