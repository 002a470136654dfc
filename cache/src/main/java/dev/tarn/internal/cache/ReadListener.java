package dev.tarn.internal.cache;

/** Told, on any thread and before a read is ready, where its bytes came from. */
@FunctionalInterface
public interface ReadListener {
    ReadListener NONE = (tier, bytes) -> {};

    /**
     * Reports bytes. Disk and source count the whole blocks that were moved for this read. Memory counts the bytes asked for that cost no I/O, including those that another read was already fetching.
     */
    void bytesRead(Tier tier, long bytes);

    /** Reports one request to a remote source. */
    default void requested() {}
}
