package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.datafile.DataFiles;
import dev.tarn.internal.storage.paimon.merge.SortedMerge;
import dev.tarn.internal.storage.paimon.merge.StoredRecords;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.StoredFile;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.simd.Loops;
import dev.tarn.internal.vector.runtime.pipeline.WorkerTasks;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.paimon.schema.TableSchema;

/** Runs a transaction's rewrites on the workers, with our own decoder and writer. The caller commits their files, or removes them. */
final class Rewriter {
    /** The row groups of all workers together take at most this part of the budget. */
    private static final int WRITERS_SHARE = 8;

    private static final Set<Shortcut> CACHES =
            Set.of(Shortcut.BLOCK_CACHE, Shortcut.PAGE_CACHE, Shortcut.FOOTER_CACHE);

    private final PaimonTable base;
    private final WriteContext context;
    private final int threads;
    private final DataFiles files;
    private final Set<Shortcut> uncached;

    private Rewriter(Transaction transaction, WriteContext context, int threads) {
        this.base = transaction.base();
        this.context = context;
        this.threads = threads;
        this.files = new DataFiles(
                transaction.open(Map.of()),
                context.budget().limit() / WRITERS_SHARE / threads,
                context.shortcuts(),
                base.definition().readers().io(),
                failure -> FileFailures.writing(base.name(), failure));
        this.uncached = new HashSet<>(context.shortcuts());
        // Remote files are mostly in the cache from being written, and the rest must be fetched ahead.
        uncached.removeAll(base.definition().files().isRemote() ? Set.of(Shortcut.PAGE_CACHE) : CACHES);
    }

    /** Returns whether a statement may use our writer for a table, and it follows all the table's options. */
    static boolean covers(TableSchema schema, WriteContext context) {
        return context.shortcuts().contains(Shortcut.VECTORIZED_WRITE)
                && DataFiles.covers(schema)
                && (schema.primaryKeys().isEmpty() || StoredRecords.covers(schema));
    }

    /** Does the work, and waits until its files are on disk. */
    static void run(List<? extends Rewrite> rewrites, Transaction transaction, WriteContext context, int threads) {
        if (!rewrites.isEmpty()) {
            new Rewriter(transaction, context, (int)
                            Math.max(1, Math.min(threads, fitting(rewrites, context.budget()))))
                    .run(rewrites);
        }
    }

    /** Returns how many rewrites the memory has room for at once. Each holds about two batches beside those of its inputs. */
    private static long fitting(List<? extends Rewrite> rewrites, MemoryBudget budget) {
        int runs = rewrites.stream().mapToInt(Rewrite::runs).max().orElseThrow();
        return budget.limit() / SortedMerge.MEMORY_PER_RUN / (Math.min(runs, SortedMerge.mostOpenRuns(budget)) + 2);
    }

    @SuppressWarnings("try")
    private void run(List<? extends Rewrite> rewrites) {
        // The largest go first, so that the workers end together.
        List<Function<Arena, BatchReader>> tasks = rewrites.stream()
                .sorted(Comparator.comparingLong(Rewrite::storedBytes).reversed())
                .<Function<Arena, BatchReader>>map(rewrite -> memory -> rewrite.start(this, memory))
                .toList();
        try (DataFiles closing = files) {
            WorkerTasks.run(base, tasks, threads, context);
            files.awaitClosed();
        }
    }

    TableSchema schema() {
        return base.definition().stored();
    }

    List<Type> types() {
        return Field.types(base.schema().fields());
    }

    DataFiles files() {
        return files;
    }

    /** Reads files that are about to go, one after another. They must not push out what queries have cached. */
    BatchReader read(List<StoredFile> run, List<Integer> columns, Arena arena) {
        ScanRequest request = new ScanRequest(columns, List.of(), null, uncached, new ScanMetrics());
        return arena.own(scan(run, request, 0).newReader(arena));
    }

    /** Returns a scan of files that stay, as a query's would be. */
    SplitScan search(List<StoredFile> run, List<Integer> columns, List<Condition> conditions, long firstRowId) {
        return scan(
                run, new ScanRequest(columns, conditions, null, context.shortcuts(), new ScanMetrics()), firstRowId);
    }

    private static SplitScan scan(List<StoredFile> run, ScanRequest request, long firstRowId) {
        return new SplitScan(run.stream().map(StoredFile::rows).toList(), request, firstRowId);
    }

    Environment environment() {
        return new Environment(
                ZoneOffset.UTC, Instant.now(), Loops.get(context.shortcuts().contains(Shortcut.SIMD)));
    }
}
