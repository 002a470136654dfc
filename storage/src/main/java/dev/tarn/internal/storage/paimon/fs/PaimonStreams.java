package dev.tarn.internal.storage.paimon.fs;

import dev.tarn.internal.storage.io.SeekableInput;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.SeekableInputStream;

/** A store's streams in Paimon's types. */
final class PaimonStreams {
    private PaimonStreams() {}

    /** It offers no vectored reads, for which Paimon's readers would start threads. */
    static SeekableInputStream input(SeekableInput in) {
        return new SeekableInputStream() {
            @Override
            public void seek(long position) throws IOException {
                in.seek(position);
            }

            @Override
            public long getPos() throws IOException {
                return in.position();
            }

            @Override
            public int read() throws IOException {
                return in.read();
            }

            @Override
            public int read(byte[] into, int at, int length) throws IOException {
                return in.read(into, at, length);
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }

    /** Closing it calls {@code end} once, with the file's size, in place of closing {@code out}. */
    static PositionOutputStream output(OutputStream out, IOConsumer<Long> end) {
        return new PositionOutputStream() {
            private long position;
            private boolean closed;

            @Override
            public long getPos() {
                return position;
            }

            @Override
            public void write(int value) throws IOException {
                out.write(value);
                position++;
            }

            @Override
            public void write(byte[] bytes) throws IOException {
                write(bytes, 0, bytes.length);
            }

            @Override
            public void write(byte[] bytes, int at, int length) throws IOException {
                out.write(bytes, at, length);
                position += length;
            }

            @Override
            public void flush() throws IOException {
                out.flush();
            }

            @Override
            public void close() throws IOException {
                if (!closed) {
                    closed = true;
                    end.accept(position);
                }
            }
        };
    }
}
