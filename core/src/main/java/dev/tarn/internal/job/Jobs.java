package dev.tarn.internal.job;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.catalog.JobFiles;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.workload.Threads;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A warehouse's jobs, as one engine sees them. Any engine can change and list them, and one with a scheduler runs them. Thread-safe. */
public final class Jobs implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger("dev.tarn.jobs");
    private static final Duration AFTER_TROUBLE = Duration.ofSeconds(1);

    private final JobFiles files;
    private final JobEngine engine;
    private final JobHooks hooks;
    private final WriteGate writeGate;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("tarn-job"));
    private volatile Runnable stopScheduler = () -> {};
    private volatile boolean closed;

    public Jobs(JobFiles files, JobEngine engine, JobHooks hooks, int cores) {
        this.writeGate = new WriteGate(cores);
        this.files = files;
        this.engine = engine;
        this.hooks = hooks;
    }

    /** Starts to run the jobs, sharing them through a database if there is a URL. */
    public void schedule(@Nullable String url) {
        stopScheduler = Libraries.using(() -> Alarms.start(this, url));
    }

    public JobEditor editor(String database, ZoneId zone, Runnable checkCancelled) {
        return new JobEditor(this, database, zone, checkCancelled);
    }

    public JobViews views() {
        return new JobViews(files);
    }

    /**
     * Does what a job has to do by now, and returns when to ask again, or nothing if there is no such job.
     *
     * @param patience how long to wait for a step rather than return
     */
    public Optional<Instant> drive(String name, Duration patience) {
        try (HeldLock lock = files.tryLockJob(name)) {
            Optional<Job> job = Job.find(files, name);
            if (lock == null || job.isEmpty()) {
                return job.map(any -> afterTrouble());
            }
            try (RunLedger ledger = new RunLedger(files, engine, lock, job.get())) {
                return Optional.of(new JobDriver(this, ledger).drive(job.get(), patience));
            }
        } catch (TarnException e) {
            LOG.warn("Job {} cannot go on for now: {}", name, e.getMessage());
            return Optional.of(afterTrouble());
        }
    }

    private Instant afterTrouble() {
        return hooks.clock().instant().plus(AFTER_TROUBLE);
    }

    JobFiles files() {
        return files;
    }

    JobEngine engine() {
        return engine;
    }

    JobHooks hooks() {
        return hooks;
    }

    WriteGate writeGate() {
        return writeGate;
    }

    ExecutorService threads() {
        return threads;
    }

    boolean isClosed() {
        return closed;
    }

    /** Cancels the runs in progress, and waits for them. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        engine.stop();
        stopScheduler.run();
        threads.shutdown();
    }
}
