package dev.tarn.internal.statement;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.StatementPins;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.runtime.Execution;
import dev.tarn.internal.vector.table.change.Committed;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.change.Writable;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import dev.tarn.internal.vector.table.snapshot.SnapshotTable;
import dev.tarn.internal.workload.ConflictRetry;
import dev.tarn.internal.workload.TableWriteLocks;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries out every write, whether it comes from SQL, an ingest or a job. Thread-safe.
 *
 * <p>A write to a table that exists queues behind this engine's others if they would spoil it, is planned and run again whenever
 * another process overtakes it, and is followed by indexing and expiry. Each attempt is the same three steps: begin, run the query into the
 * write's sink, commit.
 */
public final class WriteExecutor {

    private final TableWriteLocks locks = new TableWriteLocks();
    private final SnapshotLeases leases;

    /** How many rows a write got, and what its commit did. */
    public record Outcome(long rows, Committed committed) {
        public static final Outcome NOTHING = new Outcome(0, Committed.NO_TABLE);
    }

    public WriteExecutor(SnapshotLeases leases) {
        this.leases = leases;
    }

    /**
     * Carries out an INSERT, UPDATE, DELETE or MERGE.
     *
     * @param planning plans the same statement again, on the tables as they are by then
     */
    public Outcome write(
            StatementContext context,
            WriteStatement.OnTable first,
            Supplier<WriteStatement.OnTable> planning,
            Checkpoint checkpoint) {
        AtomicReference<Outcome> outcome = new AtomicReference<>(Outcome.NOTHING);
        change(context, first, planning, statement -> outcome.set(attempt(context, statement, checkpoint)));
        return requireNonNull(outcome.get());
    }

    private Outcome attempt(StatementContext context, WriteStatement.OnTable statement, Checkpoint checkpoint) {
        Writable table = statement.table().writable();
        WriteContext lent = context.writeContext();
        if (statement instanceof WriteStatement.Insert insert) {
            TableWrite write = insert.overwritten() == null
                    ? table.beginInsert(lent)
                    : table.beginOverwrite(context.evaluate(insert.overwritten()), lent);
            return run(context, write, insert.rows(), checkpoint);
        } else if (statement instanceof WriteStatement.Change change) {
            return run(context, table.beginChange(change.actions(), lent), change.changes(), checkpoint);
        }
        throw new IllegalArgumentException(statement.verb() + " writes no rows");
    }

    /** Gives a write that has begun its rows, if it takes any, commits it, and closes it. */
    Outcome run(StatementContext context, TableWrite write, @Nullable BoundPlan rows, Checkpoint checkpoint) {
        try (write) {
            long count = rows == null ? 0 : feed(context, rows, write.sink());
            AtomicReference<Committed> committed = new AtomicReference<>(Committed.NO_TABLE);
            checkpoint.around(count, properties -> committed.set(write.commit(properties)));
            if (rows != null) {
                context.cursor().wrote(count);
            }
            return new Outcome(count, requireNonNull(committed.get()));
        }
    }

    private static long feed(StatementContext context, BoundPlan rows, Sink sink) {
        CountingSink counting = new CountingSink(sink);
        try {
            context.cursor()
                    .consume(
                            Execution.start(context.query(rows), counting, context.budget(), context.workers()),
                            none -> {});
            return counting.rows();
        } catch (TarnException e) {
            // Nothing is committed yet, so a statement whose snapshot is gone may start again.
            throw context.pins().explain(e);
        }
    }

