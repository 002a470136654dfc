package dev.tarn.internal.vector.table.lake;

import dev.tarn.internal.vector.table.Table;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table's history: its earlier snapshots, their tags, and the changes between them. Its methods block. */
public interface Versioned {

    /**
     * What finds a table's present state again, in any process.
     *
     * @param check tells the snapshot from a later one with its number
     */
    record Mark(long snapshot, long schema, long check) {}

    Mark mark();

    /** Fails with {@code SNAPSHOT_EXPIRED} if that state is gone. */
    LakeTable at(Mark mark);

    /** Returns the table at a tag or, if none has that name, at the snapshot with that number. */
    LakeTable at(String version);

    LakeTable at(Instant time);

    /**
     * Opens a table that is derived from this one, such as {@code t$files}.
     *
     * @param isEarlier whether this is a version that the user asked for
     * @param maintenanceError why the last round of maintenance failed, for {@code $health}
     * @param zone in which to show when things happened
     */
    Table systemTable(String kind, boolean isEarlier, @Nullable String maintenanceError, ZoneId zone);

    /**
     * Returns the rows written after one version, up to and including another.
     *
     * @param kind "audit_log" for rows with their kinds, or null for the rows that were added
     */
    Table changes(@Nullable String kind, String after, String upTo);

    /** Returns a table of no rows, with the columns that a {@link Tail} gives. */
    Table tailColumns();

    /**
     * Starts to follow the table.
     *
     * @param latest gives the table as it is by then
     * @param offsets what {@link Tail#offsets} returned last, or nothing to start with the whole table
     */
    Tail follow(Supplier<LakeTable> latest, String consumer, Map<String, Long> offsets);

    /** Moves a streaming reader's place or, given no snapshot, forgets the reader, so that it keeps none from expiring. */
    void resetConsumer(String consumer, @Nullable Long nextSnapshot);

    /**
     * Names a snapshot, and so keeps it from expiring.
     *
     * @param snapshot null for the latest
     * @param timeRetained such as {@code 7 d}; null to leave it to the table's options
     */
    void createTag(String tag, @Nullable Long snapshot, @Nullable String timeRetained);

    /** Deletes a tag, and the files that only it kept. */
    void deleteTag(String tag);

    /** Removes all later snapshots and their tags. The schema stays as it is. */
    void rollbackTo(String tag);

    void rollbackTo(long snapshot);
}
