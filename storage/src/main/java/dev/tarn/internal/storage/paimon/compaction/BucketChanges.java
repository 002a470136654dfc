package dev.tarn.internal.storage.paimon.compaction;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.deletion.DeletionIndex;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.data.failure.Failures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.roaringbitmap.RoaringBitmap;

/** Turns rewrites that are done into what is committed. */
final class BucketChanges {
    private BucketChanges() {}

    /** Returns a compaction's change of each bucket, having written the deletion vectors that go with it. Blocks. */
    static List<CommitMessage> of(List<? extends Rewrite> rewrites, Transaction transaction) {
        if (rewrites.isEmpty()) {
            return List.of();
        }
        DeletionIndex vectors = new DeletionIndex(
                transaction.open(Map.of()),
                requireNonNull(transaction.base().snapshot()),
                transaction.base().definition().readers().io());
        Map<Bucket, List<Rewrite>> byBucket = rewrites.stream()
                .collect(Collectors.groupingBy(rewrite -> rewrite.bucket, LinkedHashMap::new, Collectors.toList()));
        List<CompletableFuture<CommitMessage>> changes = new ArrayList<>();
        try {
            byBucket.forEach((bucket, done) -> changes.add(changeOf(bucket, done, vectors)));
        } finally {
            // A transaction that fails removes its files, so none may still be on its way.
            changes.forEach(change -> change.handle((made, failure) -> true).join());
        }
        return changes.stream().map(Failures::await).toList();
    }

    private static CompletableFuture<CommitMessage> changeOf(Bucket bucket, List<Rewrite> done, DeletionIndex vectors) {
        List<DataFileMeta> before = new ArrayList<>();
        List<DataFileMeta> after = new ArrayList<>();
        List<DataFileMeta> changelog = new ArrayList<>();
        Map<String, RoaringBitmap> deleted = new HashMap<>();
        for (Rewrite rewrite : done) {
            rewrite.inputs.forEach(file -> before.add(file.meta()));
            after.addAll(rewrite.outputs);
            changelog.addAll(rewrite.changelog);
            rewrite.deleted.forEach(
                    (file, positions) -> deleted.merge(file, positions, (a, b) -> RoaringBitmap.or(a, b)));
        }
        // A file that only changes its level keeps its vector.
        Set<String> gone = before.stream().map(DataFileMeta::fileName).collect(Collectors.toCollection(HashSet::new));
        after.forEach(file -> gone.remove(file.fileName()));
        return vectors.update(bucket.partition(), bucket.number(), gone, deleted)
                .thenApply(index -> new CommitMessageImpl(
                        bucket.partition(),
                        bucket.number(),
                        bucket.total(),
                        DataIncrement.emptyIncrement(),
                        new CompactIncrement(before, after, changelog, index.added(), index.removed())));
    }
}
