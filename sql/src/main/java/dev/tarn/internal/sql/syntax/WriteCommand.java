package dev.tarn.internal.sql.syntax;

import dev.tarn.internal.vector.table.change.RowAction;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** A statement that changes or removes a table, as it was written. A {@code PARTITION (…)} is a map in the order written. */
public sealed interface WriteCommand {
    /**
     * INSERT INTO or INSERT OVERWRITE, where no columns means all that {@code partition} leaves open.
     *
     * @param query null for DEFAULT VALUES
     */
    record Insert(
            SqlIdentifier table,
            boolean overwrite,
            Map<SqlIdentifier, SqlNode> partition,
            List<SqlIdentifier> dynamicKeys,
            SqlNodeList columns,
            boolean byName,
            @Nullable SqlNode query)
            implements WriteCommand {}

    /**
     * MERGE INTO or, without a source, UPDATE or DELETE.
     *
     * @param others the tables after an UPDATE's FROM or a DELETE's USING
     * @param condition the ON of a MERGE, or else the WHERE
     */
    record Change(
            Target target,
            @Nullable SqlNode source,
            @Nullable SqlNode others,
            @Nullable SqlNode condition,
            List<Clause> clauses)
            implements WriteCommand {
        public static Change of(
                Target target,
                @Nullable SqlNode others,
                @Nullable SqlNode where,
                RowAction action,
                SqlNodeList columns,
                List<SqlNode> values) {
            SqlParserPos position = target.table().getParserPosition();
            return new Change(
                    target,
                    null,
                    others,
                    where,
                    List.of(new Clause(Match.BOTH, null, action, columns, values, position)));
        }
    }

    /** TRUNCATE. */
    record Truncate(SqlIdentifier table, Map<SqlIdentifier, SqlNode> partition) implements WriteCommand {}

    /** ALTER TABLE of columns or options. */
    record AlterTable(SqlIdentifier table, List<AlterClause> clauses) implements WriteCommand {}

    /** ALTER TABLE … DROP PARTITION. */
    record DropPartitions(SqlIdentifier table, List<Map<SqlIdentifier, SqlNode>> partitions, boolean ifExists)
            implements WriteCommand {}

    /** ALTER TABLE … RENAME TO. */
    record RenameTable(SqlIdentifier table, SqlIdentifier newName) implements WriteCommand {}

    /** DROP TABLE. */
    record DropTable(SqlIdentifier table, boolean ifExists) implements WriteCommand {}

    /** DROP DATABASE. */
    record DropDatabase(SqlIdentifier database, boolean ifExists, boolean cascade) implements WriteCommand {}

    /** SHOW CREATE TABLE. */
    record ShowCreateTable(SqlIdentifier table) implements WriteCommand {}

    /** CALL of a procedure. */
    record Call(SqlIdentifier procedure, List<Argument> arguments) implements WriteCommand {}

    /** An argument of CALL, which has a name if it was written as {@code name => value}. */
    record Argument(@Nullable SqlIdentifier name, SqlNode value) {}

    /** The table to change, and the name by which expressions know it. */
    record Target(SqlIdentifier table, SqlIdentifier alias) {
        /** Returns the column on the left of an assignment, without the table's name. */
        public SqlIdentifier column(SqlIdentifier written) {
            if (written.isSimple()) {
                return written;
            }
            if (written.names.size() == 2
                    && !written.isStar()
                    && written.names.get(0).equalsIgnoreCase(alias.getSimple())) {
                return written.getComponent(1);
            }
            throw SqlError.invalid(
                    written.getParserPosition(), "Only a whole column of '" + alias.getSimple() + "' can be set.");
        }
    }

    /** Which sides of a MERGE a row was found on. */
    enum Match {
        BOTH,
        SOURCE_ONLY,
        TARGET_ONLY
    }

    /**
     * One WHEN of a MERGE.
     *
     * @param columns those that are set; for INSERT, none means all
     * @param values none for DELETE, and for {@code *}, which takes every column from the source; null for DEFAULT VALUES
     */
    record Clause(
            Match match,
            @Nullable SqlNode condition,
            RowAction action,
            SqlNodeList columns,
            @Nullable List<SqlNode> values,
            SqlParserPos position) {
        public static Clause ofDefaults(Match match, @Nullable SqlNode condition, SqlParserPos position) {
            return new Clause(match, condition, RowAction.INSERT, SqlNodeList.EMPTY, null, position);
        }

        public Clause {
            if ((action == RowAction.INSERT) != (match == Match.SOURCE_ONLY)) {
                throw SqlError.invalid(
                        position,
                        "WHEN NOT MATCHED goes with INSERT. WHEN MATCHED and WHEN NOT MATCHED BY SOURCE go with UPDATE or DELETE.");
            }
            if (values != null && values.isEmpty() && action == RowAction.UPDATE && match == Match.TARGET_ONLY) {
                throw SqlError.invalid(position, "SET * needs a row of the source, and this clause has none.");
            }
        }
    }
}
