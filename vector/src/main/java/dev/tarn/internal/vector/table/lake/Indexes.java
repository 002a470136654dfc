package dev.tarn.internal.vector.table.lake;

import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.snapshot.SnapshotTable;
import java.util.List;

/** The files of a table's inverted indexes. No answer depends on them. Its methods block. */
public interface Indexes {
    /** Returns one for each index, by name. */
    List<IndexCoverage> coverage();

    /**
     * Builds what the indexes with some names lack by now, and replaces what cannot be opened. Each file is published by itself, so a build that is
     * stopped keeps what it has done. If some files fail, it does the others and then throws.
     */
    void build(List<String> names, WriteContext context);

    /** Does the same for only those files that a statement has added, given what it {@link WriteContext#noteCommit noted}. */
    void buildAfter(List<SnapshotTable> commits, WriteContext context);

    /** Removes the files of the indexes that have been dropped since the table was pinned. What it fails to remove, clean-up does. */
    void removeDropped();
}
