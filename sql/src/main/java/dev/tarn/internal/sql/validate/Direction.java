package dev.tarn.internal.sql.validate;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.EnumSet;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** How one key of an ORDER BY sorts. */
public record Direction(boolean descending, boolean nullsFirst) {
    private static final Set<SqlKind> MODIFIERS =
            EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

    public static Direction of(SqlNode key) {
        boolean placesNulls = key.getKind() == SqlKind.NULLS_FIRST || key.getKind() == SqlKind.NULLS_LAST;
        SqlNode rest = placesNulls ? ((SqlCall) key).operand(0) : key;
        return new Direction(rest.getKind() == SqlKind.DESCENDING, key.getKind() == SqlKind.NULLS_FIRST);
    }

    /** Returns what a key sorts by. */
    public static SqlNode value(SqlNode key) {
        if (key.getKind() == SqlKind.AS) {
            throw new SqlError(
                    ErrorKind.SYNTAX,
                    ((SqlCall) key).operand(1).getParserPosition(),
                    "Syntax error: ASC, DESC or a comma is expected here.");
        }
        return key.isA(MODIFIERS) ? value(((SqlCall) key).operand(0)) : key;
    }

    public SqlNode apply(SqlNode value) {
        SqlNode key = descending ? SqlStdOperatorTable.DESC.createCall(value.getParserPosition(), value) : value;
        if (nullsFirst) {
            return SqlStdOperatorTable.NULLS_FIRST.createCall(value.getParserPosition(), key);
        }
        // For a bare DESC, Calcite's validator generates the class of all its messages.
        return descending ? SqlStdOperatorTable.NULLS_LAST.createCall(value.getParserPosition(), key) : key;
    }

    public SortKey on(int column) {
        return new SortKey(column, descending, nullsFirst);
    }
}
