package dev.tarn.internal.storage.paimon.keyed;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Commit;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.storage.paimon.transaction.SequenceBounds;
import dev.tarn.internal.storage.paimon.transaction.StreamingWriter;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Numbers a write's records so that they win over those committed before, and lose to those that another engine's
 * streaming job commits later.
 *
 * <p>Of two records with one key, the higher sequence number wins. A job reads a bucket's {@link SequenceBounds ceiling} once,
 * and counts on from there. Nothing shows that it has until its first commit, so no write of ours ever raises a ceiling.
 *
 * <p>A bucket that we began or moved has free numbers below its ceiling, and a write just takes the next. Once another engine
 * has written there, it has none, but ours need only lie above the records of our own keys. If those reach 70 and the bucket
 * 999, ours all get 71. If one of them is 999 itself, the whole bucket is first moved far down.
 */
public final class Resequencer {
    /** Each search reads a bucket's keys. After this many since another engine's last write, moving the bucket is cheaper. */
    private static final int SEARCHES_BEFORE_MOVE = 8;

    private final Transaction transaction;
    private final WriteContext context;
    private final SequenceNumbers numbers;
    private final TableDefinition table;
    private final CoreOptions options;

    /** The buckets to copy before the write commits, each with how far its numbers move down. */
    private final Map<Bucket, Long> moves = new HashMap<>();

    /** The ceiling that our files declare in each bucket. */
    private final Map<Bucket, Long> highest = new HashMap<>();

    /** @param numbers those that the write's files were made with */
    public Resequencer(Transaction transaction, SequenceNumbers numbers, WriteContext context) {
        this.transaction = transaction;
        this.context = context;
        this.numbers = numbers;
        this.table = transaction.base().definition();
        this.options = new CoreOptions(table.stored().options());
    }

    /**
     * Returns whether the job compacts. It would then merge the records around ours as if ours were not there. So we
     * replace the files that it knows, which makes its next compaction fail and the job read the bucket afresh. That is
     * done before our commit and again after, since it may open the bucket in between.
     */
    public boolean mustReplaceFiles() {
        return transaction.streamingWriter().isPresent() && !options.writeOnly();
    }

    /** Returns the changes to commit in place of these, or refuses them. */
    public List<CommitMessage> renumber(List<CommitMessage> changes) throws Exception {
        StreamingWriter job = transaction.streamingWriter().orElse(null);
        if (job != null && changes.stream().anyMatch(KeyConflictRule::assignsBuckets)) {
            throw job.refusal(
                    table.name(),
                    "Dynamic buckets allow only one writer to add keys",
                    "Add the rows through that job, or use a table with a fixed 'bucket'");
        }
        if (table.stored().primaryKeys().isEmpty() || options.snapshotSequenceOrdering()) {
            return changes;
        }
        numbers.load(changes.stream().map(CommitMessage::partition).toList());
        List<CommitMessage> renumbered = new ArrayList<>();
        for (CommitMessage change : changes) {
            renumbered.add(renumber(change));
        }
        if (!moves.isEmpty()) {
            BucketMove.commit(table, moves, context);
        }
        return renumbered;
    }

    private CommitMessage renumber(CommitMessage change) throws Exception {
        Bucket bucket = Bucket.of(change);
        DataIncrement increment = KeyConflictRule.incrementOf(change);
        SequenceBounds bounds = numbers.of(bucket.partition(), bucket.number());
        highest.put(bucket, bounds.ceiling());
        boolean free = increment.newFiles().stream()
                .allMatch(file ->
                        file.minSequenceNumber() > bounds.top() && file.maxSequenceNumber() <= bounds.ceiling());
        List<DataFileMeta> files = free && !mustReplaceFiles()
                ? increment.newFiles().stream()
                        .map(file -> new SequenceBounds(file.maxSequenceNumber(), bounds.ceiling()).declaredBy(file))
                        .toList()
                : copyBelowCeiling(bucket, increment.newFiles(), bounds);
        return new CommitMessageImpl(
                bucket.partition(),
                bucket.number(),
                bucket.total(),
                new DataIncrement(files, List.of(), increment.changelogFiles(), increment.newIndexFiles(), List.of()),
                CompactIncrement.emptyIncrement());
    }

