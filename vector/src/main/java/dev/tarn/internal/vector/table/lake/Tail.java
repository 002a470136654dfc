package dev.tarn.internal.vector.table.lake;

import dev.tarn.internal.vector.table.Table;
import java.util.Map;

/**
 * Follows a table: first all its rows, and then those that each commit adds. No engine expires what it has yet to read. For one
 * thread; its methods block.
 */
public interface Tail {

    /** Looks for commits until it has about so many bytes of files, and returns whether it has seen them all. */
    boolean gather(long mostBytes);

    /** Returns whether it has gathered any commit that was not taken yet. */
    boolean hasNews();

    long bytes();

    /** Returns the rows gathered, and starts afresh. */
    Table take();

    /** Returns how far it has gathered. */
    Map<String, Long> offsets();

    /** Lets what lies before some offsets expire. */
    void release(Map<String, Long> offsets);
}
