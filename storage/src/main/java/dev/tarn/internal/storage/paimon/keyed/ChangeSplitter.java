package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.datafile.RowKinds;
import dev.tarn.internal.storage.paimon.merge.Keys;
import dev.tarn.internal.storage.paimon.mergeengine.ChangeRecords;
import dev.tarn.internal.storage.paimon.rows.Appender;
import dev.tarn.internal.storage.paimon.rows.RowConverter;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.sort.RowOrder;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.table.change.RowAction;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.schema.TableSchema;

/**
 * Turns the changes of an UPDATE, DELETE or MERGE, laid out as {@link RowAction} says, into the table's columns and a kind. Those
 * of one key must come together. For one thread.
 */
public final class ChangeSplitter {
    private static final long MOST_MADE_BYTES = 1 << 20;

    private final String table;
    private final int width;
    private final List<Integer> keys;
    private final List<SortKey> sequence;
    private final boolean takesRowsWhole;
    private final boolean logsOldRows;
    private final ChangeRecords records;
    private final RowConverter checked;
    private final RowConverter stored;
    private final Supplier<TarnException> matchedTwice;
    private final Consumer<Batch> output;
    private final RowStore lastKey;
    private final RowStore made;
    private final List<Appender> appenders;
    private final LongVector kinds;
    private final int[] positions = new int[Batch.MAX_ROWS];

    /**
     * @param checked holds new rows to the table's constraints
     * @param vectorized false to have Paimon's merge function try out every change, whatever the engine
     */
    public ChangeSplitter(
            TableDefinition definition,
            ChangeRecords records,
            RowConverter checked,
            boolean vectorized,
            Supplier<TarnException> matchedTwice,
            Consumer<Batch> output,
            Arena arena) {
        TableSchema schema = definition.stored();
        CoreOptions options = new CoreOptions(schema.options());
        List<Type> types = Records.types(schema);
        this.table = definition.name();
        this.width = schema.fields().size();
        this.keys = Records.columns(schema, schema.primaryKeys());
        this.sequence = Records.bySequenceField(options, Records.columns(schema, options.sequenceField()));
        this.takesRowsWhole = vectorized
                && options.mergeEngine() == CoreOptions.MergeEngine.DEDUPLICATE
                && options.rowkindField().isEmpty();
        this.logsOldRows = options.changelogProducer() == CoreOptions.ChangelogProducer.INPUT;
        this.records = records;
        this.checked = checked;
        this.stored = RowConverter.ofStoredRows(schema.logicalRowType());
        this.matchedTwice = matchedTwice;
        this.output = output;
        this.lastKey = new RowStore(keys.stream().map(types::get).toList(), arena);
        this.made = new RowStore(types.subList(0, width), arena);
        this.appenders = Appender.ofAll(schema.logicalRowType().getFieldTypes(), made.vectors());
        this.kinds = new LongVector(arena);
    }

    /** Returns whether any of the changes deletes a row. */
    public boolean add(Batch changes) {
        Column actions = changes.column(0);
        Batch after = new Batch(changes.columns().subList(1, 1 + width), changes.rows());
        Batch before = new Batch(changes.columns().subList(1 + width, 1 + 2 * width), changes.rows());
        checkKeys(actions, before.project(keys), after.project(keys));
        if (takesRowsWhole) {
            passWhole(actions, before, after);
        } else {
            passEach(actions, before, after);
        }
        return select(actions, changes.rows(), RowAction.DELETE, true) > 0;
    }

    private void checkKeys(Column actions, Batch before, Batch after) {
        int count = select(actions, before.rows(), RowAction.INSERT, false);
        for (int i = 0; i < count; i++) {
            int row = positions[i];
            if (i > 0
                    ? Keys.areEqual(before, positions[i - 1], before, row)
                    : lastKey.size() > 0 && Keys.areEqual(lastKey.batchAt(0), 0, before, row)) {
                throw matchedTwice.get();
            }
            if (actionOf(actions, row) == RowAction.UPDATE && !Keys.areEqual(before, row, after, row)) {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "The primary key of a row of table %s cannot be updated. Insert a row with the new key, and delete the old one."
                                .formatted(table));
            }
        }
        if (count > 0) {
            lastKey.clear();
            lastKey.append(before.slice(positions[count - 1], 1));
        }
    }

    /** A key's old row must go first, and that is all the order that matters. */
    private void passWhole(Column actions, Batch before, Batch after) {
        pass(before, select(actions, before.rows(), RowAction.DELETE, true), row -> RowKinds.DELETE);
        int updates = select(actions, before.rows(), RowAction.UPDATE, true);
        for (int i = 0; i < updates && !sequence.isEmpty(); i++) {
            if (goesBack(before, after, positions[i])) {
                // This words the refusal.
                records.updating(stored.convert(before, positions[i]), stored.convert(after, positions[i]));
            }
        }
        pass(before, logsOldRows ? updates : 0, row -> RowKinds.UPDATE_BEFORE);
        int coming = select(actions, after.rows(), RowAction.DELETE, false);
        checked.check(after.select(positions, coming));
        pass(
                after,
                coming,
                row -> actionOf(actions, row) == RowAction.INSERT ? RowKinds.INSERT : RowKinds.UPDATE_AFTER);
    }

    private boolean goesBack(Batch before, Batch after, int row) {
        for (SortKey key : sequence) {
            Column was = before.column(key.column());
            Column is = after.column(key.column());
            int order = RowOrder.compare(key, is.values(), is.id(row), was.values(), was.id(row));
            if (order != 0) {
                return order < 0;
            }
        }
        return false;
    }

    private void pass(Batch rows, int count, IntToLongFunction kindOfRow) {
        if (count > 0) {
            kinds.reset(count);
            for (int i = 0; i < count; i++) {
                kinds.set(i, kindOfRow.applyAsLong(positions[i]));
            }
            output.accept(rows.select(positions, count).beside(List.of(Column.flat(kinds))));
        }
    }

    private void passEach(Column actions, Batch before, Batch after) {
        for (int row = 0; row < before.rows(); row++) {
            List<InternalRow> changed = switch (actionOf(actions, row)) {
                case INSERT -> List.of(checked.convert(after, row));
                case DELETE -> List.of(records.deleting(stored.convert(before, row)));
                case UPDATE -> records.updating(stored.convert(before, row), checked.convert(after, row));
            };
            for (InternalRow record : changed) {
                Appender.appendRow(appenders, record);
                kinds.append(record.getRowKind().toByteValue());
                if (kinds.size() == Batch.MAX_ROWS || made.byteSize() >= MOST_MADE_BYTES) {
                    passMade();
                }
            }
        }
        passMade();
    }

    private void passMade() {
        if (kinds.size() > 0) {
            output.accept(Batch.flat(made.vectors(), kinds.size()).beside(List.of(Column.flat(kinds))));
        }
        made.clear();
        kinds.clear();
    }

    /** Notes the positions of the rows that have an action, or those of the others, and returns how many they are. */
    private int select(Column actions, int rows, RowAction action, boolean has) {
        long code = action.code();
        int count = 0;
        for (int row = 0; row < rows; row++) {
            positions[count] = row;
            count += (actions.longs().get(actions.id(row)) == code) == has ? 1 : 0;
        }
        return count;
    }

    private static RowAction actionOf(Column actions, int row) {
        return RowAction.of(actions.longs().get(actions.id(row)));
    }
}
