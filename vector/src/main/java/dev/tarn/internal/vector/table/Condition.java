package dev.tarn.internal.vector.table;

import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import dev.tarn.internal.vector.table.prune.Constraint;
import dev.tarn.internal.vector.table.prune.TermQuery;
import java.util.List;
import java.util.function.IntFunction;

/** A test on a table's rows. Thread-safe. */
public interface Condition {
    /** Returns the table columns that the test reads, in the order in which its filter expects them. */
    List<Integer> columns();

    /** Returns a constraint that every passing row meets. A top-N's cut-off tightens from call to call. */
    Constraint constraint();

    /**
     * Returns whether equal values always get the same answer and never an error, so that a scan may test a
     * partition's values or a dictionary's entries in place of rows, including values that no live row has.
     */
    boolean isPure();

    /** Returns whether equal values always get the same outcome, which may be an error. */
    default boolean isRepeatable() {
        return isPure();
    }

    /** Returns true only if every row with these statistics, by table column, passes. */
    default boolean holdsThroughout(IntFunction<ColumnStats> stats) {
        return false;
    }

    /** Returns what it demands of the words in its columns. */
    default TermQuery terms() {
        return TermQuery.UNKNOWN;
    }

    /** Returns the test for one thread, over batches of {@link #columns}. It is quick on dictionary columns. */
    RowFilter newFilter(Arena arena);
}
