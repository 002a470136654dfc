package dev.tarn.internal.storage.paimon.transaction;

import java.util.List;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;

/**
 * The sequence numbers of some files of a primary-key table. Any writer of Paimon's that opens their bucket counts on from
 * its ceiling, so the numbers between the top and the ceiling are free for us.
 *
 * <p>A manifest has only a lower and an upper bound for a file. We declare the ceiling as the upper one. The lower one is
 * {@code -3 * 2^61 - top}, which lies below any real number and so cannot be mistaken for one. It also falls as the top rises,
 * as it must: of two files with one upper bound, Paimon takes that with the lower lower bound for the later.
 *
 * @param top no record has a higher number
 * @param ceiling the highest upper bound that the files declare
 */
public record SequenceBounds(long top, long ceiling) {
    /** Another encoding would get another range. */
    private static final long MIRROR = -3L << 61;

    private static final long LOWEST_REAL = -1L << 62;

    public static SequenceBounds of(DataFileMeta file) {
        long ceiling = file.maxSequenceNumber();
        return new SequenceBounds(declaresTop(file) ? MIRROR - file.minSequenceNumber() : ceiling, ceiling);
    }

    public SequenceBounds with(SequenceBounds other) {
        return new SequenceBounds(Math.max(top, other.top), Math.max(ceiling, other.ceiling));
    }

    public DataFileMeta declaredBy(DataFileMeta file) {
        return file.assignSequenceNumber(MIRROR - top, ceiling);
    }

    /** Has a compaction's files declare what those did that they replace, so that their bucket keeps its free numbers. */
    static CommitMessage keptBy(CommitMessage message) {
        CommitMessageImpl change = (CommitMessageImpl) message;
        CompactIncrement compaction = change.compactIncrement();
        if (compaction.compactBefore().stream().noneMatch(SequenceBounds::declaresTop)) {
            return message;
        }
        SequenceBounds replaced = compaction.compactBefore().stream()
                .map(SequenceBounds::of)
                .reduce(SequenceBounds::with)
                .orElseThrow();
        List<DataFileMeta> after = compaction.compactAfter().stream()
                .map(file -> declaresTop(file) ? file : replaced.declaredBy(file))
                .toList();
        return new CommitMessageImpl(
                change.partition(),
                change.bucket(),
                change.totalBuckets(),
                change.newFilesIncrement(),
                new CompactIncrement(
                        compaction.compactBefore(),
                        after,
                        compaction.changelogFiles(),
                        compaction.newIndexFiles(),
                        compaction.deletedIndexFiles()));
    }

    private static boolean declaresTop(DataFileMeta file) {
        return file.minSequenceNumber() < LOWEST_REAL;
    }
}
