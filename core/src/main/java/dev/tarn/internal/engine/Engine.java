package dev.tarn.internal.engine;

import dev.tarn.error.TarnException;
import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.Planner;
import dev.tarn.internal.sql.Session;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.storage.catalog.Locations;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.storage.parquet.ParquetFiles;
import dev.tarn.internal.vector.failure.Failures;
import dev.tarn.internal.vector.memory.MemoryBudget;
import dev.tarn.internal.vector.pipeline.WorkerPool;
import dev.tarn.internal.vector.scan.TableSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;

/** All that the statements on one warehouse share: threads, memory, caches and the catalog. Thread-safe. */
public final class Engine implements AutoCloseable {
    /** Reads mostly wait, so there are more of these threads than there are workers. */
    private static final int IO_THREADS_PER_WORKER = 2;

    private static final int LEAST_IO_THREADS = 4;

    private final Settings settings;
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final OpenCursors cursors = new OpenCursors("Tarn is closed");
    private final Planner planner = new Planner();
    private final WriteTurns writeTurns = new WriteTurns();
    private final WorkerPool workers;
    private final MemoryBudget budget;
    private final BlockCache cache;

    private final Catalogs catalogs;
    private final ParquetFiles parquet;
    private final IoPool io;

    private Engine(String location, Settings settings) {
        this.settings = settings;
        try {
            this.io = own(new IoPool(Math.max(LEAST_IO_THREADS, IO_THREADS_PER_WORKER * settings.threads())));
            io.execute(planner::warmUp);
            BlockCache blocks = own(openCache(settings, io));
            this.parquet = new ParquetFiles(blocks);
            this.cache = blocks;
            this.budget = own(new MemoryBudget(
                    settings.memoryLimit(),
                    spare -> blocks.setMemoryLimit(Math.min(spare, settings.cacheMemory())),
                    settings.spillDir()));
            Warehouse warehouse = own(Warehouse.open(Locations.directory(location), blocks, parquet, io));

            if (!settings.readOnly()) {
                warehouse.recoverTables();
            }
            this.catalogs = own(new Catalogs(warehouse));
            this.workers = own(new WorkerPool(settings.threads()));
        } catch (IOException | RuntimeException | Error e) {
            TarnException failure = Failures.translate(e);
            closeResources().ifPresent(failure::addSuppressed);
            throw failure;
        }
    }

    public static Engine open(String location, Settings settings) {
        return new Engine(location, settings);
    }

    private static BlockCache openCache(Settings settings, Executor io) throws IOException {
        Path directory = settings.cacheDir();
        return directory == null ? new BlockCache(0, io) : BlockCache.withDisk(0, directory, settings.cacheDisk(), io);
    }

    private <T extends AutoCloseable> T own(T resource) {
        resources.push(resource);
        return resource;
    }

    public Client connect() {
        return new Client(this);
    }

    public Settings settings() {
        return settings;
    }

    /** Returns the tables as the planner sees them. Opening files may take long, and calls {@code checkCancelled} meanwhile. */
    public Catalog catalog(Settings session, Runnable checkCancelled) {
        return new EngineCatalog(catalogs, parquet, session, io, budget, checkCancelled);
    }

    /** Returns the columns of a view, or nothing if it is gone or no longer works. */
    public Optional<TableSchema> describeView(TableName view) {
        Session session = new Session(catalog(settings, () -> {}), view.database(), settings.shortcuts());
        try {
            return Optional.of(
                    ((Statement.Describe) planner.plan("DESCRIBE " + SqlText.quote(view.table()), List.of(), session))
                            .schema());
        } catch (TarnException e) {
            return Optional.empty();
        }
    }

    /** Returns the memory that statements hold. */
    public MemoryBudget budget() {
        return budget;
    }

    /** Returns the bytes that the block cache keeps, or that statements have pinned in it. */
    public long cacheBytes() {
        return cache.memoryBytes();
    }

    OpenCursors cursors() {
        return cursors;
    }

    Planner planner() {
        return planner;
    }

    WriteTurns writeTurns() {
        return writeTurns;
    }

    WorkerPool workers() {
        return workers;
    }

    Catalogs catalogs() {
        return catalogs;
    }

    @Override
    public synchronized void close() {
        cursors.close();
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
