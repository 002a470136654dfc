package dev.tarn.internal.storage.paimon.maintenance;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.compaction.PostWriteCompaction;
import dev.tarn.internal.storage.paimon.indexing.IndexMaintenance;
import dev.tarn.internal.storage.paimon.schema.TableOptions;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.write.TableEditor;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.lake.Maintainable;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.utils.TimeUtils;

/** Maintains one table, a round at a time, and remembers between rounds what has been written where. For one thread. */
public final class TableMaintenance implements Maintainable.Rounds {
    /** A partition that has had no rows for this long is compacted fully. */
    private static final Duration IDLE = Duration.ofMinutes(10);

    /** Flink's way to say how often a table is compacted fully. */
    private static final String FULL_COMPACTION_PERIOD = "changelog-producer.compaction-interval";

    private final TableDefinition table;
    private final SnapshotLeases leases;
    private final ZoneId zone;
    private final Map<BinaryRow, Instant> lastWritten = new HashMap<>();
    private final Set<BinaryRow> uncompacted = new HashSet<>();
    private final Set<BinaryRow> notFullyCompacted = new HashSet<>();
    private final IndexMaintenance indexes = new IndexMaintenance();
    private long seen;
    private int roundsSinceFullCompaction;
    private Instant lastFullCompaction = Instant.EPOCH;
    private Instant partitionsChecked = Instant.EPOCH;

    public TableMaintenance(TableDefinition table, SnapshotLeases leases, ZoneId zone) {
        this.table = table;
        this.leases = leases;
        this.zone = zone;
    }

    /** Refuses a table that we could not compact. */
    public static void checkMaintainable(TableDefinition table) {
        TableOptions.checkWritable(table.name(), table.stored());
    }

    /**
     * Does what Paimon's dedicated compaction job does at a checkpoint, as far as each step is due. What a conflict stops is
     * left for the next round. A step that fails does not hold up the others.
     */
    @Override
    public void round(WriteContext context, boolean asked, Instant now) {
        List<TarnException> failures = new ArrayList<>();
        TableDefinition definition;
        try (SnapshotLeases.Holder holder = leases.newHolder("maintenance in the background")) {
            PaimonTable latest = holder.pin(() -> Optional.of(table.latest())).orElseThrow();
            CoreOptions options = latest.definition().paimon().coreOptions();
            if (latest.snapshot() == null || (options.writeOnly() && !asked)) {
                return;
            }
            step(failures, () -> compact(latest, options, context, now));
            step(failures, () -> expirePartitions(latest, options, now));
            definition = latest.definition();
            step(failures, () -> indexes.build(definition, context, now));
        } catch (RuntimeException e) {
            throw FileFailures.writing(table.name(), e);
        }
        // Tags are made of snapshots before those expire, so expiry waits for them.
        step(failures, () -> {
            if (new TagMaintenance(table, leases).unlessBusy()) {
                new SnapshotExpiry(table, leases).unlessBusy();
            }
        });
        step(failures, () -> indexes.sweep(definition, now));
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
    }

    private void step(List<TarnException> failures, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            TarnException failure = FileFailures.writing(table.name(), e);
            if (failure.kind() == ErrorKind.CANCELLED) {
                throw failure;
            }
            if (failure.kind() != ErrorKind.CONFLICT) {
                failures.add(failure);
            }
        }
    }

    private void expirePartitions(PaimonTable latest, CoreOptions options, Instant now) {
        if (options.partitionExpireTime() != null
                && !latest.schema().partitionKeys().isEmpty()
                && !now.isBefore(partitionsChecked.plus(options.partitionExpireCheckInterval()))) {
            PartitionExpiry.run(table.latest(), Map.of(), zone);
            partitionsChecked = now;
        }
    }

    private void noteWrites(PaimonTable latest, Instant now) {
        TableDefinition definition = latest.definition();
        if (seen < definition.generation().firstSnapshot()) {
            // These were partitions of the table that this one has replaced.
            lastWritten.clear();
            uncompacted.clear();
            notFullyCompacted.clear();
            seen = 0;
        }
        boolean knowsAll = seen > 0 && seen <= latest.snapshotId();
        for (long id = latest.snapshotId(); knowsAll && id > seen; id--) {
            Optional<Snapshot> commit = Commits.find(definition, id);
            knowsAll = commit.isPresent();
            if (knowsAll && commit.get().commitKind() != Snapshot.CommitKind.COMPACT) {
                for (ManifestEntry file : Commits.filesAdded(definition, commit.get())) {
                    uncompacted.add(file.partition());
                    lastWritten.put(file.partition(), now);
                }
            }
        }
        if (!knowsAll) {
            uncompacted.addAll(latest.listFiles().listPartitions());
        }
        seen = latest.snapshotId();
    }

    private void compact(PaimonTable latest, CoreOptions options, WriteContext context, Instant now) {
        noteWrites(latest, now);
        TableEditor editor = new TableEditor(latest);
        // The writers of any other table do this themselves.
        if (options.writeOnly() && hasFullCompactions(options)) {
            notFullyCompacted.addAll(uncompacted);
            roundsSinceFullCompaction++;
            if (isFullCompactionDue(options, now)) {
                editor.compactInBackground(notFullyCompacted, true, context);
                notFullyCompacted.clear();
                uncompacted.clear();
                roundsSinceFullCompaction = 0;
                lastFullCompaction = now;
            }
        }
        editor.compactInBackground(uncompacted, false, context);
        uncompacted.clear();
        Set<BinaryRow> idle = lastWritten.entrySet().stream()
                .filter(written -> now.isAfter(written.getValue().plus(IDLE)))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        // A primary-key table's options say when its few sorted runs are worth merging.
        if (latest.schema().primaryKeys().isEmpty()) {
            editor.compactInBackground(idle, true, context);
        }
        lastWritten.keySet().removeAll(idle);
    }

    private static boolean hasFullCompactions(CoreOptions options) {
        return PostWriteCompaction.fullCompactionInterval(options) > 0
                || options.toMap().containsKey(FULL_COMPACTION_PERIOD);
    }

    /** Paimon's job counts its own checkpoints, not the table's commits, so the last rows written never wait for more. */
    private boolean isFullCompactionDue(CoreOptions options, Instant now) {
        String period = options.toMap().get(FULL_COMPACTION_PERIOD);
        return (options.fullCompactionDeltaCommits() == null && period != null)
                ? !now.isBefore(lastFullCompaction.plus(TimeUtils.parseDuration(period)))
                : roundsSinceFullCompaction >= PostWriteCompaction.fullCompactionInterval(options);
    }
}
