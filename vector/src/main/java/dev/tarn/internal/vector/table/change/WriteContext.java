package dev.tarn.internal.vector.table.change;

import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.snapshot.SnapshotTable;
import java.util.List;
import java.util.Set;

/** What a statement lends to a write or a compaction: its memory, its workers, and the means to stop. */
public interface WriteContext {

    MemoryBudget budget();

    /** Returns how many workers may run at once. */
    int threads();

    Set<Shortcut> shortcuts();

    /** Throws if the statement should stop. */
    void checkCancelled();

    /** Returns the same for work that must follow a commit, and that cancelling the statement does not stop. */
    WriteContext uncancellable();

    /** Notes a commit to a table with indexes, whose new files are to be indexed once the statement has let go of the table. */
    void noteCommit(SnapshotTable outcome);

    /** Starts a plan without parameters on the workers, and returns at once. Its scans number the tables as the list does. */
    Run start(Plan plan, List<Table> tables, Set<Shortcut> shortcuts, Sink sink);

    /** A plan on its way through the workers. */
    interface Run extends AutoCloseable {

        /** Waits until the sink has finished. Cancelling the statement ends the wait. */
        void await();

        /** Stops the work, and waits for the steps under way. */
        @Override
        void close();
    }
}
