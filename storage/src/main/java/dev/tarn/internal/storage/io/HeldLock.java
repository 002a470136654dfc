package dev.tarn.internal.storage.io;

/** A lock that no other thread or process has. However its process ends, it ends within {@link FileStore#lockTimeout}. */
public interface HeldLock extends AutoCloseable {
    /** Returns false once another may have taken it, as happens to a remote lock that could not be renewed. */
    default boolean isHeld() {
        return true;
    }

    /** Lets go. Closing again does nothing. */
    @Override
    void close();
}
