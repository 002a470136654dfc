package dev.tarn.internal.storage.paimon.manifest;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.storage.paimon.manifest.CachedPartition.View;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.failure.HeapExhaustion;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.HeapCache;
import dev.tarn.internal.vector.table.ScanMetrics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.fs.Path;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.jspecify.annotations.Nullable;

/**
 * The files of every table's current snapshot, bounded in bytes. Thread-safe; no method blocks, and a hit takes no lock.
 *
 * <p>There are two kinds of entry. A table has one {@link Listing}, which says which partitions exist and which manifests touch each. A partition has the decoded entries of those manifests, from which its files follow. A manifest never changes, so a commit, a rollback and a new schema are all the same case: read the manifests not seen before, in parallel, and replay the partitions that they touch when somebody asks. A partition that was evicted is read again from its own manifests alone.
 */
public final class ManifestCache {
    private static final int PARALLEL_READS = 4;
    private static final long MOST_BYTES = 64 << 20;

    private final long limit;
    private final Executor io;
    private final HeapCache<Path, Listing> listings;
    private final HeapCache<Key, CachedPartition> entries;
    private final Map<Load, Loading> loading = new ConcurrentHashMap<>();

    public ManifestCache(HeapBudget heap, Executor io) {
        this.limit = heap.part(2, MOST_BYTES);
        this.io = io;
        this.listings = heap.newCache("manifest_lists", limit / 4 * 3, (table, listing) -> listing.weight());
        this.entries = heap.newCache("manifests", limit, (key, partition) -> partition.weight());
    }

    /** Returns an empty cache like this one, for a scan that must not use what others have loaded. */
    public ManifestCache blank() {
        return new ManifestCache(HeapBudget.of(2 * limit), io);
    }

    /** Returns the estimated heap in use. */
    public long bytes() {
        return listings.bytes() + entries.bytes();
    }

    public void clear() {
        listings.clear();
        entries.clear();
    }

    /** Lists a snapshot, of which null stands for a table without commits. */
    public CompletableFuture<Listing> list(TableManifests table, @Nullable Snapshot snapshot, ScanMetrics metrics) {
        if (snapshot == null) {
            return CompletableFuture.completedFuture(Listing.EMPTY);
        }
        Listing.Version version = Listing.Version.of(snapshot);
        Listing known = Objects.requireNonNullElse(listings.find(table.location()), Listing.EMPTY);
        if (known.version().equals(version)) {
            return CompletableFuture.completedFuture(known);
        }
        return load(table, snapshot, known, metrics);
    }

    /** Loads a listing once, however many scans are waiting for it. */
    private CompletableFuture<Listing> load(
            TableManifests table, Snapshot snapshot, Listing known, ScanMetrics metrics) {
        Load load = new Load(table.location(), Listing.Version.of(snapshot));
        CompletableFuture<Listing> mine = new CompletableFuture<>();
        Loading started = new Loading(mine, System.nanoTime());
        // A load that met a full heap may never end.
        Loading current = loading.merge(
                load, started, (theirs, ours) -> HeapExhaustion.hasOccurredSince(theirs.began()) ? ours : theirs);
        if (!current.equals(started)) {
            return current.listing().copy();
        }
        // Composed, so that even an executor's refusal reaches those who wait.
        return CompletableFuture.completedFuture(known)
                .thenCompose(from -> advance(table, snapshot, from, metrics))
                .thenApply(listing -> remember(table, listing))
                .whenComplete((listing, failure) -> Failures.insist(() -> {
                    loading.remove(load, started);
                    if (listing != null) {
                        mine.complete(listing);
                    } else {
                        mine.completeExceptionally(failure);
                    }
                }))
                .copy();
    }

    /** Partitions get the room that listings leave, since losing a listing means reading all of its manifests. */
    private synchronized Listing remember(TableManifests table, Listing listing) {
        listings.put(table.location(), listing);
        entries.setLimit(limit - listings.bytes());
        return listing;
    }

    private CompletableFuture<Listing> advance(
            TableManifests table, Snapshot snapshot, Listing known, ScanMetrics metrics) {
        Listing.Version version = Listing.Version.of(snapshot);
        String index = version.indexManifest();
        CompletableFuture<Map<Listing.FileName, DeletionRange>> deletions =
                index == null || index.equals(known.version().indexManifest())
                        ? CompletableFuture.completedFuture(index == null ? Map.of() : known.deletions())
                        : read(() -> table.readDeletions(index), metrics);
        return read(() -> table.readList(version.baseList(), snapshot.baseManifestListSize()), metrics)
                .thenCombine(
                        read(() -> table.readList(version.deltaList(), snapshot.deltaManifestListSize()), metrics),
                        (base, delta) ->
                                Stream.concat(base.stream(), delta.stream()).toList())
                .thenCompose(manifests -> summarize(table, manifests, known, metrics)
                        .thenCombine(
                                deletions,
                                (summaries, ranges) ->
                                        known.advance(version, manifests, summaries, ranges, table.partitionType())));
    }

