package dev.tarn.internal.storage.paimon.indexing;

import dev.tarn.internal.storage.format.inverted.IndexBuilder;
import dev.tarn.internal.storage.io.BackgroundIo;
import dev.tarn.internal.storage.io.Draft;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.paimon.fs.PaimonPaths;
import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.inverted.IndexPlace;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.table.WholeFiles;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.simd.Loops;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Builds the index files that a table lacks, on the workers. Each is published by itself, so a build that is stopped keeps what it has done. */
public final class Indexer {
    /** One build should have at least so much of the memory limit. */
    private static final long MEMORY_PER_BUILD = 32 << 20;

    private final PaimonTable table;
    private final TableDefinition definition;
    private final FileStore store;
    private final WriteContext context;

    private record Build(IndexPlace place, Split texts, ScanRequest request) {}

    public Indexer(PaimonTable table, WriteContext context) {
        this.table = table;
        this.definition = table.definition();
        this.store = definition.files().store();
        this.context = context;
    }

    /** Blocks. */
    public void indexMissing() {
        try {
            List<Build> builds = new ArrayList<>();
            for (IndexDefinition.Resolved index : definition.indexes()) {
                addMissing(index, builds);
            }
            // The largest go first, so that the workers end together.
            builds.sort(Comparator.comparingLong(build -> -build.place().file().fileSize()));
            run(builds);
        } catch (IOException e) {
            throw FileFailures.writing(table.name(), e);
        }
    }

    private void addMissing(IndexDefinition.Resolved index, List<Build> builds) throws IOException {
        Location directory = PaimonPaths.locate(IndexPlace.directory(definition.location(), index.id()));
        store.makeDirectory(directory);
        Set<String> present = new HashSet<>(store.listNames(directory, ""));
        ScanRequest request = requestFor(index.index());
        WholeFiles whole = new WholeFiles(table, request);
        table.liveFiles().forEach((partition, files) -> {
            for (DataFile file : files) {
                IndexPlace place =
                        new IndexPlace(definition.location(), index.id(), partition.row(), file.bucket(), file.meta());
                boolean usable = present.contains(place.name())
                        && !definition.readers().indexes().isDamaged(place);
                if (!usable && place.subject().fitsAnIndex()) {
                    whole.of(partition, file).ifPresent(texts -> builds.add(new Build(place, texts, request)));
                }
            }
        });
    }

    /** What is read once must not push out what queries have cached. Remote files have to be fetched ahead, through the block cache. */
    private ScanRequest requestFor(InvertedIndex index) {
        Set<Shortcut> shortcuts = new HashSet<>(context.shortcuts());
        shortcuts.removeAll(
                store.isRemote() ? Set.of(Shortcut.PAGE_CACHE) : Set.of(Shortcut.PAGE_CACHE, Shortcut.BLOCK_CACHE));
        if (index.steps().isEmpty()) {
            return new ScanRequest(List.of(index.column()), List.of(), null, shortcuts, new ScanMetrics());
        }
        List<Field> fields = table.schema().fields();
        Environment environment =
                new Environment(ZoneOffset.UTC, Instant.now(), Loops.get(shortcuts.contains(Shortcut.SIMD)));
        List<ColumnPath> paths = index.readings(fields, environment);
        List<Integer> columns = IntStream.range(fields.size(), fields.size() + paths.size())
                .boxed()
                .toList();
        return new ScanRequest(columns, paths, List.of(), null, shortcuts, new ScanMetrics());
    }

    private void run(List<Build> builds) throws IOException {
        BackgroundIo publisher = new BackgroundIo(definition.readers().io());
        try {
            WorkerTasks.run(
                    table,
                    builds.stream()
                            .<Function<Arena, BatchReader>>map(build -> arena -> start(build, publisher, arena))
                            .toList(),
                    (int) Math.max(
                            1, Math.min(context.threads(), context.budget().limit() / MEMORY_PER_BUILD)),
                    context);
        } finally {
            publisher.await();
        }
        publisher.check();
    }

    private BatchReader start(Build build, BackgroundIo publisher, Arena arena) {
        Draft draft;
        try {
            publisher.check();
            draft = arena.own(store.draft(build.place().location()));
        } catch (IOException e) {
            throw FileFailures.writing(table.name(), e);
        }
        return Inline.sequence(List.of(
                () -> IndexBuilder.start(
                        build.place().subject(),
                        new SplitScan(List.of(build.texts()), build.request())::newReader,
                        draft.out(),
                        arena),
                () -> {
                    arena.disown(draft);
                    publisher.start(() -> publish(draft, build.place()));
                    return () -> Poll.Done.DONE;
                }));
    }

    private void publish(Draft draft, IndexPlace place) throws IOException {
        try (draft) {
            draft.publish();
        }
        definition.readers().indexes().forget(place);
    }
}
