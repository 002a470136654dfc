package dev.tarn.internal.storage.maintenance;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.fs.FileFailures;
import dev.tarn.internal.storage.table.Commits;
import dev.tarn.internal.storage.table.PaimonTable;
import dev.tarn.internal.storage.table.TableDefinition;
import dev.tarn.internal.storage.transaction.WriteContext;
import dev.tarn.internal.storage.write.TableEditor;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.manifest.ManifestEntry;

/** Maintains one table, a round at a time, and remembers between rounds what has been written where. For one thread. */
public final class Caretaker {
    /** A partition that has had no rows for this long is compacted fully. */
    private static final Duration IDLE = Duration.ofMinutes(10);

    private final TableDefinition table;
    private final SnapshotLeases leases;
    private final ZoneId zone;
    private final Map<BinaryRow, Instant> lastWritten = new HashMap<>();
    private final Set<BinaryRow> uncompacted = new HashSet<>();
    private long seen;
    private Instant partitionsChecked = Instant.EPOCH;

    public Caretaker(TableDefinition table, SnapshotLeases leases, ZoneId zone) {
        this.table = table;
        this.leases = leases;
        this.zone = zone;
    }

    /**
     * Compacts, and expires partitions and snapshots, as far as each is due. What a conflict stops is left for the next round.
     *
     * @param asked false to leave a {@code write-only} table to whoever else maintains it
     */
    public void round(WriteContext context, boolean asked, Instant now) {
        try (SnapshotLeases.Holder holder = leases.newHolder()) {
            PaimonTable latest = holder.pin(() -> Optional.of(table.latest())).orElseThrow();
            CoreOptions options = latest.definition().paimon().coreOptions();
            if (latest.snapshot() == null || (options.writeOnly() && !asked)) {
                return;
            }
            noteWrites(latest, now);
            compact(latest, context, now);
            if (options.partitionExpireTime() != null
                    && !latest.schema().partitionKeys().isEmpty()
                    && !now.isBefore(partitionsChecked.plus(options.partitionExpireCheckInterval()))) {
                PartitionExpiry.run(table.latest(), Map.of(), zone);
                partitionsChecked = now;
            }
        } catch (RuntimeException e) {
            TarnException failure = FileFailures.writing(table.name(), e);
            if (failure.kind() != ErrorKind.CONFLICT) {
                throw failure;
            }
        }
        new SnapshotExpiry(table, leases).unlessBusy();
    }

    private void noteWrites(PaimonTable latest, Instant now) {
        TableDefinition definition = latest.definition();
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

    private void compact(PaimonTable latest, WriteContext context, Instant now) {
        TableEditor editor = new TableEditor(latest);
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
}
