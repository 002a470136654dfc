package dev.tarn.internal.engine;

import dev.tarn.error.TarnException;
import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.CacheUsage;
import dev.tarn.internal.catalog.Catalogs;
import dev.tarn.internal.catalog.Failover;
import dev.tarn.internal.catalog.FileTables;
import dev.tarn.internal.catalog.Metadata;
import dev.tarn.internal.catalog.NameSources;
import dev.tarn.internal.catalog.StaleTableCache;
import dev.tarn.internal.host.HostFunctions;
import dev.tarn.internal.ingest.Ingests;
import dev.tarn.internal.job.JobHooks;
import dev.tarn.internal.job.Jobs;
import dev.tarn.internal.job.run.JobStatements;
import dev.tarn.internal.result.DroppedResults;
import dev.tarn.internal.result.OpenCursors;
import dev.tarn.internal.session.Client;
import dev.tarn.internal.session.StatementLauncher;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.Planner;
import dev.tarn.internal.statement.ChangeRunner;
import dev.tarn.internal.statement.Dispatcher;
import dev.tarn.internal.statement.MaintenanceRunner;
import dev.tarn.internal.statement.PurgeRunner;
import dev.tarn.internal.statement.ReplicationRunner;
import dev.tarn.internal.statement.StatementContext;
import dev.tarn.internal.statement.TableRunner;
import dev.tarn.internal.statement.WriteExecutor;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.LocalStore;
import dev.tarn.internal.storage.io.resolve.FileStores;
import dev.tarn.internal.storage.paimon.catalog.FileSystems;
import dev.tarn.internal.storage.paimon.catalog.PaimonWarehouse;
import dev.tarn.internal.system.HeapUsage;
import dev.tarn.internal.system.SystemViews;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.failure.LibraryClash;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.runtime.WorkerContext;
import dev.tarn.internal.vector.runtime.pipeline.WorkerPool;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import dev.tarn.internal.workload.Activities;
import dev.tarn.internal.workload.BackgroundMaintenance;
import dev.tarn.internal.workload.Deadlines;
import dev.tarn.internal.workload.WorkloadGroup;
import dev.tarn.internal.workload.WorkloadGroups;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Makes the parts that the statements on one warehouse share, hands each what it needs, and closes them in order. Thread-safe. */
public final class Engine implements AutoCloseable {
    /** Reads mostly wait, so there are more of these threads than there are workers. */
    private static final int IO_THREADS_PER_WORKER = 2;

    private static final int LEAST_IO_THREADS = 4;

    /** Waiting for a remote store costs no CPU, so these have nothing to do with the number of cores. */
    private static final int REMOTE_IO_THREADS = 64;

    private static final int REQUEST_THREADS = 64;

    private final Settings settings;
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final OpenCursors cursors = new OpenCursors("Tarn is closed");
    private final Activities activities = new Activities();
    private final HostFunctions functions = new HostFunctions();
    private final BlockCache blocks;
    private final MemoryBudget budget;
    private final WorkloadGroups groups;
    private final Metadata metadata;
    private final StatementLauncher launcher;
    private final Dispatcher dispatcher;
    private final Jobs jobs;
    private final Ingests ingests;

