package dev.tarn.internal.storage.paimon.manifest;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.HeapCache;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.fs.Path;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of tables' files, bounded in bytes. Thread-safe; no method blocks, and a hit takes no lock.
 *
 * <p>It has two levels. A snapshot's {@link Listing} says which partitions there are, and where in which manifests their entries lie.
 * The {@link Entries} are loaded from there by manifest and partition, with the statistics that scans have asked for. A manifest never
 * changes, so a commit, a rollback and an old snapshot are all the same case: read the manifests not seen before.
 */
public final class ManifestCache {
    private static final int PARALLEL_READS = 4;

    /** A manifest this small, as most commits write, is kept whole when it is first read. */
    private static final int FEW_ENTRIES = 512;

    /** Roughly what a file takes here with the statistics of two columns, and what it takes as a split. */
    private static final int ENTRY_BYTES = 150;

    private static final int SPLIT_BYTES = 1024;

    private final long limit;
    private final Executor io;
    private final HeapCache<Path, RecentListings> listings;
    private final HeapCache<Key, Entries> entries;
    private final SharedLoads<Lists, Listing> lists = new SharedLoads<>();
    private final SharedLoads<Summaries, Map<String, Manifest>> summaries = new SharedLoads<>();

    public ManifestCache(HeapBudget heap, Executor io) {
        this.limit = heap.limit() / 2;
        this.io = io;
        this.listings = heap.newCache("manifest_lists", limit / 4 * 3, (table, recent) -> recent.weight());
        this.entries = heap.newCache("manifests", limit, (key, held) -> held.weight());
    }

    /** Returns an empty cache like this one, for a scan that must not use what others have loaded. */
    public ManifestCache blank() {
        return new ManifestCache(HeapBudget.of(2 * limit), io);
    }

    /** Returns the estimated heap in use. */
    public long bytes() {
        return listings.bytes() + entries.bytes();
    }

    /** Returns how many files a scan may plan at once. */
    public long mostSplits() {
        return limit / SPLIT_BYTES;
    }

    /** Returns whether the entries of so many files could all be held. */
    public boolean fits(long files) {
        return files * ENTRY_BYTES <= limit / 4 * 3;
    }

    public void clear() {
        listings.clear();
        entries.clear();
    }

    /**
     * Lists a snapshot, of which null stands for a table without commits.
     *
     * @param isNeeded whether any partition is wanted whose keys lie within some bounds. The listing has all that are, and perhaps others.
     */
    public CompletableFuture<Listing> list(
            TableManifests table,
            @Nullable Snapshot snapshot,
            Predicate<List<ColumnStats>> isNeeded,
            ScanMetrics metrics) {
        if (snapshot == null) {
            return CompletableFuture.completedFuture(Listing.EMPTY);
        }
        Listing.Version version = Listing.Version.of(snapshot);
        RecentListings recent = Objects.requireNonNullElse(listings.find(table.location()), RecentListings.NONE);
        Listing known = recent.find(version);
        CompletableFuture<Listing> listed = known != null
                ? CompletableFuture.completedFuture(known)
                : lists.get(new Lists(table.location(), version), () -> readLists(table, snapshot, recent, metrics));
        return listed.thenCompose(listing -> {
            List<Manifest> lacking = listing.lacking(isNeeded);
            if (lacking.isEmpty()) {
                return CompletableFuture.completedFuture(
                        known != null ? known : remember(table, snapshot, listing, Map.of()));
            }
            // Each caller adds them to its own listing, which may have manifests that the others' lack.
            return summaries
                    .get(
                            new Summaries(
                                    table.location(),
                                    lacking.stream().map(Manifest::name).toList()),
                            () -> summarize(table, lacking, metrics))
                    .thenApply(read -> remember(table, snapshot, listing, read));
        });
    }

    private CompletableFuture<Listing> readLists(
            TableManifests table, Snapshot snapshot, RecentListings recent, ScanMetrics metrics) {
        Listing.Version version = Listing.Version.of(snapshot);
        String index = version.indexManifest();
        CompletableFuture<Map<Listing.FileName, DeletionRange>> deletions = index == null
                ? CompletableFuture.completedFuture(Map.of())
                : recent.deletionsIn(index)
                        .map(CompletableFuture::completedFuture)
                        .orElseGet(() -> read(() -> table.readDeletions(index), metrics));
        return read(() -> table.readList(version.baseList(), snapshot.baseManifestListSize()), metrics)
                .thenCombine(
                        read(() -> table.readList(version.deltaList(), snapshot.deltaManifestListSize()), metrics),
                        (base, delta) -> Stream.concat(base.stream(), delta.stream())
                                .map(meta -> Objects.requireNonNullElseGet(
                                        recent.read().get(meta.fileName()),
                                        () -> Manifest.unread(meta, table.partitionType())))
                                .toList())
                .thenCombine(deletions, (manifests, ranges) -> new Listing(version, manifests, ranges));
    }

    /** Returns by name some manifests with their extents. */
    private CompletableFuture<Map<String, Manifest>> summarize(
            TableManifests table, List<Manifest> lacking, ScanMetrics metrics) {
        Map<String, Manifest> read = new ConcurrentHashMap<>(recent(table).read());
        List<Manifest> unread = lacking.stream()
                .filter(manifest -> !read.containsKey(manifest.name()))
                .toList();
        BiConsumer<Extent, Entries> keeper = (extent, all) -> entries.put(Key.of(table, extent), all);
        return readAll(
                        table,
                        unread,
                        Manifest::meta,
                        metrics,
                        manifest -> read.put(
                                manifest.name(),
                                manifest.with(new ExtentReader(table, manifest.meta())
                                        .summarize(manifest.entries() <= FEW_ENTRIES ? keeper : null))))
                .thenApply(done -> read);
    }

