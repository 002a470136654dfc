package dev.tarn.internal.storage.paimon.deletion;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

/** Writes the index files that hold a table's deletion vectors, starting from those of one snapshot. For one thread; it blocks. */
public final class DeletionIndex {
    private final IndexFileHandler indexes;
    private final boolean bucketed;
    private final Map<Place, List<IndexManifestEntry>> current;

    private record Place(BinaryRow partition, int bucket) {}

    /** The index files that a commit adds and removes. A bucket has only one, which a new one replaces without being named. */
    public record Update(List<IndexFileMeta> added, List<IndexFileMeta> removed) {}

    public DeletionIndex(FileStoreTable table, Snapshot snapshot) {
        this.indexes = table.store().newIndexFileHandler();
        this.bucketed = table.bucketMode() != BucketMode.BUCKET_UNAWARE;
        this.current = indexes.scan(snapshot, DeletionVectorsIndexFile.DELETION_VECTORS_INDEX).stream()
                .collect(Collectors.groupingBy(entry -> new Place(entry.partition(), entry.bucket())));
    }

    /**
     * Changes one bucket's vectors, at most once.
     *
     * @param gone the names of the data files that leave the table
     * @param deleted more positions to delete from the files that stay, which only a table with buckets may have
     */
    public Update update(BinaryRow partition, int bucket, Set<String> gone, Map<String, RoaringBitmap> deleted) {
        List<IndexManifestEntry> entries = current.getOrDefault(new Place(partition, bucket), List.of());
        Update update = new Update(new ArrayList<>(), new ArrayList<>());
        if (deleted.isEmpty()
                && entries.stream()
                        .allMatch(entry -> Collections.disjoint(
                                entry.indexFile().dvRanges().keySet(), gone))) {
            return update;
        }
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
