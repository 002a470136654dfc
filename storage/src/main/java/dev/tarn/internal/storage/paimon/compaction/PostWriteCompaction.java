package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.Uninterruptibly;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.CoreOptions.ChangelogProducer;
import org.apache.paimon.Snapshot;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;

/**
 * The compaction that follows a write to a primary-key table.
 *
 * <p>With deletion vectors, or the first-row engine, it is what makes the new rows visible: readers skip level 0. The
 * first commit decides that the write happens, and the second shows all of it at once. If the process dies between the
 * two, {@link #settle} makes the second.
 */
public final class PostWriteCompaction {
    private final PaimonTable base;
    private final WriteContext context;
    private final CoreOptions options;

    /** @param base the table before the write */
    public PostWriteCompaction(PaimonTable base, WriteContext context) {
        this.context = context;
        this.base = base;
        this.options = new CoreOptions(base.definition().stored().options());
    }

    /** Returns whether a table's last commit is one of ours whose rows are still hidden. Reads nothing. */
    public static boolean isUnsettled(PaimonTable table) {
        Snapshot snapshot = table.snapshot();
        return snapshot != null
                && snapshot.commitKind() == Snapshot.CommitKind.APPEND
                && Transaction.isOurs(snapshot)
                && hidesLevelZero(table);
    }

    public static boolean hidesLevelZero(PaimonTable table) {
        return !table.schema().primaryKeys().isEmpty()
                && new CoreOptions(table.schema().options()).batchScanSkipLevel0();
    }

    /** Makes all committed rows visible, and returns whether the table as it was pinned hid any. */
    public static boolean settle(PaimonTable table) {
        if (!hidesLevelZero(table)
                || Compaction.filesOf(table, level -> level == 0).isEmpty()) {
            return false;
        }
        Compaction.onDemand(table.definition(), table.definition().readers().housekeeping())
                .run(latest -> Set.of(), false);
        return true;
    }

    /**
     * Returns the identifier of the write's commits. Where full compactions are due at intervals it counts the writes, since
     * Paimon's readers take a compaction whose identifier is a multiple of the interval for a full one.
     */
    public long commitIdentifier() {
        if (fullCompactionInterval(options) == 0) {
            return BatchWriteBuilder.COMMIT_IDENTIFIER;
        }
        Snapshot previous = base.snapshot();
        return previous == null || previous.commitIdentifier() == BatchWriteBuilder.COMMIT_IDENTIFIER
                ? 1
                : previous.commitIdentifier() + 1;
    }

    /** Returns after how many writes the table is compacted fully, or 0 for never. */
    public static int fullCompactionInterval(CoreOptions options) {
        Integer commits = options.toConfiguration().get(CoreOptions.FULL_COMPACTION_DELTA_COMMITS);
        if (commits != null) {
            return Math.max(0, commits);
        }
        return options.changelogProducer() == ChangelogProducer.FULL_COMPACTION ? 1 : 0;
    }

    /**
     * Compacts what a commit has added.
     *
     * @param fully whether the buckets written must be compacted fully, whatever the options say
     */
    public void after(List<CommitMessage> added, boolean fully) {
        boolean hidden = hidesLevelZero(base);
        if (options.writeOnly() && !hidden && !fully) {
            return;
        }
        int interval = options.writeOnly() ? 0 : fullCompactionInterval(options);
        boolean due = interval > 0 && commitIdentifier() % interval == 0;
        Set<Bucket> written = added.stream().map(Bucket::of).collect(Collectors.toSet());
        try {
            if (hidden || fully) {
                // The rows are committed, and are not right without it.
                Uninterruptibly.run(() -> compact(written, due, due || !hidden, context.uncancellable()));
            } else if (due) {
                compact(written, true, true, context);
            } else {
                // Most writes leave nothing to do, which the manifest cache tells without a transaction.
                Set<Bucket> crowded =
                        KeyCompaction.dueAmong(written, base.definition().latest());
                if (!crowded.isEmpty()) {
                    compact(crowded, false, false, context);
                }
            }
        } catch (TarnException e) {
            // Otherwise the rows are visible already, and a later write will compact them.
            if (hidden) {
                // Neither CONFLICT nor CANCELLED, which would invite writing them again.
                throw new TarnException(
                        e.kind() == ErrorKind.CONFLICT || e.kind() == ErrorKind.CANCELLED ? ErrorKind.IO : e.kind(),
                        "The rows are committed to table %s, but stay hidden until its next write or compaction, because compacting them failed: %s"
                                .formatted(base.name(), FileFailures.reason(e)),
                        e);
            }
        }
    }

    /** @param everywhere whether to take in every other bucket that has a file below the top level */
    private void compact(Set<Bucket> buckets, boolean everywhere, boolean fully, WriteContext within) {
        Compaction.afterWrite(base.definition(), within, commitIdentifier())
                .run(
                        latest -> {
                            Set<Bucket> chosen = new HashSet<>(buckets);
                            if (everywhere) {
                                chosen.addAll(Compaction.bucketsOf(latest, level -> level < options.numLevels() - 1));
                            }
                            return chosen;
                        },
                        fully);
    }
}
