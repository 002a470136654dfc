package dev.tarn.internal.vector.table.lake;

import dev.tarn.internal.vector.table.InvertedIndex;
import dev.tarn.internal.vector.table.change.Writable;
import dev.tarn.internal.vector.table.snapshot.SnapshotTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table of a catalog, at one snapshot. Each capability starts from that snapshot. */
public interface LakeTable extends SnapshotTable {

    /** Returns the table as it is now, or fails if it is gone. Blocks. */
    LakeTable latest();

    /**
     * Returns the same rows in the form that UPDATE, DELETE and MERGE read them. A table with a primary key is returned
     * as it is. Any other gains a last column, a BIGINT that tells its rows apart and that may only be selected.
     */
    LakeTable asTarget();

    Optional<String> comment();

    /**
     * Returns a number for each member of a ROW, as {@link #columnIds} does for columns. A member's path begins with its
     * column, and goes through an array by {@code element} and through a map by {@code key} or {@code value}.
     */
    Map<List<String>, Integer> memberIds();

    /** Returns its indexes, in the order of their names. */
    List<InvertedIndex> indexes();

    /** Returns nothing if it can only be read whole. */
    Optional<Divisible> divisible();

    Writable writable();

    Versioned versioned();

    Maintainable maintainable();

    /** Returns a statement that would create an empty table like this one. */
    String createStatement();
}