    private List<DataFileMeta> copyBelowCeiling(Bucket bucket, List<DataFileMeta> ours, SequenceBounds bounds)
            throws Exception {
        BucketFiles files = new BucketFiles(transaction, context, bucket);
        List<DataFileMeta> existing = numbers.areReplaced()
                ? List.of()
                : BucketFiles.list(table.paimon(), transaction.base().snapshot(), bucket);
        // Each such write declares the top one higher.
        boolean searches = mustReplaceFiles() || bounds.top() - bounds.ceiling() < SEARCHES_BEFORE_MOVE;
        long sequence = 1 + (searches ? highestReplaced(files, ours, existing).orElse(numbers.floor()) : bounds.top());
        long move = sequence + ours.size() - 1 > bounds.ceiling() ? SequenceNumbers.ROOM : 0;
        long top = bounds.top();
        if (move > 0 || mustReplaceFiles()) {
            moves.put(bucket, move);
            top = BucketMove.topAfter(bounds, existing.size(), move);
        }
        // A key is in a file only once, and the files come in the order in which they were written.
        FileCopier copier = new FileCopier(transaction, context, bucket);
        List<DataFileMeta> copies = new ArrayList<>();
        for (DataFileMeta file : ours) {
            long number = sequence++ - move;
            SequenceBounds declared = new SequenceBounds(++top, bounds.ceiling());
            for (DataFileMeta copy :
                    copier.copy(file, old -> number, DeletionVector.emptyFactory(), FileSource.APPEND)) {
                copies.add(declared.declaredBy(copy));
            }
            files.discard(file);
        }
        return copies;
    }

    /**
     * Returns the commits that leave a bucket's highest number below ours, as a compaction does by dropping deletes. The
     * job may open the bucket then, and would count on from too low.
     */
    public ConflictRule conflictRule() {
        return commit -> !highest.isEmpty() && lowersCeiling(commit);
    }

    private boolean lowersCeiling(Commit commit) {
        Set<Bucket> inDoubt = new HashSet<>();
        Set<Bucket> highEnough = new HashSet<>();
        for (ManifestEntry entry : commit.files()) {
            Bucket bucket = Bucket.of(entry);
            Long ours = highest.get(bucket);
            if (ours != null) {
                boolean reaches = entry.kind() == FileKind.ADD && entry.file().maxSequenceNumber() >= ours;
                (reaches ? highEnough : inDoubt).add(bucket);
            }
        }
        inDoubt.removeAll(highEnough);
        return inDoubt.stream()
                .anyMatch(bucket -> requireNonNull(highest.get(bucket))
                        > DataFileMeta.getMaxSequenceNumber(
                                BucketFiles.list(commit.table(), commit.snapshot(), bucket)));
    }

    /** Returns the highest number among the existing records of our keys. */
    private OptionalLong highestReplaced(BucketFiles files, List<DataFileMeta> ours, List<DataFileMeta> existing)
            throws Exception {
        LongSummaryStatistics replaced = new LongSummaryStatistics();
        for (DataFileMeta file : ours) {
            Roaring64NavigableMap known = new Roaring64NavigableMap();
            for (DataFileMeta other : existing) {
                files.join(file, other, (position, sequence) -> {
                    known.addLong(position);
                    replaced.accept(sequence);
                });
            }
            // No file that the job knows has a new key, so none that we replace would stop it from dropping a delete.
            if (mustReplaceFiles() && known.getLongCardinality() < file.rowCount()) {
                throw transaction
                        .streamingWriter()
                        .orElseThrow()
                        .refusalToCompete(
                                table.name(), "a key that Tarn adds would come back after the job has deleted it");
            }
        }
        return replaced.getCount() == 0 ? OptionalLong.empty() : OptionalLong.of(replaced.getMax());
    }
}
