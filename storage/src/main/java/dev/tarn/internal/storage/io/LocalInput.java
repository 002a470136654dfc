package dev.tarn.internal.storage.io;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;

/** Reads a local file. Unlike a channel, it outlasts an interrupt. */
final class LocalInput extends SeekableInput {
    private final RandomAccessFile file;

    LocalInput(File path) throws FileNotFoundException {
        this.file = new RandomAccessFile(path, "r");
    }

    @Override
    public void seek(long position) throws IOException {
        file.seek(position);
    }

    @Override
    public long position() throws IOException {
        return file.getFilePointer();
    }

    @Override
    public int read() throws IOException {
        return file.read();
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
        return file.read(into, at, length);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