    private CompletableFuture<Map<String, Map<BinaryRow, Tally>>> summarize(
            TableManifests table, List<ManifestFileMeta> manifests, Listing known, ScanMetrics metrics) {
        Map<String, Map<BinaryRow, Tally>> summaries = new ConcurrentHashMap<>();
        List<ManifestFileMeta> unseen = new ArrayList<>();
        for (ManifestFileMeta manifest : manifests) {
            Map<BinaryRow, Tally> summary = known.summary(manifest);
            if (summary == null) {
                unseen.add(manifest);
            } else {
                summaries.put(manifest.fileName(), summary);
            }
        }
        return readAll(table, unseen, metrics, (manifest, partitions) -> {
                    Map<BinaryRow, Tally> summary = new LinkedHashMap<>();
                    partitions.forEach((row, list) -> {
                        summary.put(row, Tally.of(list));
                        Changes changes = table.decode(row, list);
                        update(table, row, cached -> cached.with(manifest.fileName(), changes));
                    });
                    summaries.put(manifest.fileName(), summary);
                })
                .thenApply(done -> summaries);
    }

    /** Returns the sections of each of some partitions of one listing, by rising bucket. */
    public CompletableFuture<List<List<Section>>> sections(
            TableManifests table, List<Partition> partitions, ScanMetrics metrics) {
        return views(table, partitions, metrics)
                .thenApply(views -> views.stream().map(View::sections).toList());
    }

    /** Returns the live files of some partitions of one listing, with those that readers do not see yet. */
    public CompletableFuture<List<List<DataFile>>> liveFiles(
            TableManifests table, List<Partition> partitions, ScanMetrics metrics) {
        return views(table, partitions, metrics)
                .thenApply(views -> views.stream().map(View::files).toList());
    }

    private CompletableFuture<List<View>> views(TableManifests table, List<Partition> partitions, ScanMetrics metrics) {
        List<View> found = new ArrayList<>(partitions.size());
        for (Partition partition : partitions) {
            View view = cached(table, partition.row()).viewOf(table, partition);
            if (view == null) {
                return CompletableFuture.completedFuture(partitions)
                        .thenComposeAsync(all -> replay(table, all, metrics), io);
            }
            found.add(view);
        }
        return CompletableFuture.completedFuture(found);
    }

    private CompletableFuture<List<View>> replay(
            TableManifests table, List<Partition> partitions, ScanMetrics metrics) {
        // Held here, since the cache may evict them at any time.
        Map<BinaryRow, Map<String, Changes>> held = new HashMap<>();
        Set<ManifestFileMeta> missing = new LinkedHashSet<>();
        for (Partition partition : partitions) {
            Map<String, Changes> cached = cached(table, partition.row()).changes();
            Map<String, Changes> changes = new ConcurrentHashMap<>();
            for (ManifestFileMeta manifest : partition.manifests) {
                Changes known = cached.get(manifest.fileName());
                if (known == null) {
                    missing.add(manifest);
                } else {
                    changes.put(manifest.fileName(), known);
                }
            }
            held.put(partition.row(), changes);
        }
        return readAll(
                        table,
                        missing,
                        metrics,
                        (manifest, rows) -> rows.forEach((row, list) -> {
                            Map<String, Changes> changes = held.get(row);
                            if (changes != null && !changes.containsKey(manifest.fileName())) {
                                changes.put(manifest.fileName(), table.decode(row, list));
                            }
                        }))
                .thenApply(done -> partitions.stream()
                        .map(partition -> view(table, partition, requireNonNull(held.get(partition.row()))))
                        .toList());
    }

    private View view(TableManifests table, Partition partition, Map<String, Changes> changes) {
        View known = cached(table, partition.row()).viewOf(table, partition);
        if (known != null) {
            return known;
        }
        List<DataFile> files = List.copyOf(Changes.replay(partition.manifests.stream()
                .map(manifest -> requireNonNull(changes.get(manifest.fileName())))
                .toList()));
        View view = new View(table, partition.manifests, files, table.sections(files));
        entries.makeRoom(new CachedPartition(changes, null).weight()
                - cached(table, partition.row()).weight());
        update(table, partition.row(), cached -> cached.viewing(view, changes));
        return view;
    }

    /** Reads manifests a few at a time: one takes many times its size in heap until it is decoded. */
    private CompletableFuture<?> readAll(
            TableManifests table,
            Collection<ManifestFileMeta> manifests,
            ScanMetrics metrics,
            BiConsumer<ManifestFileMeta, Map<BinaryRow, List<ManifestEntry>>> consumer) {
        table.prefetch(manifests);
        Queue<ManifestFileMeta> queue = new ConcurrentLinkedQueue<>(manifests);
        Runnable drain = () -> {
            for (ManifestFileMeta manifest = queue.poll(); manifest != null; manifest = queue.poll()) {
                metrics.add(ScanMetrics.Counter.MANIFESTS_READ, 1);
                consumer.accept(manifest, table.readManifest(manifest));
            }
        };
        return CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(drain, io))
                .limit(Math.min(PARALLEL_READS, manifests.size()))
                .toArray(CompletableFuture<?>[]::new));
    }

    private <T> CompletableFuture<T> read(Supplier<T> file, ScanMetrics metrics) {
        metrics.add(ScanMetrics.Counter.MANIFESTS_READ, 1);
        return CompletableFuture.supplyAsync(file, io);
    }

    private CachedPartition cached(TableManifests table, BinaryRow row) {
        return orEmpty(entries.find(new Key(table.location(), row)));
    }

    private void update(TableManifests table, BinaryRow row, UnaryOperator<CachedPartition> change) {
        entries.update(new Key(table.location(), row), before -> change.apply(orEmpty(before)));
    }

    private static CachedPartition orEmpty(@Nullable CachedPartition entry) {
        return entry == null ? CachedPartition.EMPTY : entry;
    }

    private record Key(Path table, BinaryRow partition) {}

    private record Loading(CompletableFuture<Listing> listing, long began) {}

    private record Load(Path table, Listing.Version version) {}
}
