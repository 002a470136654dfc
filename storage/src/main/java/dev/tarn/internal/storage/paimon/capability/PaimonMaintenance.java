package dev.tarn.internal.storage.paimon.capability;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.maintenance.FreshnessFile;
import dev.tarn.internal.storage.paimon.maintenance.LineageFile;
import dev.tarn.internal.storage.paimon.maintenance.Orphans;
import dev.tarn.internal.storage.paimon.maintenance.PartitionExpiry;
import dev.tarn.internal.storage.paimon.maintenance.SnapshotExpiry;
import dev.tarn.internal.storage.paimon.maintenance.TableMaintenance;
import dev.tarn.internal.storage.paimon.purge.TablePurge;
import dev.tarn.internal.storage.paimon.replica.ReplicaMark;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.write.StatisticsWriter;
import dev.tarn.internal.storage.paimon.write.TableEditor;
import dev.tarn.internal.vector.table.change.ColumnStatistics;
import dev.tarn.internal.vector.table.change.PartitionSpec;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.lake.Indexes;
import dev.tarn.internal.vector.table.lake.Lineage;
import dev.tarn.internal.vector.table.lake.Maintainable;
import dev.tarn.internal.vector.table.lake.Purge;
import dev.tarn.internal.vector.table.lake.Retention;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The procedures that tidy a Paimon table up. */
record PaimonMaintenance(PaimonTable table) implements Maintainable {

    @Override
    public void compact(List<PartitionSpec> partitions, boolean fully, WriteContext context) {
        new TableEditor(table).compact(partitions, fully, context);
    }

    @Override
    public void expireAfterWrite(SnapshotLeases leases) {
        new SnapshotExpiry(table.definition(), leases).afterWrite();
    }

    @Override
    public Indexes indexes() {
        return new PaimonIndexes(table);
    }

    @Override
    public long expireSnapshots(Retention retention, SnapshotLeases leases, Runnable checkCancelled) {
        return new SnapshotExpiry(table.definition(), leases).now(retention, checkCancelled);
    }

    @Override
    public List<String> expirePartitions(Map<String, String> overrides, ZoneId zone) {
        return PartitionExpiry.run(table, overrides, zone);
    }

    @Override
    public Map<String, Long> removeOrphans(Instant olderThan, boolean dryRun) {
        return new Orphans(table.definition()).remove(olderThan, dryRun);
    }

    @Override
    public Purge purge(Purge.Options options, SnapshotLeases leases, WriteContext context) {
        return new TablePurge(table.definition(), leases, options, context);
    }

    @Override
    public void writeStatistics(long rows, List<ColumnStatistics> columns) {
        StatisticsWriter.write(table, rows, columns);
    }

    @Override
    public Set<String> freshness() {
        return new FreshnessFile(table.definition()).read();
    }

    @Override
    public void keepFreshness(List<String> digests) {
        new FreshnessFile(table.definition()).write(digests);
    }

    @Override
    public Lineage lineage() {
        return new LineageFile(table.definition());
    }

    @Override
    public boolean isReplica() {
        try {
            return ReplicaMark.isUntouched(
                    table.definition().files(), table.definition().location(), table.snapshot());
        } catch (IOException e) {
            throw FileFailures.reading("the replica mark of " + table.name(), e);
        }
    }

    @Override
    public void checkMaintainable() {
        TableMaintenance.checkMaintainable(table.definition());
    }

    @Override
    public Rounds newRounds(SnapshotLeases leases, ZoneId zone) {
        return new TableMaintenance(table.definition(), leases, zone);
    }
}
