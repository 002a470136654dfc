package dev.tarn.internal.vector.runtime.pipeline;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** Shares out work that gives no rows among a statement's workers, as the scan of a table whose readers each take one task after another. */
public final class WorkerTasks implements Table {
    private final Table subject;
    private final Function<ScanMetrics, List<Function<Arena, BatchReader>>> tasks;
    private final Queue<Function<Arena, BatchReader>> waiting = new ConcurrentLinkedQueue<>();
    private final int threads;

    private WorkerTasks(Table subject, Function<ScanMetrics, List<Function<Arena, BatchReader>>> tasks, int threads) {
        this.subject = subject;
        this.tasks = tasks;
        this.threads = threads;
    }

    /**
     * Starts the tasks in order, so many at once, and waits for them all.
     *
     * @param tasks each makes a reader of no rows that does its work, in an arena that closes when it ends
     */
    public static void run(Table subject, List<Function<Arena, BatchReader>> tasks, int threads, WriteContext context) {
        if (!tasks.isEmpty()) {
            run(subject, progress -> tasks, threads, context);
        }
    }

    /** Does the same with tasks that count their work where the statement's progress shows it. They may give batches without columns for that. */
    public static void run(
            Table subject,
            Function<ScanMetrics, List<Function<Arena, BatchReader>>> tasks,
            int threads,
            WriteContext context) {
        Plan plan = new Plan.TableScan(0, List.of(), List.of(), List.of());
        try (WriteContext.Run run = context.start(
                plan, List.of(new WorkerTasks(subject, tasks, threads)), context.shortcuts(), () -> none -> {})) {
            run.await();
        }
    }

    @Override
    public String name() {
        return subject.name();
    }

    @Override
    public TableSchema schema() {
        return subject.schema();
    }

    @Override
    public long estimatedRows() {
        return 0;
    }

    @Override
    public boolean supportsFetch() {
        return false;
    }

    @Override
    public CompletableFuture<Scan> scan(ScanRequest request) {
        waiting.addAll(tasks.apply(request.metrics()));
        return CompletableFuture.completedFuture(Scan.of(Math.min(threads, waiting.size()), this::newWorker));
    }

    private BatchReader newWorker(Arena arena) {
        return new BatchReader() {
            private BatchReader current = () -> Poll.Done.DONE;

            @Override
            public Poll poll() {
                Poll poll = current.poll();
                Function<Arena, BatchReader> next = poll == Poll.Done.DONE ? waiting.poll() : null;
                if (next == null) {
                    return poll;
                }
                current = Inline.scoped(next, arena);
                return Poll.NOTHING_YET;
            }
        };
    }
}
