package dev.tarn.internal.storage.paimon.keyed;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.transaction.SequenceBounds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.paimon.data.BinaryRow;

/** Where a write finds the sequence numbers of its buckets. Thread-safe; it blocks. */
public final class SequenceNumbers {
    /** How many numbers a bucket has free when it is begun, or after it has been moved down. */
    static final long ROOM = 1L << 31;

    /** Keeps every number within what {@link SequenceBounds} can declare. At one commit a second it lasts 15 years. */
    private static final long MOST_SNAPSHOTS = 500_000_000;

    private final PaimonTable base;
    private final boolean replacing;
    private final Map<BinaryRow, Map<Integer, SequenceBounds>> partitions = new HashMap<>();

    /** @param replacing whether the partitions written lose what they have now */
    public SequenceNumbers(PaimonTable base, boolean replacing) {
        this.base = base;
        this.replacing = replacing;
    }

    /** Lists the files at once for all of some partitions that are not known yet. */
    synchronized void load(List<BinaryRow> all) {
        Set<BinaryRow> wanted = all.stream()
                .filter(partition -> !partitions.containsKey(partition))
                .map(BinaryRow::copy)
                .collect(toSet());
        Map<BinaryRow, List<DataFile>> files = replacing || wanted.isEmpty() ? Map.of() : base.liveFilesIn(wanted);
        for (BinaryRow partition : wanted) {
            partitions.put(
                    partition,
                    files.getOrDefault(partition, List.of()).stream()
                            .collect(toMap(
                                    DataFile::bucket, file -> SequenceBounds.of(file.meta()), SequenceBounds::with)));
        }
    }

    /** Returns those that a bucket had when the write began, or is to start from. */
    synchronized SequenceBounds of(BinaryRow partition, int bucket) {
        load(List.of(partition));
        return requireNonNull(partitions.get(partition))
                .getOrDefault(bucket, new SequenceBounds(floor(), floor() + ROOM));
    }

    /** Returns the number that a write's records get in a bucket, unless the {@link Resequencer} finds that it is not free. */
    long next(BinaryRow partition, int bucket) {
        return of(partition, bucket).top() + 1;
    }

    /**
     * Returns a number far below any that the table has ever had, since no commit goes down by more than twice {@link #ROOM}. A
     * bucket's own would not do: once it is emptied, nothing shows where a job is counting.
     */
    long floor() {
        if (base.snapshotId() >= MOST_SNAPSHOTS) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "Table %s has had %,d commits, and has no sequence numbers left for Tarn. Copy it with CREATE TABLE … AS SELECT."
                            .formatted(base.name(), base.snapshotId()));
        }
        return (-1 - base.snapshotId()) * 2 * ROOM;
    }

    boolean areReplaced() {
        return replacing;
    }
}
