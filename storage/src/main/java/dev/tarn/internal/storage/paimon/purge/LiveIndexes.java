package dev.tarn.internal.storage.paimon.purge;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.tarn.internal.storage.paimon.fs.FileMark;
import dev.tarn.internal.storage.paimon.keyed.BucketFiles;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.deletionvectors.DeletionVectorsIndexFile;
import org.apache.paimon.index.DeletionVectorMeta;
import org.apache.paimon.index.HashIndexFile;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.table.FileStoreTable;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Fits a snapshot's indexes to its data files. The index of a dynamic bucket keeps the hash of every key that it ever had,
 * and an index of any kind may outlast the last file of its partition, whose values its entry holds.
 */
final class LiveIndexes {
    private final Transaction transaction;
    private final Set<IndexManifestEntry> removed = new HashSet<>();
    private final List<IndexManifestEntry> added = new ArrayList<>();

    /** Reads the keys of all dynamic buckets, and writes an index for each that has lost some. */
    LiveIndexes(Transaction transaction, WriteContext context) throws IOException {
        this.transaction = transaction;
        PaimonTable base = transaction.base();
        List<IndexManifestEntry> indexes = of(base.definition(), base.snapshot());
        if (indexes.isEmpty()) {
            return;
        }
        Map<List<Object>, List<ManifestEntry>> buckets = base.listFiles().dropStats().plan().files().stream()
                .collect(groupingBy(file -> List.of(file.partition(), file.bucket())));
        for (IndexManifestEntry index : indexes) {
            context.checkCancelled();
            List<ManifestEntry> files = buckets.getOrDefault(List.of(index.partition(), index.bucket()), List.of());
            Map<String, DeletionVectorMeta> vectors =
                    requireNonNullElse(index.indexFile().dvRanges(), Map.of());
            if (isHash(index) && !files.isEmpty()) {
                trim(index, files, context);
            } else if (files.stream().noneMatch(file -> vectors.containsKey(file.fileName()))) {
                removed.add(index);
            }
        }
    }

    static List<IndexManifestEntry> of(TableDefinition table, @Nullable Snapshot snapshot) {
        return snapshot == null || snapshot.indexManifest() == null
                ? List.of()
                : table.manifests().readIndex(snapshot.indexManifest());
    }

    /** Returns whether an index is of a kind that this class can fit. */
    static boolean isKnown(IndexManifestEntry index) {
        return isHash(index) || index.indexFile().indexType().equals(DeletionVectorsIndexFile.DELETION_VECTORS_INDEX);
    }

    private static boolean isHash(IndexManifestEntry index) {
        return index.indexFile().indexType().equals(HashIndexFile.HASH_INDEX);
    }

    private void trim(IndexManifestEntry index, List<ManifestEntry> files, WriteContext context) throws IOException {
        FileStoreTable paimon = transaction.open(Map.of());
        BucketFiles bucket = new BucketFiles(transaction, context, Bucket.of(files.get(0)));
        InternalRowSerializer binary = new InternalRowSerializer(bucket.keyType());
        RoaringBitmap live = new RoaringBitmap();
        for (ManifestEntry file : files) {
            bucket.forEachKey(
                    file.file(), key -> live.add(binary.toBinaryRow(key).hashCode()));
        }
        HashIndexFile hashes = new HashIndexFile(
                paimon.fileIO(),
                FileMark.on(paimon.store().pathFactory().indexFileFactory(index.partition(), index.bucket())));
        RoaringBitmap stored = new RoaringBitmap();
        hashes.readList(index.indexFile()).forEach(stored::add);
        // A key whose hash were dropped by mistake could be given a second bucket.
        if (!stored.contains(live)) {
            throw new IOException("the index of a dynamic bucket lacks some of its keys");
        }
        if (!stored.equals(live)) {
            removed.add(index);
            added.add(new IndexManifestEntry(
                    FileKind.ADD, index.partition(), index.bucket(), hashes.write(live.toArray())));
        }
    }

    boolean dropsHashes() {
        return removed.stream().anyMatch(LiveIndexes::isHash);
    }

    /** Returns the commits after which the new indexes would be wrong. */
    ConflictRule conflictRule() {
        Set<List<Object>> buckets = removed.stream()
                .map(index -> List.<Object>of(index.partition(), index.bucket()))
                .collect(toSet());
        return removed.isEmpty()
                ? ConflictRule.NONE
                : ConflictRule.in(
                        (partition, bucket) -> buckets.contains(List.of(partition, bucket)), ConflictRule.ANY_KIND);
    }

    /** Returns the index manifest that takes the place of a later snapshot's. */
    @Nullable
    String manifestAfter(Snapshot latest, FileStoreTable paimon) {
        if (removed.isEmpty()) {
            return latest.indexManifest();
        }
        List<IndexManifestEntry> entries = Stream.concat(
                        of(transaction.base().definition(), latest).stream().filter(index -> !removed.contains(index)),
                        added.stream())
                .toList();
        return entries.isEmpty()
                ? null
                : paimon.store().indexManifestFileFactory().create().writeWithoutRolling(entries);
    }
}
