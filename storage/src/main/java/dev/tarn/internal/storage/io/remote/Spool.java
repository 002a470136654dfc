package dev.tarn.internal.storage.io.remote;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.output.ProxyOutputStream;

/** Collects a file on local disk before it is uploaded. So a writer never waits for the store, and holds little heap. */
final class Spool implements Closeable {
    private final File name;
    private final RandomAccessFile file;
    private final OutputStream out;
    private boolean broken;

    Spool(Path directory) throws IOException {
        this.name = Files.createTempFile(Files.createDirectories(directory), "tarn-", ".upload")
                .toFile();
        this.file = new RandomAccessFile(name, "rw");
        this.out = new ProxyOutputStream(new BufferedOutputStream(new FileOutputStream(file.getFD()))) {
            @Override
            protected void handleIOException(IOException failure) throws IOException {
                broken = true;
                throw failure;
            }

            @Override
            public void close() throws IOException {
                flush();
            }
        };
        // Where the system lets an open file go, not even a crash leaves it behind.
        name.delete();
    }

    /** Closing it only flushes. */
    OutputStream out() {
        return out;
    }

    /** Returns what was written, which can be read until the spool is closed. */
    Payload finish() throws IOException {
        if (broken) {
            throw new IOException("it could not be collected in " + name.getParent());
        }
        out.flush();
        long size = file.length();
        return new Payload() {
            @Override
            public long size() {
                return size;
            }

            @Override
            public InputStream open(long offset, long length) {
                return new BufferedInputStream(new Range(offset, offset + length));
            }
        };
    }

    @Override
    public void close() throws IOException {
        try {
            file.close();
        } finally {
            name.delete();
        }
    }

    private final class Range extends InputStream {
        private final long end;
        private long position;

        Range(long start, long end) {
            this.position = start;
            this.end = end;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int at, int most) throws IOException {
            int count = (int) Math.min(most, end - position);
            file.seek(position);
            file.readFully(into, at, count);
            position += count;
            return count == 0 && most > 0 ? -1 : count;
        }
    }
}
