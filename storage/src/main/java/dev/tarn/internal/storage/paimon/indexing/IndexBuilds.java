package dev.tarn.internal.storage.paimon.indexing;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.inverted.IndexBuilder;
import dev.tarn.internal.storage.io.BackgroundIo;
import dev.tarn.internal.storage.io.Draft;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.paimon.inverted.IndexPlace;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.WholeFiles;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.simd.Loops;
import dev.tarn.internal.vector.runtime.pipeline.WorkerTasks;
import dev.tarn.internal.vector.table.ColumnPath;
import dev.tarn.internal.vector.table.InvertedIndex;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds some index files on the workers, each of which takes one data file after another. One that fails does not stop the others. For one use. */
final class IndexBuilds {
    /** One build should have at least so much of the memory limit. */
    private static final long MEMORY_PER_BUILD = 32 << 20;

    /** So many failures in a row that no damaged or missing file explains are the store's, and the rest would meet them too. */
    private static final int MOST_FAILURES = 32;

    private final PaimonTable table;
    private final FileStore store;
    private final WriteContext context;
    private final BackgroundIo publisher;
    private final Map<IndexPlace, TarnException> failures = new ConcurrentHashMap<>();
    private final Map<String, Integer> failuresInARow = new ConcurrentHashMap<>();

    IndexBuilds(PaimonTable table, WriteContext context) {
        this.table = table;
        this.store = table.definition().files().store();
        this.context = context;
        this.publisher = new BackgroundIo(table.definition().readers().io());
    }

    /** Starts them in order, and returns why any failed. However it ends, no draft is left. Blocks. */
    Map<IndexPlace, TarnException> run(List<IndexTarget> targets) throws IOException {
        int threads =
                (int) Math.max(1, Math.min(context.threads(), context.budget().limit() / MEMORY_PER_BUILD));
        try {
            WorkerTasks.run(table, progress -> tasksFor(targets, progress), threads, context);
        } finally {
            publisher.await();
        }
        publisher.check();
        return failures;
    }

    private List<Function<Arena, BatchReader>> tasksFor(List<IndexTarget> targets, ScanMetrics progress) {
        progress.add(ScanMetrics.Counter.FILES_TOTAL, targets.size());
        progress.add(ScanMetrics.Counter.FILES_KEPT, targets.size());
        return targets.stream()
                .<Function<Arena, BatchReader>>map(target -> arena -> new Build(target, progress, arena))
                .toList();
    }

    /** What is read once must not push out what queries have cached. Remote files have to be fetched ahead, through the block cache. */
    private ScanRequest requestFor(InvertedIndex index, ScanMetrics progress) {
        Set<Shortcut> shortcuts = new HashSet<>(context.shortcuts());
        shortcuts.removeAll(
                store.isRemote() ? Set.of(Shortcut.PAGE_CACHE) : Set.of(Shortcut.PAGE_CACHE, Shortcut.BLOCK_CACHE));
        if (index.steps().isEmpty()) {
            return new ScanRequest(List.of(index.column()), List.of(), null, shortcuts, progress);
        }
        List<Field> fields = table.schema().fields();
        Environment environment =
                new Environment(ZoneOffset.UTC, Instant.now(), Loops.get(shortcuts.contains(Shortcut.SIMD)));
        List<ColumnPath> paths = index.readings(fields, environment);
        List<Integer> columns = IntStream.range(fields.size(), fields.size() + paths.size())
                .boxed()
                .toList();
        return new ScanRequest(columns, paths, List.of(), null, shortcuts, progress);
    }

    private void publish(Draft draft, IndexPlace place) {
        try (draft) {
            draft.publish();
            table.definition().readers().indexes().forget(place);
            failuresInARow.remove(place.index());
        } catch (IOException | RuntimeException e) {
            fail(place, e);
        }
    }

    private void fail(IndexPlace place, Exception cause) {
        TarnException failure = FileFailures.writing(table.name(), cause);
        if (failure.kind() == ErrorKind.CANCELLED) {
            throw failure;
        }
        failures.put(place, failure);
        if (failure.kind() == ErrorKind.IO && !FileFailures.isMissingFile(failure)) {
            failuresInARow.merge(place.index(), 1, Integer::sum);
        }
    }

    /** One file's build. Its batches have no columns, and only count the rows that it has read. */
    private final class Build implements BatchReader {
        private final IndexTarget target;
        private final ScanMetrics progress;
        private final Arena arena;
        private @Nullable Draft draft;
        private BatchReader steps = () -> Poll.Done.DONE;
        private int rowsRead;

        Build(IndexTarget target, ScanMetrics progress, Arena arena) {
            this.target = target;
            this.progress = progress;
            this.arena = arena;
        }

        @Override
        public Poll poll() {
            try {
                return draft == null ? begin() : step(draft);
            } catch (IOException | RuntimeException e) {
                fail(target.place(), e);
                return Poll.Done.DONE;
            }
        }

        private Poll begin() throws IOException {
            if (failuresInARow.getOrDefault(target.place().index(), 0) >= MOST_FAILURES) {
                return Poll.Done.DONE;
            }
            CompletableFuture<?> room = publisher.backPressure();
            if (room != null) {
                return new Poll.Blocked(room);
            }
            draft = arena.own(store.draft(target.place().location()));
            steps = IndexBuilder.start(target.place().subject(), this::texts, draft.out(), arena);
            return Poll.NOTHING_YET;
        }

        private BatchReader texts(Arena memory) {
            ScanRequest request = requestFor(target.index(), progress);
            Split whole = new WholeFiles(table, request).of(target.partition(), target.file());
            BatchReader texts = memory.own(new SplitScan(List.of(whole), request).newReader(memory));
            return () -> {
                Poll poll = texts.poll();
                rowsRead += poll instanceof Poll.Ready ready ? ready.batch().rows() : 0;
                return poll;
            };
        }

        private Poll step(Draft written) {
            if (rowsRead > 0) {
                int rows = Math.min(rowsRead, Batch.MAX_ROWS);
                rowsRead -= rows;
                return new Poll.Ready(new Batch(List.of(), rows));
            }
            Poll poll = steps.poll();
            if (poll == Poll.Done.DONE) {
                arena.disown(written);
                publisher.start(() -> publish(written, target.place()));
            }
            return poll;
        }
    }
}