    /** Makes attempts at any statement on a table, until one is not overtaken. */
    void change(
            StatementContext context,
            WriteStatement.OnTable first,
            Supplier<WriteStatement.OnTable> planning,
            Consumer<WriteStatement.OnTable> attempt) {
        context.checkWritable(first.verb());

        boolean queues = needsLock(first);
        Runnable attempts = () -> ConflictRetry.redo(
                !queues || first.table().isLatest() ? first : planning.get(),
                statement -> attempt.accept(settled(statement, planning)),
                planning,
                context.cursor()::checkNotCancelled);
        // A failure that gets this far may follow a commit, so it must not be reworded as an expired snapshot.
        StatementPins pins = context.pins();
        try (pins) {
            if (queues) {
                locks.take(first.table().directory(), context.cursor()::checkNotCancelled, attempts);
            } else {
                attempts.run();
            }
            if (makesSnapshots(first)) {
                indexAndExpire(context, first.table());
            }
        } finally {
            context.staleTables().forget();
        }
    }

    /** Does the same for a write that is planned in some way of its own, once it has the table to itself. */
    <P> void change(StatementContext context, LakeTable table, Supplier<P> planning, Consumer<P> attempt) {
        change(context, table, null, planning, attempt);
    }

    /** @param first a plan made on {@code table}, which serves if nothing has been committed since */
    <P> void change(
            StatementContext context, LakeTable table, @Nullable P first, Supplier<P> planning, Consumer<P> attempt) {
        Runnable checkCancelled = context.cursor()::checkNotCancelled;
        locks.take(
                table.directory(),
                checkCancelled,
                () -> ConflictRetry.redo(
                        first != null && table.isLatest() ? first : planning.get(), attempt, planning, checkCancelled));
        indexAndExpire(context, table);
    }

    /** The statement's own leases keep its files while they are indexed, and have to end before expiry. */
    private void indexAndExpire(StatementContext context, LakeTable table) {
        index(context, () -> table);
        context.pins().close();
        table.maintainable().expireAfterWrite(leases);
    }

    /** Indexes the files that a statement has added to a table. They are committed, so a failure or a cancel is only a warning. */
    static void index(StatementContext context, Supplier<LakeTable> table) {
        List<SnapshotTable> commits = context.takeCommits();
        if (commits.isEmpty()) {
            return;
        }
        try {
            table.get().maintainable().indexes().buildAfter(commits, context.writeContext());
        } catch (RuntimeException | OutOfMemoryError e) {
            context.cursor()
                    .warn(
                            "The write to table %s is committed, but searches will scan some of its files until they are indexed: %s"
                                    .formatted(
                                            commits.get(0).name(),
                                            Failures.translate(e).getMessage()));
        }
    }

    /** Compacting a log table yields to its writers by itself, and would only hold them up under the lock. */
    private static boolean needsLock(WriteStatement.OnTable statement) {
        boolean keepsRows = onlyAdds(statement) || statement instanceof WriteStatement.Compact;
        return !(statement instanceof WriteStatement.Maintenance)
                && !(keepsRows && statement.table().schema().primaryKeys().isEmpty());
    }

    private static boolean onlyAdds(WriteStatement.OnTable statement) {
        return statement instanceof WriteStatement.Insert insert && insert.overwritten() == null;
    }

    private static boolean makesSnapshots(WriteStatement.OnTable statement) {
        return statement instanceof WriteStatement.Compact
                || !(statement instanceof WriteStatement.Call
                        || statement instanceof WriteStatement.AlterTable
                        || statement instanceof WriteStatement.ChangeIndexes);
    }

    /** Shows the hidden rows that a statement must not miss, and returns it as planned on those. */
    private static WriteStatement.OnTable settled(
            WriteStatement.OnTable planned, Supplier<WriteStatement.OnTable> planning) {
        boolean reads = planned instanceof WriteStatement.Change || planned instanceof WriteStatement.Truncate;
        WriteStatement.OnTable statement = reads && planned.table().writable().settle() ? planning.get() : planned;
        Writable table = statement.table().writable();
        // The compaction after an INSERT settles the table anyway.
        if (!onlyAdds(statement) && table.isUnsettled() && table.settle()) {
            throw new TarnException(
                    ErrorKind.CONFLICT,
                    "Other writers keep adding rows to table %s that are not visible yet. Run the statement again."
                            .formatted(statement.table().name()));
        }
        return statement;
    }
}
