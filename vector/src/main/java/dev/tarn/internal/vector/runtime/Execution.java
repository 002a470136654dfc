package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.operator.ResultQueue;
import dev.tarn.internal.vector.operator.spill.PackedRows;
import dev.tarn.internal.vector.runtime.pipeline.TaskGroup;
import dev.tarn.internal.vector.runtime.pipeline.WorkerPool;
import dev.tarn.internal.vector.runtime.profile.Meter;
import dev.tarn.internal.vector.runtime.profile.OperatorProfile;
import org.jspecify.annotations.Nullable;

/** One run of a query. One thread reads its rows; any may cancel it or ask for its profile. */
public final class Execution implements AutoCloseable {
    private final Arena arena;
    private final ResultQueue results;
    private final TaskGroup tasks;
    private final Meter meter;

    private final @Nullable CachedResult cached;
    private PackedRows.@Nullable Packer packer;
    private Sink.@Nullable Intake blocking;

    private Execution(Query query, @Nullable Sink target, @Nullable CachedResult cached, Arena arena, WorkerPool pool) {
        this.arena = arena;
        this.results = new ResultQueue(Field.types(query.plan().fields()), arena);
        // The operators' memory is freed without waiting for the caller to read or close.
        Arena work = arena.newChild();
        this.tasks = new TaskGroup(pool, results::fail, work::close);

        Assembly assembly = new Assembly(PathPushdown.apply(query, work), pool.threads(), work);
        this.cached = cached;
        Output output = cached == null ? null : cached.find();
        if (output == null) {
            output = new Assembler(assembly).assemble(Shortcuts.apply(assembly), Pushdown.NONE);
            this.packer = cached == null ? null : cached.newPacker(arena);
        }
        this.meter = output.meter();
        this.blocking = target != null && target.blocks() ? target.newIntake() : null;
        assembly.pipelines()
                .connect(output.flows(), target == null || target.blocks() ? results : target, meter)
                .then(() -> {
                    results.finish();
                    tasks.stop();
                });
        try {
            assembly.pipelines().start(tasks, work);
        } catch (RuntimeException | Error e) {
            // Some tasks may be running already, so the memory cannot just be freed.
            fail(e);
        }
    }

    /** Starts the query on the workers, and returns at once. */
    public static Execution start(Query query, MemoryBudget budget, WorkerPool pool) {
        return start(query, null, budget, pool);
    }

    /** Starts a query whose rows go into {@code target}, if there is one. {@link #next} then only waits until that has finished. */
    public static Execution start(Query query, @Nullable Sink target, MemoryBudget budget, WorkerPool pool) {
        return start(query, target, null, budget, pool);
    }

    /** Starts a query unless the query cache has its result, and leaves that there once it has been read to its end. */
    public static Execution startOrRecall(Query query, MemoryBudget budget, WorkerPool pool) {
        return start(query, null, CachedResult.of(query), budget, pool);
    }

    private static Execution start(
            Query query, @Nullable Sink target, @Nullable CachedResult cached, MemoryBudget budget, WorkerPool pool) {
        if (query.repeated()) {
            budget.noteRepeat();
        }
        Arena arena = budget.newArena();
        try {
            return new Execution(query, target, cached, arena, pool);
        } catch (RuntimeException | Error e) {
            arena.close();
            throw e;
        }
    }

    /** Returns the operators that would run, with what metadata alone prunes before any join has. */
    public static OperatorProfile explain(Query query, MemoryBudget budget, WorkerPool pool) {
        try (Arena arena = budget.newArena()) {
            Assembly assembly = new Assembly(PathPushdown.apply(query, arena), pool.threads(), arena);
            Output output = new Assembler(assembly).assemble(Shortcuts.apply(assembly), Pushdown.NONE);
            assembly.scans().stream().map(ScanSource::openUnfiltered).toList().forEach(Failures::await);
            return output.meter().snapshot();
        }
    }

    /** Waits for the next batch, which is valid until the next call or {@link #close}. Returns null at the end. */
    public @Nullable Batch next() {
        try {
            if (blocking != null) {
                feed(blocking);
            }
            Batch batch = results.take(tasks::checkNotStalled);
            if (cached != null && packer != null) {
                if (batch == null) {
                    packer.finish().ifPresent(cached::keep);
                    packer = null;
                } else {
                    packer.add(batch);
                }
            }
            return batch;
        } catch (InterruptedException e) {
            cancel();
            Thread.currentThread().interrupt();
            throw Failures.cancelled();
        }
    }

    private void feed(Sink.Intake intake) throws InterruptedException {
        blocking = null;
        for (Batch batch = results.take(tasks::checkNotStalled);
                batch != null;
                batch = results.take(tasks::checkNotStalled)) {
            intake.add(batch);
        }
        intake.finish();
    }

    /** Stops the work and makes {@link #next} throw. The batch last returned stays valid. */
    public void cancel() {
        try {
            fail(Failures.cancelled());
        } catch (OutOfMemoryError e) {
            fail(e);
        }
    }

    private void fail(Throwable cause) {
        results.fail(cause);
        tasks.stop();
    }

    /** Charges what the reader keeps on the heap, until {@link #close}. */
    public void reserveHeap(long bytes) {
        arena.reserveHeap(bytes);
    }

    /** Has something that the query reads freed with it. */
    public void own(Arena memory) {
        arena.own(memory);
    }

    public OperatorProfile profile() {
        return meter.snapshot();
    }

    /** Stops the work, waits for the steps under way, and frees everything. Nobody may be reading a batch. */
    @Override
    public void close() {
        cancel();
        tasks.awaitIdle();
        arena.close();
    }
}
