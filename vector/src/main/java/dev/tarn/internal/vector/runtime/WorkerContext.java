package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.simd.Loops;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.WorkerPool;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.snapshot.SnapshotTable;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Runs the plans of a write on a pool of workers.
 *
 * @param cancelCheck throws if the statement should stop
 * @param waiting reads an execution to its end and closes it, in such a way that cancelling the statement stops it
 */
public record WorkerContext(
        MemoryBudget budget,
        WorkerPool workers,
        Set<Shortcut> shortcuts,
        Runnable cancelCheck,
        Consumer<Execution> waiting,
        Consumer<SnapshotTable> commits)
        implements WriteContext {

    /** Creates one for work that belongs to no statement, and that only an interrupt stops. */
    public WorkerContext(MemoryBudget budget, WorkerPool workers, Set<Shortcut> shortcuts) {
        this(budget, workers, shortcuts, () -> {}, WorkerContext::awaitEnd, commit -> {});
    }

    private static void awaitEnd(Execution execution) {
        try (execution) {
            execution.next();
        }
    }

    @Override
    public int threads() {
        return workers.threads();
    }

    @Override
    public void checkCancelled() {
        cancelCheck.run();
    }

    @Override
    public WriteContext uncancellable() {
        return new WorkerContext(budget, workers, shortcuts, () -> {}, WorkerContext::awaitEnd, commits);
    }

    @Override
    public void noteCommit(SnapshotTable outcome) {
        commits.accept(outcome);
    }

    @Override
    public Run start(Plan plan, List<Table> tables, Set<Shortcut> used, Sink sink) {
        Environment environment =
                new Environment(ZoneOffset.UTC, Instant.now(), Loops.get(used.contains(Shortcut.SIMD)));
        Execution execution =
                Execution.start(new Query(plan, tables, List.of(), environment, used), sink, budget, workers);
        return new Run() {
            @Override
            public void await() {
                waiting.accept(execution);
            }

            @Override
            public void close() {
                execution.close();
            }
        };
    }
}
