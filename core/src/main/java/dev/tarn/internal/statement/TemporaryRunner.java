package dev.tarn.internal.statement;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.Temporaries;
import dev.tarn.internal.catalog.TemporaryRows;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.sql.catalog.Temporary;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.TemporaryStatement;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.change.RowAction;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Carries out the statements that make, change or remove a temporary table or view. They write nothing, so a read-only session may too. */
final class TemporaryRunner {
    private final StatementContext context;
    private final Temporaries temporaries;
    private final Cursor cursor;

    TemporaryRunner(StatementContext context) {
        this.context = context;
        this.temporaries = context.session().temporaries();
        this.cursor = context.cursor();
    }

    /** @param planning plans the same statement again, on the tables as they are by then */
    void run(TemporaryStatement first, Supplier<Statement> planning) {
        cursor.checkMayWrite(first.verb());
        temporaries.exclusively(cursor::checkNotCancelled, () -> run(isCurrent(first) ? first : again(planning)));
    }

    private boolean isCurrent(TemporaryStatement statement) {
        return !(statement instanceof TemporaryStatement.OnExisting on)
                || on.target().equals(temporaries.current().get(on.target().name()));
    }

    private static TemporaryStatement again(Supplier<Statement> planning) {
        if (planning.get() instanceof Statement.OnTemporary statement) {
            return statement.statement();
        }
        throw new TarnException(
                ErrorKind.CONFLICT, "Another statement of this session has just dropped the temporary table or view.");
    }

    private void run(TemporaryStatement statement) {
        if (statement instanceof TemporaryStatement.CreateTable create) {
            createTable(create);
        } else if (statement instanceof TemporaryStatement.CreateView create) {
            if (mayCreate(create.view().name(), Temporary.OfView.class, create.orReplace(), create.ifNotExists())) {
                temporaries.put(create.view());
            }
        } else if (statement instanceof TemporaryStatement.Drop drop) {
            temporaries.remove(drop.target().name());
        } else if (statement instanceof TemporaryStatement.Insert insert) {
            append(temporaries.rowsOf(insert.target()), insert.rows());
        } else if (statement instanceof TemporaryStatement.Change change) {
            change(change);
        } else {
            throw ChangeRunner.unknown(statement);
        }
    }

    private void createTable(TemporaryStatement.CreateTable create) {
        TemporaryRows none = new TemporaryRows(create.name(), create.schema());
        BoundPlan rows = create.rows();
        if (!mayCreate(create.name(), Temporary.OfTable.class, create.orReplace(), create.ifNotExists())) {
            if (rows != null) {
                cursor.wrote(0);
            }
        } else if (rows == null) {
            temporaries.put(none);
        } else {
            append(none, rows);
        }
    }

    /** Returns false if there is nothing to do. */
    private boolean mayCreate(String name, Class<? extends Temporary> kind, boolean orReplace, boolean ifNotExists) {
        Temporary old = temporaries.current().get(name);
        if (old == null || (orReplace && kind.isInstance(old))) {
            return true;
        } else if (ifNotExists) {
            return false;
        }
        throw new TarnException(
                ErrorKind.ALREADY_EXISTS,
                "The temporary %s '%s' already exists."
                        .formatted(old instanceof Temporary.OfView ? "view" : "table", old.name()));
    }

    private void append(TemporaryRows old, BoundPlan rows) {
        write(old, next -> {
            next.keepAllBut(new BitSet(), cursor::checkNotCancelled);
            return cursor.consume(context.start(rows), next::add);
        });
    }

    /** An updated row is removed, and added again with its new values. */
    private void change(TemporaryStatement.Change change) {
        int width = change.target().rows().schema().columns().size();
        List<Integer> values = IntStream.rangeClosed(1, width).boxed().toList();
        BitSet removed = new BitSet();
        write(temporaries.rowsOf(change.target()), next -> {
            long count = cursor.consume(
                    context.start(change.rows()),
                    changes -> next.add(apply(changes, removed, change).project(values)));
            next.keepAllBut(removed, cursor::checkNotCancelled);
            return count;
        });
    }

    /** Notes the rows that some changes remove, and returns the changes that add one. */
    private static Batch apply(Batch changes, BitSet removed, TemporaryStatement.Change change) {
        Column actions = changes.column(0);
        Column numbers = changes.column(changes.columns().size() - 1);
        int[] adding = new int[changes.rows()];
        int count = 0;
        for (int row = 0; row < changes.rows(); row++) {
            RowAction action = RowAction.of(actions.longs().get(actions.id(row)));
            if (action != RowAction.INSERT) {
                int number = Math.toIntExact(numbers.longs().get(numbers.id(row)));
                if (removed.get(number)) {
                    throw new TarnException(
                            ErrorKind.INVALID_DATA,
                            "%s matches a row of '%s' with more than one row of its source."
                                    .formatted(change.verb(), change.target().name()));
                }
                removed.set(number);
            }
            if (action != RowAction.DELETE) {
                adding[count++] = row;
            }
        }
        return changes.select(adding, count);
    }

    /** Replaces a table's rows, all at once or not at all. {@code filling} returns the statement's count. */
    private void write(TemporaryRows old, ToLongFunction<TemporaryRows.Builder> filling) {
        TemporaryRows rows;
        long count;
        try (Arena memory = context.budget().newArena()) {
            TemporaryRows.Builder next = old.newBuilder(memory);
            count = filling.applyAsLong(next);
            rows = next.finish();
        }
        temporaries.put(rows);
        cursor.wrote(count);
    }
}
