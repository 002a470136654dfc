package dev.tarn.internal.storage.paimon.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.compaction.Compaction;
import dev.tarn.internal.storage.paimon.compaction.PostWriteCompaction;
import dev.tarn.internal.storage.paimon.position.PaimonNamedWriter;
import dev.tarn.internal.storage.paimon.rows.RowConverter;
import dev.tarn.internal.storage.paimon.schema.MergeOptions;
import dev.tarn.internal.storage.paimon.schema.NewSchema;
import dev.tarn.internal.storage.paimon.schema.OrcInstants;
import dev.tarn.internal.storage.paimon.schema.TableOptions;
import dev.tarn.internal.storage.paimon.table.AddressedTable;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.change.Alteration;
import dev.tarn.internal.vector.table.change.NamedWriter;
import dev.tarn.internal.vector.table.change.PartitionSpec;
import dev.tarn.internal.vector.table.change.RowAction;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.change.Writable;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot.Operation;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** Begins the writes to a Paimon table that exists, and compacts it. */
public final class TableEditor implements Writable {
    private final Table pinned;
    private final PaimonTable table;

    /** Takes a {@link PaimonTable}, or what its {@code asTarget} returned. */
    public TableEditor(Table pinned) {
        this.pinned = pinned;
        this.table = pinned instanceof AddressedTable addressed ? addressed.table() : (PaimonTable) pinned;
    }

    @Override
    public boolean keepsOrder() {
        return !table.schema().primaryKeys().isEmpty()
                || (options().bucket() > 0 && options().bucketAppendOrdered());
    }

    @Override
    public boolean absorbsRepeats() {
        return !table.schema().primaryKeys().isEmpty()
                && MergeOptions.areIdempotent(table.definition().stored());
    }

    @Override
    public boolean canSwapRows() {
        return table.schema().primaryKeys().isEmpty()
                || (options().mergeEngine() == CoreOptions.MergeEngine.DEDUPLICATE
                        && options().sequenceField().isEmpty()
                        && !options().ignoreDelete());
    }

    @Override
    public boolean isUnsettled() {
        return PostWriteCompaction.isUnsettled(table);
    }

    @Override
    public boolean settle() {
        return PostWriteCompaction.settle(table);
    }

    @Override
    public NamedWriter openWriter(String name) {
        return PaimonNamedWriter.open(table.definition(), name);
    }

    @Override
    public Consumer<@Nullable Object[]> rowCheck() {
        return constraintsOf(table.definition().stored())::check;
    }

    /** A row may end up in ORC through a compaction, whatever format it is first written in. */
    static RowConverter constraintsOf(TableSchema schema) {
        return new RowConverter(schema.logicalRowType(), OrcInstants.usesOrc(schema.options()) ? "orc" : "parquet");
    }

    @Override
    public long targetFileBytes() {
        return options().targetFileSize(!table.schema().primaryKeys().isEmpty());
    }

    @Override
    public TableWrite beginInsert(WriteContext context) {
        return new InsertWriter(table, context);
    }

    @Override
    public TableWrite beginOverwrite(PartitionSpec partition, WriteContext context) {
        boolean onlyWritten =
                partition.values().size() < table.schema().partitionKeys().size()
                        && options().dynamicPartitionOverwrite();
        return new OverwriteWriter(
                table, partitions(onlyWritten ? List.of() : List.of(partition)), Operation.OVERWRITE, context);
    }

    @Override
    public TableWrite beginReplace(List<PartitionSpec> specs, WriteContext context) {
        return new OverwriteWriter(table, partitions(specs), Operation.OVERWRITE, context);
    }

    @Override
    public TableWrite beginChange(Set<RowAction> actions, WriteContext context) {
        Operation operation = actions.size() > 1 || actions.contains(RowAction.INSERT)
                ? Operation.MERGE
                : Operation.valueOf(actions.iterator().next().name());
        if (!(pinned instanceof AddressedTable addressed)) {
            return new KeyedChangeWriter(table, actions, operation, context);
        }
        if (options().rowTrackingEnabled()) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "Table %s has 'row-tracking.enabled' = 'true', and Tarn cannot change its rows without losing their ids."
                            .formatted(table.name()));
        }
        return new AppendChangeWriter(addressed, operation, context);
    }

    @Override
    public TableWrite beginTruncate(List<PartitionSpec> specs, WriteContext context) {
        return new OverwriteWriter(table, partitions(specs), Operation.TRUNCATE, context);
    }

    @Override
    public TableWrite beginReplaceTable(
            dev.tarn.internal.vector.table.TableSchema schema,
            @Nullable String comment,
            boolean readsOldRows,
            WriteContext context) {
        table.definition().checkNoServerKeeps("CREATE OR REPLACE TABLE");
        if (readsOldRows && settle()) {
            throw new TarnException(
                    ErrorKind.CONFLICT,
                    "Table %s had rows that were not visible yet. Run the statement again.".formatted(table.name()));
        }
        return new ReplacingWriter(table, NewSchema.of(table.name(), schema, comment), readsOldRows, context);
    }

    @Override
    public boolean hasPartition(PartitionSpec spec) {
        return !partitions(List.of(spec)).existingIn(table).isEmpty();
    }

    /** Merges the files of some partitions: all of them, or with {@code fully} false, as many as the table's options ask. */
    public void compact(List<PartitionSpec> specs, boolean fully, WriteContext context) {
        TableOptions.checkWritable(table.name(), table.definition().stored());
        Compaction.onDemand(table.definition(), context)
                .run(latest -> Compaction.bucketsIn(latest, partitions(specs).existingIn(latest)), fully);
    }

    /** Does the same, but gives up at the first conflict. */
    public void compactInBackground(Set<BinaryRow> partitions, boolean fully, WriteContext context) {
        if (!partitions.isEmpty()) {
            TableOptions.checkWritable(table.name(), table.definition().stored());
            Compaction.inBackground(table.definition(), context)
                    .run(latest -> Compaction.bucketsIn(latest, partitions), fully);
        }
    }

    @Override
    public void alter(List<Alteration> alterations) {
        table.definition()
                .checkNoServerKeeps(
                        alterations.stream().anyMatch(Alteration.AddIndex.class::isInstance)
                                ? "An index"
                                : "ALTER TABLE");
        if (!alterations.isEmpty()) {
            new SchemaEdit(table).commit(alterations);
        }
    }

    private CoreOptions options() {
        return new CoreOptions(table.schema().options());
    }

    private PartitionSelection partitions(List<PartitionSpec> specs) {
        return new PartitionSelection(table.definition(), specs);
    }
}
