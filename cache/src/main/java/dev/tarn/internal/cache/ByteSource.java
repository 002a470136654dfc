package dev.tarn.internal.cache;

import java.io.EOFException;
import java.io.IOException;

/** Bytes that can be read at any position: a file, or an object in a store. Holds nothing open. Thread-safe. */
public interface ByteSource {
    /** Returns a cache key with value equality. Sources whose contents may differ have different identities, also as text and in other processes. */
    Object identity();

    /** Returns the name for messages. */
    String name();

    long size();

    /** Returns whether each read is a request to a server, so that few large ones beat many small ones. */
    default boolean isRemote() {
        return false;
    }

    /**
     * Reads exactly {@code length} bytes, blocking.
     *
     * @throws EOFException when the source ends sooner
     */
    void read(long position, byte[] into, int at, int length) throws IOException;
}
