package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Commit;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.storage.paimon.transaction.StreamingWriter;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.index.HashIndexFile;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.utils.BloomFilter64;
import org.jspecify.annotations.Nullable;

/**
 * Says which commits spoil a write to a primary-key table. One that only adds rows does so only if it has one of the
 * write's keys, so a long UPDATE can finish beside an ingest.
 */
public final class KeyConflictRule implements ConflictRule {
    /** The filter takes 7 MB at this size. Past it, more of the answers come from reading the write's files again. */
    private static final long MOST_FILTERED = 2_000_000;

    private static final double FALSE_POSITIVES = 1e-6;

    private final Transaction transaction;
    private final WriteContext context;
    private final Map<Bucket, List<DataFileMeta>> added = new HashMap<>();
    private final ConflictRule inPartitions;
    private final boolean assignsBuckets;
    private final boolean expectsStreamingWriter;

    /** Rules out most commits sooner than the next one comes. */
    private @Nullable BloomFilter64 keys;

    public KeyConflictRule(Transaction transaction, WriteContext context, List<CommitMessage> changes) {
        this.transaction = transaction;
        this.context = context;
        changes.forEach(change -> added.computeIfAbsent(Bucket.of(change), bucket -> new ArrayList<>())
                .addAll(incrementOf(change).newFiles()));
        this.inPartitions = ConflictRule.inPartitionsOf(changes, CHANGING_ROWS);
        this.assignsBuckets = changes.stream().anyMatch(KeyConflictRule::assignsBuckets);
        this.expectsStreamingWriter = transaction.streamingWriter().isPresent();
    }

    static DataIncrement incrementOf(CommitMessage change) {
        return ((CommitMessageImpl) change).newFilesIncrement();
    }

    /** Returns whether it enters new keys in the index of a dynamic bucket. */
    static boolean assignsBuckets(CommitMessage change) {
        return incrementOf(change).newIndexFiles().stream()
                .anyMatch(index -> index.indexType().equals(HashIndexFile.HASH_INDEX));
    }

    @Override
    public boolean matches(Commit commit) throws Exception {
        if (!expectsStreamingWriter && StreamingWriter.wrote(commit.snapshot())) {
            return true;
        }
        return (commit.isBlindAppend() && !assignsBuckets) ? shareKey(commit.files()) : inPartitions.matches(commit);
    }

    /** Returns whether any of some files has a key that the write has. */
    public boolean shareKey(List<ManifestEntry> files) throws Exception {
        for (ManifestEntry theirs : files) {
            Bucket bucket = Bucket.of(theirs);
            List<DataFileMeta> ours = added.getOrDefault(bucket, List.of());
            if (ours.isEmpty()
                    && added.keySet().stream()
                            .anyMatch(other ->
                                    other.partition().equals(bucket.partition()) && other.total() != bucket.total())) {
                return true;
            }
            if (!ours.isEmpty() && shareKey(new BucketFiles(transaction, context, bucket), ours, theirs.file())) {
                return true;
            }
        }
        return false;
    }

    private boolean shareKey(BucketFiles files, List<DataFileMeta> ours, DataFileMeta theirs) throws Exception {
        if (ours.stream().noneMatch(file -> files.overlap(file, theirs))) {
            return false;
        }
        BloomFilter64 filter = keys();
        AtomicBoolean possible = new AtomicBoolean();
        forEachHash(files, theirs, hash -> possible.compareAndSet(false, filter.testHash(hash)));
        AtomicBoolean found = new AtomicBoolean();
        for (DataFileMeta file : possible.get() ? ours : List.<DataFileMeta>of()) {
            files.join(file, theirs, (position, sequence) -> found.set(true));
        }
        return found.get();
    }

    private BloomFilter64 keys() throws IOException {
        if (keys == null) {
            long rows = added.values().stream()
                    .flatMap(List::stream)
                    .mapToLong(DataFileMeta::rowCount)
                    .sum();
            BloomFilter64 filter = new BloomFilter64(Math.min(rows, MOST_FILTERED), FALSE_POSITIVES);
            for (Map.Entry<Bucket, List<DataFileMeta>> bucket : added.entrySet()) {
                for (DataFileMeta file : bucket.getValue()) {
                    forEachHash(new BucketFiles(transaction, context, bucket.getKey()), file, filter::addHash);
                }
            }
            keys = filter;
        }
        return keys;
    }

    private static void forEachHash(BucketFiles files, DataFileMeta file, LongConsumer action) throws IOException {
        InternalRowSerializer binary = new InternalRowSerializer(files.keyType());
        files.forEachKey(
                file,
                key -> action.accept(
                        MurmurHash3.hash128x64(binary.toBinaryRow(key).toBytes())[0]));
    }
}
