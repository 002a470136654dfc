package dev.tarn.internal.storage.paimon.compaction;

import java.util.Set;
import org.apache.paimon.io.DataFileMeta;

/**
 * How far a compaction goes in each bucket.
 *
 * @param fully false to leave it to the table's options which files are merged, if any
 * @param forced the names of files that must not outlast it
 */
record Goal(boolean fully, Set<String> forced) {
    static final Goal MINOR = new Goal(false, Set.of());
    static final Goal FULL = new Goal(true, Set.of());

    boolean forces(DataFileMeta file) {
        return forced.contains(file.fileName());
    }
}
