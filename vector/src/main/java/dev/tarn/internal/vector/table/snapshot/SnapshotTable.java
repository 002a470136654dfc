package dev.tarn.internal.vector.table.snapshot;

import dev.tarn.internal.vector.table.Table;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table as one of its snapshots and one of its schemas show it. */
public interface SnapshotTable extends Table {

    /** Returns what tells this table from all others, in any warehouse. */
    String directory();

    /** Returns whether asking about it takes requests across the network. */
    boolean isRemote();

    /** Returns 0 before the first commit. */
    long snapshotId();

    /** Names the table and its snapshot, for a message. */
    String describe();

    /** Returns whether nothing has been committed since. Blocks. */
    boolean isLatest();

    /** Returns whether a failure is over one of the table's files that is gone, as they go only once there is a later snapshot. Blocks. */
    boolean hasLostFileToExpiry(Throwable failure);

    /** Returns a number that rises with each ALTER TABLE. */
    long schemaId();

    /** Asks the store, in one request, whether the table has been altered since. */
    boolean isAltered() throws IOException;

    /** Returns a number for each column, which it keeps when it is renamed, moved or retyped, and which no other ever gets. */
    List<Integer> columnIds();

    /** Returns for each partition's values a number that changes whenever its rows do, and on compaction. Blocks. */
    Map<List<@Nullable Object>, Long> partitionDigests();

    /** Returns text that changes with the schema whenever the same files would give other values in some columns. */
    String meaningOf(Set<Integer> columns);
}
