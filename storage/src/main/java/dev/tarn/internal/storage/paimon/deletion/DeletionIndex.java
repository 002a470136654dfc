package dev.tarn.internal.storage.paimon.deletion;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.deletionvectors.BucketedDvMaintainer;
import org.apache.paimon.deletionvectors.DeletionVectorsIndexFile;
import org.apache.paimon.deletionvectors.append.AppendDeleteFileMaintainer;
import org.apache.paimon.deletionvectors.append.BaseAppendDeleteFileMaintainer;
import org.apache.paimon.index.IndexFileHandler;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.roaringbitmap.RoaringBitmap;

/** Writes the index files that hold a table's deletion vectors, starting from those of one snapshot. For one thread. */
public final class DeletionIndex {
    private final IndexFileHandler indexes;
    private final boolean bucketed;
    private final Executor io;
    private final Map<Place, List<IndexManifestEntry>> current;

    private record Place(BinaryRow partition, int bucket) {}

    /** The index files that a commit adds and removes. A bucket has only one, which a new one replaces without being named. */
    public record Update(List<IndexFileMeta> added, List<IndexFileMeta> removed) {}

    /** Blocks to read the index manifest. */
    public DeletionIndex(FileStoreTable table, Snapshot snapshot, Executor io) {
        this.io = io;
        this.indexes = table.store().newIndexFileHandler();
        this.bucketed = table.bucketMode() != BucketMode.BUCKET_UNAWARE;
        this.current = indexes.scan(snapshot, DeletionVectorsIndexFile.DELETION_VECTORS_INDEX).stream()
                .collect(Collectors.groupingBy(entry -> new Place(entry.partition(), entry.bucket())));
    }

    /**
     * Starts to change one bucket's vectors, at most once. Each bucket waits for the store several times, so they do it side by side.
     *
     * @param gone the names of the data files that leave the table
     * @param deleted more positions to delete from the files that stay, which only a table with buckets may have
     */
    public CompletableFuture<Update> update(
            BinaryRow partition, int bucket, Set<String> gone, Map<String, RoaringBitmap> deleted) {
        List<IndexManifestEntry> entries = current.getOrDefault(new Place(partition, bucket), List.of());
        if (deleted.isEmpty()
                && entries.stream()
                        .allMatch(entry -> Collections.disjoint(
                                entry.indexFile().dvRanges().keySet(), gone))) {
            return CompletableFuture.completedFuture(new Update(new ArrayList<>(), new ArrayList<>()));
        }
        // Paimon spells a partition with objects that it reuses, and remembers the result.
        indexes.dvIndex(partition, bucket);
        return CompletableFuture.supplyAsync(() -> write(partition, bucket, entries, gone, deleted), io);
    }

    private Update write(
            BinaryRow partition,
            int bucket,
            List<IndexManifestEntry> entries,
            Set<String> gone,
            Map<String, RoaringBitmap> deleted) {
        Update update = new Update(new ArrayList<>(), new ArrayList<>());
        if (bucketed) {
            BucketedDvMaintainer vectors = BucketedDvMaintainer.factory(indexes)
                    .create(
                            partition,
                            bucket,
                            entries.stream().map(IndexManifestEntry::indexFile).toList());
            gone.forEach(vectors::removeDeletionVectorOf);
            deleted.forEach((file, positions) -> positions.forEach(
                    (int position) -> vectors.notifyNewDeletion(file, Integer.toUnsignedLong(position))));
            vectors.writeDeletionVectorsIndex().ifPresent(update.added()::add);
        } else {
            AppendDeleteFileMaintainer vectors =
                    BaseAppendDeleteFileMaintainer.forUnawareAppend(indexes, partition, entries);
            gone.forEach(vectors::notifyRemovedDeletionVector);
            for (IndexManifestEntry entry : vectors.persist()) {
                (entry.kind() == FileKind.ADD ? update.added() : update.removed()).add(entry.indexFile());
            }
        }
        return update;
    }
}
