package dev.tarn.internal.sql.statement;

import dev.tarn.internal.sql.catalog.Temporary;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.RowAction;
import dev.tarn.internal.vector.table.view.View;
import org.jspecify.annotations.Nullable;

/** A planned statement that makes, changes or removes a session's temporary table or view. */
public sealed interface TemporaryStatement {
    /** Returns the words that name the statement in a message. */
    String verb();

    /** Returns the rows that it writes, if any. */
    default @Nullable BoundPlan rows() {
        return null;
    }

    /** CREATE TEMP TABLE, where AS SELECT gives {@code rows} with the columns of {@code schema}. */
    record CreateTable(
            String name, TableSchema schema, @Nullable BoundPlan rows, boolean orReplace, boolean ifNotExists)
            implements TemporaryStatement {
        @Override
        public String verb() {
            return "CREATE TEMP TABLE";
        }
    }

    /** CREATE TEMP VIEW, whose query has been found sound. */
    record CreateView(View view, boolean orReplace, boolean ifNotExists) implements TemporaryStatement {
        @Override
        public String verb() {
            return "CREATE TEMP VIEW";
        }
    }

    /** A statement on a table or a view as it was when planned. */
    sealed interface OnExisting extends TemporaryStatement {
        Temporary target();
    }

    /** DROP TABLE or DROP VIEW. */
    record Drop(Temporary target) implements OnExisting {
        @Override
        public String verb() {
            return "DROP";
        }
    }

    /** INSERT, whose rows have the table's columns. */
    record Insert(Temporary.OfTable target, BoundPlan rows) implements OnExisting {
        @Override
        public String verb() {
            return "INSERT";
        }
    }

    /** UPDATE, DELETE, TRUNCATE or MERGE, whose rows are as {@link RowAction} lays them out. They identify a row by its number. */
    record Change(String verb, Temporary.OfTable target, BoundPlan rows) implements OnExisting {}
}
