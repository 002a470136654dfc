package dev.tarn.internal.workload;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.result.OpenCursors;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.runtime.WorkerContext;
import dev.tarn.internal.vector.runtime.pipeline.WorkerPool;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.lake.Maintainable;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The one thread that maintains, one after another, the tables that an engine ingests into or was asked to look after. Thread-safe. */
public final class BackgroundMaintenance implements AutoCloseable {
    private final Settings settings;
    private final SnapshotLeases leases;
    private final MemoryBudget budget;
    private final WorkerPool workers;
    private final OpenCursors running = new OpenCursors("Tarn is closed");
    private final Map<String, MaintainedTable> tables = new LinkedHashMap<>();
    private @Nullable Thread thread;
    private boolean closed;

    /** A table in our care. */
    private static final class MaintainedTable {
        final Maintainable.Rounds rounds;
        int ingests;
        volatile boolean asked;
        volatile @Nullable String lastError;

        MaintainedTable(Maintainable.Rounds rounds) {
            this.rounds = rounds;
        }
    }

    public BackgroundMaintenance(Settings settings, SnapshotLeases leases, MemoryBudget budget, WorkerPool workers) {
        this.settings = settings;
        this.leases = leases;
        this.budget = budget;
        this.workers = workers;
    }

    /** Counts an ingest that starts or, with -1, ends. */
    public void countIngest(LakeTable table, int change) {
        update(table, maintained -> maintained.ingests += change);
    }

    public void ask(LakeTable table, boolean wanted) {
        if (wanted && settings.maintenanceInterval() == null) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "There is no maintenance in the background, because maintenance_interval is off.");
        }
        if (wanted) {
            table.maintainable().checkMaintainable();
        }
        update(table, maintained -> maintained.asked = wanted);
    }

    private synchronized void update(LakeTable table, Consumer<MaintainedTable> change) {
        Duration interval = settings.maintenanceInterval();
        if (interval == null || closed) {
            return;
        }
        MaintainedTable maintained = tables.computeIfAbsent(
                table.directory(),
                unused -> new MaintainedTable(table.maintainable().newRounds(leases, settings.timeZone())));
        change.accept(maintained);
        tables.values().removeIf(each -> each.ingests == 0 && !each.asked);
        if (thread == null) {
            thread = Threads.daemon("tarn-maintenance", () -> work(interval));
            thread.start();
        }
    }

    public synchronized @Nullable String lastError(LakeTable table) {
        MaintainedTable maintained = tables.get(table.directory());
        return maintained == null ? null : maintained.lastError;
    }

    private void work(Duration interval) {
        for (List<MaintainedTable> due = after(interval); due != null; due = after(interval)) {
            try {
                due.forEach(this::visit);
            } catch (OutOfMemoryError e) {
                // A failure could not even be noted. The next round tries again.
            }
        }
    }

    /** Returns null once closed. */
    private synchronized @Nullable List<MaintainedTable> after(Duration interval) {
        long deadline = System.nanoTime() + interval.toNanos();
        try {
            while (!closed && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            return null;
        }
        return closed ? null : List.copyOf(tables.values());
    }

    private void visit(MaintainedTable maintained) {
        Cursor cursor = new Cursor(settings.timeZone(), UnaryOperator.identity(), running::remove);
        WriteContext context = new WorkerContext(
                budget,
                workers,
                settings.shortcuts(),
                cursor::checkNotCancelled,
                execution -> cursor.consume(execution, none -> {}),
                // A round indexes the files of all commits, whoever made them.
                commit -> {});
        try {
            cursor.begin(() -> {
                running.add(cursor);
                maintained.rounds.round(context, maintained.asked, Instant.now());
            });
            maintained.lastError = null;
        } catch (TarnException e) {
            if (e.kind() != ErrorKind.CANCELLED && !Objects.equals(e.getMessage(), maintained.lastError)) {
                LoggerFactory.getLogger("dev.tarn.maintenance")
                        .warn("Maintenance failed, and will be tried again: {}", e.getMessage());
            }
            maintained.lastError = e.getMessage();
        }
    }

    @Override
    public void close() {
        Thread started;
        synchronized (this) {
            closed = true;
            started = thread;
            notifyAll();
        }
        running.close();
        Threads.join(started);
    }
}
