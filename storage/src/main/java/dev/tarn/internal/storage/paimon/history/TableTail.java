package dev.tarn.internal.storage.paimon.history;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.fs.Publisher;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.FileRows;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.Tail;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.consumer.Consumer;
import org.apache.paimon.consumer.ConsumerManager;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.StreamTableScan;
import org.apache.paimon.table.system.AuditLogTable;
import org.jspecify.annotations.Nullable;

/**
 * Follows a table: first all its rows, and then those that each commit adds. A primary-key table gives its changes, as
 * {@code $audit_log} does. The follower is one of Paimon's consumers, so no engine expires what it has yet to read. For one
 * thread; its methods block.
 */
public final class TableTail implements Tail {
    private static final String SNAPSHOT = "snapshot";
    private static final String TIME = "snapshot-time";

    private final String consumer;
    private final ConsumerManager consumers;
    private final String key;

    private final Supplier<PaimonTable> pinning;
    private PaimonTable source;
    private long seen;
    private long seenTime;
    private boolean hasNews;
    private long bytes;
    private final List<ManifestEntry> files = new ArrayList<>();

    /** Rows that must be handed over by themselves: a whole table, or one commit's changes by key. */
    private @Nullable Table alone;

    /** @param offsets what {@link #offsets} returned last, or nothing to start with the whole table */
    public TableTail(Supplier<PaimonTable> pinning, String consumer, Map<String, Long> offsets) {
        this.pinning = pinning;
        this.source = pinning.get();
        this.consumer = consumer;
        this.consumers = new ConsumerManager(
                source.definition().files(), source.definition().location());
        // A catalog's name is its user's choice, and may differ from run to run.
        this.key = source.name().replaceFirst(".*\\.(?=.*\\.)", "") + "@";
        this.seen = offsets.getOrDefault(key + SNAPSHOT, 0L);
        this.seenTime = offsets.getOrDefault(key + TIME, 0L);
        if (seen == 0 && !offsets.isEmpty()) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "This writer has been reading something other than table %s. Give the follower a name of its own."
                            .formatted(source.name()));
        }
        holdFrom(seen == 0 ? Math.max(Snapshot.FIRST_SNAPSHOT_ID, source.snapshotId()) : seen);
    }

    /** Returns a table of no rows, with the columns that the follower gets. */
    public static Table columnsOf(PaimonTable source) {
        return isKeyed(source) ? changes(source, List.of(), 0) : new FileRows(source, List.of());
    }

    private static boolean isKeyed(PaimonTable table) {
        return !table.schema().primaryKeys().isEmpty();
    }

    private static Table changes(PaimonTable table, List<Split> splits, long rows) {
        TableDefinition definition = table.definition();
        return new DerivedTable(
                table.name(),
                definition.paimon(),
                AuditLogTable::new,
                log -> splits,
                rows,
                definition.readers(),
                ZoneId.systemDefault());
    }

    @Override
    public boolean gather(long mostBytes) {
        PaimonTable latest = pinning.get();
        try {
            source = latest;
            checkSameHistory();
            if (seen < latest.snapshotId() && !isFinal(latest)) {
                return false;
            }
            boolean open = true;
            while (open && alone == null && bytes < mostBytes && seen < latest.snapshotId()) {
                open = gatherNext();
            }
            return seen >= latest.snapshotId();
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading("the new commits of table " + latest.name(), e);
        }
    }

    /** Another engine may displace a snapshot of Tarn's that has only just been published. */
    private static boolean isFinal(PaimonTable latest) throws IOException {
        Snapshot snapshot = requireNonNull(latest.snapshot());
        TableDefinition table = latest.definition();
        if (!Transaction.isOurs(snapshot)) {
            return true;
        }
        new Publisher(table.files()).settle(table.paimon().snapshotManager().snapshotDirectory());
        return Commits.find(table, snapshot.id()).filter(snapshot::equals).isPresent();
    }

    /** Snapshot numbers repeat after a rollback or a re-creation, but their times do not. */
    private void checkSameHistory() {
        if (source.snapshotId() < seen
                || (seen > 0 && seen < source.definition().generation().firstSnapshot())
                || Commits.find(source.definition(), seen)
                        .filter(last -> last.timeMillis() != seenTime)
                        .isPresent()) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "Table %s was rolled back or replaced after its snapshot %d was read. Empty the target, and follow under a new name."
                            .formatted(source.name(), seen));
        }
    }

    /** Returns false at a commit that must wait until those before it are handed over. */
    private boolean gatherNext() {
        long upTo = seen + 1;
        if (seen > 0 && isUnclear(snapshot(upTo))) {
            if (hasNews) {
                return false;
            }
            throw unclear(upTo);
        }
        if (isKeyed(source)) {
            upTo = gatherChanges();
        } else if (seen == 0) {
            alone = source;
            upTo = source.snapshotId();
        } else if (addsRows(snapshot(upTo))) {
            List<ManifestEntry> added = Commits.filesAdded(source.definition(), snapshot(upTo));
            files.addAll(added);
            bytes += added.stream().mapToLong(entry -> entry.file().fileSize()).sum();
        }
        seenTime = snapshot(upTo).timeMillis();
        seen = upTo;
        hasNews = true;
        return true;
    }

    /** Which files hold a primary-key table's changes depends on its changelog producer, so Paimon chooses them. */
    private long gatherChanges() {
        StreamTableScan scan =
                new AuditLogTable(source.definition().paimon()).newReadBuilder().newStreamScan();
        scan.restore(seen == 0 ? null : seen + 1);
        List<Split> splits = scan.plan().splits();
        long upTo = scan.checkpoint() - 1;
        for (long id = seen + 2; seen > 0 && id <= upTo; id++) {
            // Paimon went on past commits without changes. Those come first, by themselves.
            if (isUnclear(snapshot(id))) {
                return id - 1;
            }
        }
        if (!splits.isEmpty()) {
            alone = changes(
                    source, splits, splits.stream().mapToLong(Split::rowCount).sum());
        }
        return upTo;
    }

    private boolean addsRows(Snapshot commit) {
        return commit.commitKind() == Snapshot.CommitKind.APPEND
                || (mayAddRows(commit)
                        && Boolean.parseBoolean(source.schema().options().get(overwriteOption())));
    }

    /** DELETE and UPDATE copy old rows into new files. Any other overwrite may mix those with new rows. */
    private static boolean mayAddRows(Snapshot commit) {
        return commit.commitKind() == Snapshot.CommitKind.OVERWRITE
                && commit.operation() != Snapshot.Operation.DELETE
                && commit.operation() != Snapshot.Operation.UPDATE;
    }

    private boolean isUnclear(Snapshot commit) {
        return mayAddRows(commit)
                && !source.schema().options().containsKey(overwriteOption())
                && !Commits.filesAdded(source.definition(), commit).isEmpty();
    }

    private String overwriteOption() {
        return (isKeyed(source) ? CoreOptions.STREAMING_READ_OVERWRITE : CoreOptions.STREAMING_READ_APPEND_OVERWRITE)
                .key();
    }

    private TarnException unclear(long id) {
        return new TarnException(
                ErrorKind.UNSUPPORTED,
                "Snapshot %d of table %s replaced rows, so it is not clear which are new. Set the table's '%s' to 'true' to take all that such commits write, or to 'false' to pass over them."
                        .formatted(id, source.name(), overwriteOption()));
    }

    private Snapshot snapshot(long id) {
        return Commits.find(source.definition(), id)
                .orElseThrow(() -> new TarnException(
                        ErrorKind.NOT_FOUND,
                        "Snapshot %d of table %s expired before it was read, because its consumer '%s' was removed. Empty the target, and follow under a new name."
                                .formatted(id, source.name(), consumer)));
    }

    @Override
    public boolean hasNews() {
        return hasNews;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public Table take() {
        Table rows = alone == null ? new FileRows(source, List.copyOf(files)) : alone;
        alone = null;
        files.clear();
        bytes = 0;
        hasNews = false;
        return rows;
    }

    @Override
    public Map<String, Long> offsets() {
        return Map.of(key + SNAPSHOT, seen, key + TIME, seenTime);
    }

    @Override
    public void release(Map<String, Long> offsets) {
        holdFrom(requireNonNull(offsets.get(key + SNAPSHOT)));
    }

    private void holdFrom(long snapshot) {
        try {
            // Writing the file would bring back the directory of a table that was dropped.
            if (source.definition().files().exists(source.definition().location())) {
                consumers.resetConsumer(consumer, new Consumer(snapshot));
            }
        } catch (IOException | RuntimeException e) {
            throw FileFailures.writing(source.name(), e);
        }
    }
}