    /** Entries get the room that listings leave, since losing a listing means reading all of its manifests. */
    private synchronized Listing remember(
            TableManifests table, Snapshot snapshot, Listing listing, Map<String, Manifest> read) {
        RecentListings before = recent(table);
        Map<String, Manifest> all = new HashMap<>(read);
        all.putAll(before.read());
        Listing fullest = listing.knowing(all);
        RecentListings after = before.with(fullest, snapshot.id(), listings.limit() / 2);
        listings.put(table.location(), after);
        entries.removeAll(before.read().values().stream()
                .filter(manifest -> !after.read().containsKey(manifest.name()))
                .flatMap(manifest -> requireNonNull(manifest.extents()).stream())
                .map(extent -> Key.of(table, extent))
                .toList());
        entries.setLimit(limit - listings.bytes());
        return fullest;
    }

    private RecentListings recent(TableManifests table) {
        return Objects.requireNonNullElse(listings.peek(table.location()), RecentListings.NONE);
    }

    /**
     * Returns the live files of some partitions of one listing, with those that readers do not see yet.
     *
     * @param wanted the buckets and statistics to return of each
     * @param fits whether all the partitions that the caller will ask for {@link #fits fit}. Their other buckets are then loaded too.
     */
    public CompletableFuture<List<List<DataFile>>> files(
            TableManifests table,
            List<Partition> partitions,
            List<Coverage> wanted,
            boolean fits,
            ScanMetrics metrics) {
        // Held here, since the cache may evict them at any time.
        Map<Key, Entries> held = new ConcurrentHashMap<>();
        Map<String, List<ExtentReader.Wanted>> missing = new LinkedHashMap<>();
        for (int i = 0; i < partitions.size(); i++) {
            Coverage coverage = wanted.get(i);
            for (Extent extent : partitions.get(i).extents) {
                Key key = Key.of(table, extent);
                Entries known = entries.find(key);
                if (known != null && known.coverage().covers(coverage)) {
                    held.put(key, known);
                } else {
                    Coverage loaded = fits ? new Coverage(null, coverage.fields()) : coverage;
                    missing.computeIfAbsent(key.manifest(), first -> new ArrayList<>())
                            .add(new ExtentReader.Wanted(
                                    extent,
                                    known == null ? loaded : known.coverage().union(loaded)));
                }
            }
        }
        CompletableFuture<?> loaded = missing.isEmpty()
                ? CompletableFuture.completedFuture(held)
                : load(table, List.copyOf(missing.values()), fits, held, metrics);
        return loaded.thenApply(done -> IntStream.range(0, partitions.size())
                .mapToObj(i -> replay(table, partitions.get(i), wanted.get(i), held))
                .toList());
    }

    private CompletableFuture<?> load(
            TableManifests table,
            List<List<ExtentReader.Wanted>> byManifest,
            boolean fits,
            Map<Key, Entries> held,
            ScanMetrics metrics) {
        Function<List<ExtentReader.Wanted>, ManifestFileMeta> manifest =
                wanted -> wanted.get(0).extent().manifest();
        return readAll(
                table,
                byManifest,
                manifest,
                metrics,
                wanted -> new ExtentReader(table, manifest.apply(wanted)).load(wanted, (extent, loaded) -> {
                    Key key = Key.of(table, extent);
                    held.put(key, loaded);
                    // A scan of more than fits would evict each entry before it came to it again.
                    if (fits) {
                        entries.makeRoom(loaded.weight());
                    }
                    entries.put(key, loaded);
                }));
    }

    private static List<DataFile> replay(
            TableManifests table, Partition partition, Coverage wanted, Map<Key, Entries> held) {
        List<Entries> manifests = new ArrayList<>(partition.extents.size());
        for (Extent extent : partition.extents) {
            manifests.add(requireNonNull(held.get(Key.of(table, extent))));
        }
        return DataFile.replay(manifests, wanted, partition.extents.get(0).directory());
    }

    /** Reads manifests a few at a time, since each is held whole while it is. */
    private <T> CompletableFuture<?> readAll(
            TableManifests table,
            List<T> jobs,
            Function<T, ManifestFileMeta> manifest,
            ScanMetrics metrics,
            Consumer<T> read) {
        table.prefetch(jobs.stream().map(manifest).toList());
        Queue<T> queue = new ConcurrentLinkedQueue<>(jobs);
        Runnable drain = () -> {
            for (T job = queue.poll(); job != null; job = queue.poll()) {
                metrics.add(ScanMetrics.Counter.MANIFESTS_READ, 1);
                read.accept(job);
            }
        };
        return CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(drain, io))
                .limit(Math.min(PARALLEL_READS, jobs.size()))
                .toArray(CompletableFuture<?>[]::new));
    }

    private <T> CompletableFuture<T> read(Supplier<T> file, ScanMetrics metrics) {
        metrics.add(ScanMetrics.Counter.MANIFESTS_READ, 1);
        return CompletableFuture.supplyAsync(file, io);
    }

    private record Key(Path table, String manifest, BinaryRow partition) {
        static Key of(TableManifests table, Extent extent) {
            return new Key(table.location(), extent.manifest().fileName(), extent.partition());
        }
    }

    private record Lists(Path table, Listing.Version version) {}

    private record Summaries(Path table, List<String> manifests) {}
}
