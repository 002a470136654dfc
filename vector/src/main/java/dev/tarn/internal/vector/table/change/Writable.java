package dev.tarn.internal.vector.table.change;

import dev.tarn.internal.vector.table.TableSchema;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The changes that can be made to a table, starting from the snapshot and schema that it was pinned with. Whatever fails with
 * {@code CONFLICT} has changed nothing, and may be done again on the table pinned anew. Its methods block.
 */
public interface Writable {

    /** Starts to add rows, which have the table's columns and types in its order. */
    TableWrite beginInsert(WriteContext context);

    /**
     * Starts to replace rows. If every partition key has a value, that partition is replaced. Otherwise those are that get
     * rows or, with {@code 'dynamic-partition-overwrite' = 'false'}, all that match.
     */
    TableWrite beginOverwrite(PartitionSpec partition, WriteContext context);

    /** Starts to replace the rows of some partitions, whether or not they get new ones. */
    TableWrite beginReplace(List<PartitionSpec> partitions, WriteContext context);

    /** Starts an UPDATE, DELETE or MERGE, whose rows are laid out as {@link RowAction} says. */
    TableWrite beginChange(Set<RowAction> actions, WriteContext context);

    /** Starts to remove all rows of some partitions. It takes no rows. */
    TableWrite beginTruncate(List<PartitionSpec> partitions, WriteContext context);

    /**
     * Starts a table that takes this one's place, in one step, if the write commits. It has none of this one's history.
     *
     * @param readsOldRows whether its rows come of this table's, so that a write in between would be lost
     */
    TableWrite beginReplaceTable(
            TableSchema schema, @Nullable String comment, boolean readsOldRows, WriteContext context);

    boolean hasPartition(PartitionSpec partition);

    /** Changes the schema, in one step. */
    void alter(List<Alteration> alterations);

    /** Fails if a writer of that name, in any case, is running on the table in any process. */
    NamedWriter openWriter(String name);

    /** Returns what refuses a row of physical values that the table cannot hold. */
    Consumer<@Nullable Object[]> rowCheck();

    /** Returns whether the order in which rows are written matters: to their keys, or to streaming readers of a bucket. */
    boolean keepsOrder();

    /** Returns whether inserting the same rows once more leaves the table as it is. */
    boolean absorbsRepeats();

    /** Returns whether rows can be deleted and others inserted under the same keys in one commit. */
    boolean canSwapRows();

    long targetFileBytes();

    /** Returns whether a writer of ours died, or is still at work, between its two commits. Reads nothing. */
    boolean isUnsettled();

    /** Makes rows visible that are committed but hidden, and returns whether there were any. If so, pin the table again. */
    boolean settle();
}
