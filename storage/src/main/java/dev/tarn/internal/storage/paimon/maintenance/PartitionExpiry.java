package dev.tarn.internal.storage.paimon.maintenance;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.storage.paimon.schema.TableOptions;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.write.TableEditor;
import dev.tarn.internal.vector.table.change.PartitionSpec;
import dev.tarn.internal.vector.table.change.TableWrite;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.manifest.PartitionEntry;
import org.apache.paimon.partition.PartitionExpireStrategy;
import org.apache.paimon.partition.PartitionValuesTimeExpireStrategy;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Drops the partitions that are older than {@code partition.expiration-time}. Their files go when their snapshots do. */
public final class PartitionExpiry {
    private PartitionExpiry() {}

    /**
     * Drops them in one commit, at most {@code partition.expiration-max-num}, and returns their paths.
     *
     * @param overrides stand in for the table's options
     * @param zone in which a partition's value is read as a time
     */
    public static List<String> run(PaimonTable table, Map<String, String> overrides, ZoneId zone) {
        TableOptions.checkValues(overrides);
        TableDefinition definition = table.definition();
        FileStoreTable paimon = definition.open(definition.files(), overrides);
        CoreOptions options = paimon.coreOptions();
        if (options.partitionExpireTime() == null || paimon.partitionKeys().isEmpty()) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    (paimon.partitionKeys().isEmpty()
                                    ? "Table %s has no partitions."
                                    : "Table %s has no 'partition.expiration-time'. Set it, or give expiration_time.")
                            .formatted(table.name()));
        }
        if (table.snapshot() == null) {
            return List.of();
        }
        List<BinaryRow> expired;
        try {
            expired = select(paimon, table.snapshot(), zone);
        } catch (IllegalArgumentException e) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Cannot tell the age of the partitions of table %s: %s"
                            .formatted(table.name(), FileFailures.reason(e)),
                    e);
        }
        List<PartitionSpec> specs = expired.stream()
                .map(row -> specOf(row, paimon.schema().logicalPartitionType()))
                .toList();
        try (TableWrite removal =
                new TableEditor(table).beginTruncate(specs, definition.readers().housekeeping())) {
            removal.commit(Map.of());
        }
        return expired.stream().map(row -> pathOf(row, paimon)).toList();
    }

    private static List<BinaryRow> select(FileStoreTable paimon, Snapshot snapshot, ZoneId zone) {
        CoreOptions options = paimon.coreOptions();
        PartitionExpireStrategy strategy = PartitionExpireStrategy.createPartitionExpireStrategy(
                options, paimon.schema().logicalPartitionType(), null, null);
        // Paimon reads the times of files in the JVM's zone.
        ZoneId clock = strategy instanceof PartitionValuesTimeExpireStrategy ? zone : ZoneId.systemDefault();
        LocalDateTime cutOff = LocalDateTime.ofInstant(Instant.now().minus(options.partitionExpireTime()), clock);
        List<BinaryRow> expired =
                strategy.selectExpiredPartitions(paimon.store().newScan().withSnapshot(snapshot), cutOff).stream()
                        .map(PartitionEntry::partition)
                        .sorted(Comparator.comparing(row -> pathOf(row, paimon)))
                        .limit(options.partitionExpireMaxNum())
                        .toList();
        if (expired.isEmpty() && strategy instanceof PartitionValuesTimeExpireStrategy byValue) {
            checkSomeIsATime(paimon, snapshot, byValue);
        }
        return expired;
    }

    /** Paimon keeps a partition whose value it cannot read, and so would keep all of these for ever. */
    private static void checkSomeIsATime(
            FileStoreTable paimon, Snapshot snapshot, PartitionValuesTimeExpireStrategy strategy) {
        List<BinaryRow> partitions =
                paimon.store().newScan().withSnapshot(snapshot).listPartitions();
        if (!partitions.isEmpty() && partitions.stream().noneMatch(row -> strategy.isExpired(LocalDateTime.MAX, row))) {
            throw new IllegalArgumentException(
                    "none can be read as a time, such as %s. Set 'partition.timestamp-pattern' and 'partition.timestamp-formatter' to fit their values, or 'partition.expiration-strategy' to 'update-time'."
                            .formatted(pathOf(partitions.get(0), paimon)));
        }
    }

    private static String pathOf(BinaryRow partition, FileStoreTable paimon) {
        return paimon.store().pathFactory().getPartitionString(partition).replaceFirst("/$", "");
    }

    private static PartitionSpec specOf(BinaryRow partition, RowType type) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int key = 0; key < type.getFieldCount(); key++) {
            values.put(type.getFieldNames().get(key), PaimonValues.get(partition, key, type.getTypeAt(key)));
        }
        return new PartitionSpec(values);
    }
}
