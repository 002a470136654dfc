package dev.tarn.internal.storage.io;

import java.io.IOException;
import java.io.InputStream;

/** An open file that can be read from any position. */
public abstract class SeekableInput extends InputStream {
    public abstract void seek(long position) throws IOException;

    public abstract long position() throws IOException;
}
