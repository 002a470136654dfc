package dev.tarn.internal.storage.fs;

/** A lock that no other thread or process has. It ends with its process, however that ends. */
public interface HeldLock extends AutoCloseable {
    /** Lets go. Closing again does nothing. */
    @Override
    void close();
}
