package dev.tarn.internal.storage.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.storage.files.ParquetTable;
import dev.tarn.internal.storage.io.LocalFiles;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.DeclaredColumns;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.testing.Batches;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The parts of an engine that reading Parquet needs. Closing it checks that nothing has leaked. */
public final class Reading implements AutoCloseable {
    private final ExecutorService io = Executors.newFixedThreadPool(2);
    private final BlockCache cache;
    private final MemoryBudget budget;
    private final ParquetFiles files;

    public Reading() {
        this(256 << 20);
    }

    /** Shares a limit between statements and the cache, as an engine does. */
    public Reading(long memoryLimit) {
        this(memoryLimit, false);
    }

    /** Does all the work on the caller's thread, if asked to. */
    Reading(long memoryLimit, boolean oneThread) {
        cache = new BlockCache(memoryLimit, oneThread ? Runnable::run : io);
        budget = new MemoryBudget(memoryLimit, cache::setMemoryLimit);
        files = new ParquetFiles(cache, HeapBudget.of(256 << 20));
    }

    public ParquetFiles files() {
        return files;
    }

    public BlockCache cache() {
        return cache;
    }

    public MemoryBudget budget() {
        return budget;
    }

    public Table open(Path path) {
        return open(path.toString(), Map.of());
    }

    public Table open(String pattern, Map<String, String> options) {
        return ParquetTable.open(
                List.of(pattern), options, DeclaredColumns.NONE, ZoneOffset.UTC, LocalFiles.anywhere(io), files);
    }

    public static List<Integer> allColumns(Table table) {
        return IntStream.range(0, table.schema().columns().size()).boxed().toList();
    }

    public static ScanRequest request(List<Integer> columns, Condition... conditions) {
        return new ScanRequest(columns, List.of(conditions), null, Shortcut.all(), new ScanMetrics());
    }

    public List<List<Object>> rows(Table table) {
        return rows(table, request(allColumns(table)));
    }

    public List<List<Object>> rows(Table table, ScanRequest request) {
        return rows(table.scan(request).join());
    }

    public List<List<Object>> rows(Scan scan) {
        List<List<Object>> rows = new ArrayList<>();
        forEachBatch(scan, 1, batch -> rows.addAll(Batches.rows(batch)));
        return rows;
    }

    /** Polls some readers of a scan in turn. */
    public void forEachBatch(Scan scan, int readerCount, Consumer<Batch> action) {
        try (Arena arena = budget.newArena()) {
            Deque<BatchReader> readers = new ArrayDeque<>();
            for (int i = 0; i < readerCount; i++) {
                readers.add(scan.newReader(arena));
            }
            while (!readers.isEmpty()) {
                BatchReader reader = readers.remove();
                Poll poll = reader.poll();
                if (poll instanceof Poll.Blocked blocked) {
                    blocked.until().handle((result, failure) -> result).join();
                } else if (poll instanceof Poll.Ready ready && !ready.batch().isEmpty()) {
                    action.accept(ready.batch());
                }
                if (poll != Poll.Done.DONE) {
                    readers.add(reader);
                }
            }
        }
    }

    @Override
    public void close() {
        io.shutdown();
        try {
            assertThat(io.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        cache.close();
        assertThat(cache.memoryBytes()).as("pinned bytes").isZero();
        assertThat(budget.usedBytes()).as("reserved bytes").isZero();
        budget.close();
    }
}