    private Engine(String location, Settings settings, FileStore files, JobHooks hooks) {
        this.settings = settings.checked();
        try {
            OptionalLong heapLimit = settings.heapLimit();
            HeapBudget heap = own(heapLimit.isPresent() ? HeapBudget.of(heapLimit.getAsLong()) : HeapBudget.shared());
            IoPool io = newPool("io", Math.max(LEAST_IO_THREADS, IO_THREADS_PER_WORKER * settings.threads()));
            Preloader preloader = own(new Preloader(io));
            preloader.loadClasses();
            // Those that Spark, Flink and Hadoop bring, each by its newest method that we call.
            LibraryClash.check("Parquet 1.18", "org.apache.parquet.format.Statistics", "isSetNan_count");
            LibraryClash.check("Paimon 2.1", "org.apache.paimon.Snapshot", "uuid");
            Planner planner = new Planner(heap);
            preloader.exercise(planner);
            IoPool requests = newPool("request", REQUEST_THREADS);
            IoPool remoteIo = newPool("remote", REMOTE_IO_THREADS);

            BlockCache.Disk disk =
                    settings.cacheDir() == null ? null : new BlockCache.Disk(settings.cacheDir(), settings.cacheDisk());
            BlockCache cache = own(new BlockCache(0, disk, io, requests));
            this.blocks = cache;
            BlockCacheHeap.charge(blocks, heap);
            this.budget = own(new MemoryBudget(
                    settings.memoryLimit(),
                    heap,
                    spare -> cache.setMemoryLimit(Math.min(spare, settings.cacheMemory())),
                    settings.spillDir(),
                    io));
            this.groups = new WorkloadGroups(
                    settings.groups(),
                    own(new WorkerPool(settings.threads())),
                    budget,
                    new DroppedResults(cursors)::hunt);
            WorkloadGroup writing = groups.named(GroupSettings.WRITES);

            FileStores.Remote remote = new FileStores.Remote(
                    remoteIo,
                    requests,
                    settings.spillDir(),
                    settings.remote().s3Endpoint(),
                    settings.remote().s3PathStyle());
            FileStores stores = own(new FileStores(files, blocks, io, remote));
            FileSystems fileSystems = own(new FileSystems(
                    stores, heap, new WorkerContext(writing.budget(), writing.workers(), settings.shortcuts())));
            PaimonWarehouse warehouse = own(new PaimonWarehouse(fileSystems, location, Map.of()));
            if (!settings.readOnly()) {
                warehouse.recoverTables();
            }
            Catalogs catalogs = own(new Catalogs(warehouse));
            SnapshotLeases leases = new SnapshotLeases();
            Deadlines deadlines = own(new Deadlines());
            deadlines.every(IdleMemory.PERIOD, new IdleMemory(budget, blocks));
            BackgroundMaintenance maintenance =
                    own(new BackgroundMaintenance(settings, leases, writing.budget(), writing.workers()));

            this.jobs = new Jobs(
                    warehouse.jobFiles(), new JobStatements(this::connect, catalogs), hooks, settings.threads());
            StaleTableCache staleTables = new StaleTableCache();
            NameSources names = new NameSources(
                    new SystemViews(blocks, new HeapUsage(heap), warehouse, activities, groups.all(), jobs),
                    functions,
                    new FileTables(fileSystems.parquet(), stores),
                    staleTables,
                    maintenance::lastError,
                    budget,
                    remoteIo);
            this.metadata = new Metadata(names, catalogs, settings, planner);
            this.launcher = new StatementLauncher(
                    new StatementContext.Shared(planner, catalogs, names, groups, new BoundedQueryCache(heap)),
                    leases,
                    activities,
                    cursors,
                    deadlines,
                    remoteIo);

            WriteExecutor writes = new WriteExecutor(leases);
            PurgeRunner purges =
                    new PurgeRunner(writes, leases, new EngineCaches(heap, blocks, staleTables, activities)::clear);
            this.dispatcher = new Dispatcher(
                    new ChangeRunner(
                            writes,
                            new TableRunner(writes, new MaintenanceRunner(leases, maintenance, purges)),
                            new ReplicationRunner(metadata, leases, remoteIo),
                            jobs,
                            stores),
                    openFailover(warehouse, settings, remoteIo));
            this.ingests = new Ingests(new Ingests.Parts(
                    settings, metadata, this::connect, writing.budget(), maintenance, staleTables::changes));
        } catch (RuntimeException | Error e) {
            TarnException failure = Failures.translate(e);
            closeResources().ifPresent(failure::addSuppressed);
            throw failure;
        }
    }

    public static Engine open(String location, Settings settings) {
        return open(location, settings, JobHooks.NONE);
    }

    public static Engine open(String location, Settings settings, JobHooks hooks) {
        return open(location, settings, new LocalStore(), hooks);
    }

    public static Engine open(String location, Settings settings, FileStore files, JobHooks hooks) {
        Engine engine = new Engine(location, settings, files, hooks);
        if (settings.scheduler().enabled()) {
            try {
                engine.jobs.schedule(settings.scheduler().url());
            } catch (TarnException e) {
                engine.closeResources().ifPresent(e::addSuppressed);
                throw e;
            }
        }
        return engine;
    }

    private @Nullable Failover openFailover(Warehouse primary, Settings given, Executor io) {
        String standby = given.remote().standby();
        return standby == null
                ? null
                : new Failover(
                        primary, own(primary.openBeside(standby, given.remote().standbyS3Endpoint())), io);
    }

    private IoPool newPool(String name, int threads) {
        return own(new IoPool(name, threads));
    }

    private <T extends AutoCloseable> T own(T resource) {
        resources.push(resource);
        return resource;
    }

    public Client connect() {
        return new Client(settings, launcher, dispatcher, budget);
    }

    public Metadata metadata() {
        return metadata;
    }

    public Ingests ingests() {
        return ingests;
    }

    public Jobs jobs() {
        return jobs;
    }

    public HostFunctions functions() {
        return functions;
    }

    public Activities activities() {
        return activities;
    }

    public Collection<WorkloadGroup> groups() {
        return groups.all();
    }

    /** Returns the memory that statements hold. */
    public MemoryBudget budget() {
        return budget;
    }

    /** Returns the bytes that the block cache keeps, or that statements have pinned in it. */
    public long cacheBytes() {
        return blocks.memoryBytes();
    }

    /** Returns each cache's hits and misses by its name, without looking at the disk. */
    public Map<String, CacheUsage> cacheTraffic() {
        Map<String, CacheUsage> traffic = new HeapUsage(budget.heap()).caches();
        traffic.put("memory", blocks.memoryUsage());
        traffic.put("disk", blocks.diskTraffic());
        return traffic;
    }

    @Override
    public synchronized void close() {
        // Jobs and ingests go first, while their last commits can still run.
        resources.push(cursors::close);
        ingests.shut().forEach(resources::push);
        resources.push(jobs);
        Optional<Exception> failure = closeResources();
        if (failure.isPresent()) {
            throw Failures.translate(failure.get());
        }
    }

    /** Closes everything, latest first, and returns the first failure. */
    private Optional<Exception> closeResources() {
        List<Exception> failures = new ArrayList<>();
        while (!resources.isEmpty()) {
            try {
                resources.pop().close();
            } catch (Exception e) {
                failures.add(e);
            }
        }
        return failures.stream().findFirst();
    }
}
