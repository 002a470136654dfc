package dev.tarn.internal.vector.table.change;

import dev.tarn.internal.vector.table.snapshot.SnapshotTable;
import org.jspecify.annotations.Nullable;

/**
 * What a commit did.
 *
 * @param table as the commit left it, whatever others have done since; null where the write made plain files or a new table
 */
public record Committed(@Nullable SnapshotTable table, Written written) {

    public static final Committed NO_TABLE = new Committed(null, Written.NOTHING);

    /** The property with the time, in epoch milliseconds, at which the oldest row of a checkpoint arrived. */
    public static final String FIRST_ROW_ARRIVED = "tarn.first-row-arrived";

    /** The property with the time at which a compaction began. */
    public static final String COMPACTION_BEGAN = "tarn.compaction-began";
}
