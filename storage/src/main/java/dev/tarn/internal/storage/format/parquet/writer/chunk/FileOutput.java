package dev.tarn.internal.storage.format.parquet.writer.chunk;

import java.io.IOException;
import java.io.OutputStream;

/** A stream that knows its position. */
public final class FileOutput extends OutputStream {
    private final OutputStream file;
    private long position;

    public FileOutput(OutputStream file) {
        this.file = file;
    }

    public long position() {
        return position;
    }

    @Override
    public void write(int value) throws IOException {
        file.write(value);
        position++;
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        file.write(bytes, from, length);
        position += length;
    }
}
