package dev.tarn.internal.storage.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.mergeengine.ChangeRecords;
import dev.tarn.internal.storage.schema.CreateStatement;
import dev.tarn.internal.storage.schema.TableOptions;
import dev.tarn.internal.storage.table.AddressedTable;
import dev.tarn.internal.storage.table.PaimonTable;
import dev.tarn.internal.storage.table.TableDefinition;
import dev.tarn.internal.vector.change.Alteration;
import dev.tarn.internal.vector.change.PartitionSpec;
import dev.tarn.internal.vector.change.RowAction;
import dev.tarn.internal.vector.memory.MemoryBudget;
import dev.tarn.internal.vector.scan.Shortcut;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.scan.TableWriter;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot.Operation;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.utils.SnapshotManager;

/**
 * All that can be done to a table that exists, starting from the snapshot and schema that it was pinned with. Whatever
 * fails with {@code CONFLICT} has changed nothing, and may be done again on the table pinned anew. Its methods block.
 */
public final class TableEditor {
    private final Table pinned;
    private final PaimonTable table;

    /** Takes a table from a warehouse, or what its {@code asTarget} returned. */
    public TableEditor(Table pinned) {
        this.pinned = pinned;
        this.table = pinned instanceof AddressedTable addressed ? addressed.table() : (PaimonTable) pinned;
    }

    /**
     * What a statement lends to a writer that has files of its own to read.
     *
     * @param checkCancelled throws if the statement should stop
     */
    public record Context(MemoryBudget budget, Set<Shortcut> shortcuts, Runnable checkCancelled) {}

    /** Returns what tells this table from all others, in any warehouse. */
    public String location() {
        return table.definition().location().toString();
    }

    /** Returns whether a writer of ours died, or is still at work, between its two commits. Reads nothing. */
    public boolean isUnsettled() {
        return Upkeep.isUnsettled(table);
    }

    /** Makes rows visible that are committed but hidden, and returns whether there were any. If so, pin the table again. */
    public boolean settle() {
        return Upkeep.settle(table);
    }

    /** Returns whether nothing has been committed since the table was pinned. */
    public boolean isLatest() {
        TableDefinition definition = table.definition();
        Long latest =
                new SnapshotManager(definition.files(), definition.location(), null, null, null).latestSnapshotId();
        return Objects.equals(
                latest, table.snapshot() == null ? null : table.snapshot().id());
    }

    /** Starts to add rows. */
    public TableWriter insert() {
        return new InsertWriter(table);
    }

    /**
     * Starts to replace rows. If every partition key has a value, that partition is replaced. Otherwise those are that get
     * rows or, with {@code 'dynamic-partition-overwrite' = 'false'}, all that match.
     */
    public TableWriter overwrite(PartitionSpec partition) {
        boolean onlyWritten =
                partition.values().size() < table.schema().partitionKeys().size()
                        && options().dynamicPartitionOverwrite();
        return new OverwriteWriter(
                table, partitions(onlyWritten ? List.of() : List.of(partition)), Operation.OVERWRITE);
    }

    /** Starts an UPDATE, DELETE or MERGE. The writer takes batches in the layout of {@link RowAction}. */
    public TableWriter change(Set<RowAction> actions, Context context) {
        Operation operation = actions.size() > 1 || actions.contains(RowAction.INSERT)
                ? Operation.MERGE
                : Operation.valueOf(actions.iterator().next().name());
        if (!(pinned instanceof AddressedTable addressed)) {
            return new KeyedChangeWriter(table, new ChangeRecords(table.definition(), actions), operation);
        }
        if (options().rowTrackingEnabled()) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "Table %s has 'row-tracking.enabled' = 'true', and Tarn cannot change its rows without losing their ids."
                            .formatted(table.name()));
        }
        return new AppendChangeWriter(addressed, operation, context);
    }

    /** Removes all rows of some partitions. */
    public void truncate(List<PartitionSpec> specs) {
        try (TableWriter writer = new OverwriteWriter(table, partitions(specs), Operation.TRUNCATE)) {
            writer.commit();
        }
    }

    public boolean hasPartition(PartitionSpec spec) {
        return !partitions(List.of(spec)).existingIn(table).isEmpty();
    }

    /** Merges the files of some partitions: all of them, or with {@code fully} false, as many as the table's options ask. */
    public void compact(List<PartitionSpec> specs, boolean fully, Runnable checkCancelled) {
        TableOptions.checkWritable(table.name(), table.definition().stored());
        Partitions wanted = partitions(specs);
        new Compaction(table.definition(), BatchWriteBuilder.COMMIT_IDENTIFIER)
                .run(
                        latest -> {
                            checkCancelled.run();
                            return Compaction.bucketsOf(latest, level -> true).stream()
                                    .filter(bucket -> wanted.contains(bucket.partition()))
                                    .collect(Collectors.toSet());
                        },
                        fully);
    }

    /** Changes the schema, in one step. */
    public void alter(List<Alteration> alterations) {
        table.definition().checkNoServerKeeps("ALTER TABLE");
        if (!alterations.isEmpty()) {
            new SchemaEdit(table).commit(alterations);
        }
    }

    /** Returns the table's tags and snapshots. */
    public History history() {
        table.definition().checkNoServerKeeps("Changing tags or rolling back");
        return new History(table);
    }

    /** Returns a statement that would create an empty table like this one. */
    public String createStatement() {
        return CreateStatement.of(table.definition());
    }

    private CoreOptions options() {
        return new CoreOptions(table.schema().options());
    }

    private Partitions partitions(List<PartitionSpec> specs) {
        return new Partitions(table.definition(), specs);
    }
}
