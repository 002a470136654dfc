package dev.tarn.internal.vector.table.lake;

import dev.tarn.internal.vector.table.change.ColumnStatistics;
import dev.tarn.internal.vector.table.change.PartitionSpec;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What keeps a table small and quick to read, and leaves its rows alone unless they have expired. Its methods block. */
public interface Maintainable {

    /** Merges the files of some partitions: all of them, or with {@code fully} false, as many as the table's options ask. */
    void compact(List<PartitionSpec> partitions, boolean fully, WriteContext context);

    /** Expires what the table's options no longer keep, as far as that is a writer's job. */
    void expireAfterWrite(SnapshotLeases leases);

    Indexes indexes();

    /** Returns how many snapshots it expired. */
    long expireSnapshots(Retention retention, SnapshotLeases leases, Runnable checkCancelled);

    /** Drops the partitions that are too old by the table's options and some overrides, and names them. */
    List<String> expirePartitions(Map<String, String> overrides, ZoneId zone);

    /** Removes files that nothing refers to, and returns their sizes by name. */
    Map<String, Long> removeOrphans(Instant olderThan, boolean dryRun);

    /** Prepares to finish an erasure, or refuses a table whose files it could not rewrite. */
    Purge purge(Purge.Options options, SnapshotLeases leases, WriteContext context);

    /** Stores what ANALYZE TABLE found. */
    void writeStatistics(long rows, List<ColumnStatistics> columns);

    /** Returns the digests of a materialized view's fresh slices, or none if they cannot be read. */
    Set<String> freshness();

    void keepFreshness(List<String> digests);

    Lineage lineage();

    /** Returns whether the table is a copy that {@code sys.replicate} keeps up, and that a commit would cut off. */
    boolean isReplica();

    /** Refuses a table that rounds could not compact. */
    void checkMaintainable();

    Rounds newRounds(SnapshotLeases leases, ZoneId zone);

    /** Maintains one table in the background, and remembers between rounds what has been written where. For one thread. */
    interface Rounds {

        /**
         * Does each step that is due.
         *
         * @param asked false to leave a {@code write-only} table to whoever else maintains it
         */
        void round(WriteContext context, boolean asked, Instant now);
    }
}
