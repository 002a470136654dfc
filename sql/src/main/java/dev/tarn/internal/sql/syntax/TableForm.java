package dev.tarn.internal.sql.syntax;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** What is done to a table in FROM, as it was written. */
public sealed interface TableForm {
    /** TABLESAMPLE or USING SAMPLE, of so many rows or percent. */
    record Sample(SqlNode size, boolean percent) implements TableForm {}

    /**
     * PIVOT.
     *
     * @param aggregates each with or without an alias; none means a count
     * @param groups none means all the columns that the rest does not read
     */
    record Pivot(List<Axis> axes, List<SqlNode> aggregates, List<SqlNode> groups) implements TableForm {}

    /**
     * A key of PIVOT, or a row of keys.
     *
     * @param values those that get a column, each with or without an alias; none if a query has to find them
     * @param query gives the values; null if they are listed, or are all that the key takes
     */
    record Axis(SqlNode key, List<SqlNode> values, @Nullable SqlNode query) {}

    /**
     * UNPIVOT.
     *
     * @param sources what becomes a row: a column or a row of columns, with or without an alias, or a star that stands for several
     * @param name the new column that says which it was
     * @param values the new columns that hold its values
     */
    record Unpivot(List<SqlNode> sources, SqlIdentifier name, List<SqlNode> values, boolean keepsNulls)
            implements TableForm {}

    /** Returns the node of this form of a table or, for USING SAMPLE, of none. */
    default SqlNode of(SqlParserPos position, SqlNode... table) {
        return new Operator(this).createCall(position, table);
    }

    /** Returns the form that a node applies, if it is such a call. */
    static @Nullable TableForm in(SqlNode node) {
        return node instanceof SqlCall call && call.getOperator() instanceof Operator operator ? operator.form : null;
    }

    /** Returns an item of FROM without the table function in which the grammar was handed it. */
    static SqlNode unwrap(SqlNode item) {
        return item instanceof SqlCall table
                        && table.getKind() == SqlKind.COLLECTION_TABLE
                        && Operators.isCallOf(table.operand(0), Operators.OWN_TABLE)
                ? table.<SqlCall>operand(0).operand(0)
                : item;
    }

    /** Carries a form through the grammar. */
    final class Operator extends SqlSpecialOperator {
        private final TableForm form;

        private Operator(TableForm form) {
            super("A table", SqlKind.OTHER);
            this.form = form;
        }
    }
}
