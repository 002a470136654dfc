package dev.tarn.internal.sql.syntax;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the nodes of a query that was not written out. */
public final class Nodes {
    private Nodes() {}

    public static SqlSelect selectAll(SqlNode from) {
        return select(List.of(SqlIdentifier.star(from.getParserPosition())), from, from.getParserPosition());
    }

    public static SqlSelect select(List<SqlNode> items, @Nullable SqlNode from, SqlParserPos position) {
        return new SqlSelect(
                position,
                null,
                new SqlNodeList(items, position),
                from,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    public static SqlNode alias(SqlNode node, String name) {
        return SqlStdOperatorTable.AS.createCall(
                node.getParserPosition(), node, new SqlIdentifier(name, node.getParserPosition()));
    }

    /** Returns an integer that is nowhere in the text. */
    public static SqlNode number(int value) {
        return SqlLiteral.createExactNumeric(Integer.toString(value), SqlParserPos.ZERO);
    }

    /** Returns the condition that {@code row_number()} puts a row first among those with its keys. */
    public static SqlNode isFirst(List<SqlNode> keys, List<SqlNode> order, SqlParserPos position) {
        return SqlStdOperatorTable.EQUALS.createCall(position, over("row_number", keys, order, position), number(1));
    }

    /** Returns a call of a window function without arguments. */
    public static SqlNode over(String function, List<SqlNode> keys, List<SqlNode> order, SqlParserPos position) {
        SqlWindow window = SqlWindow.create(
                null,
                null,
                new SqlNodeList(keys, position),
                new SqlNodeList(order, position),
                SqlLiteral.createBoolean(false, position),
                null,
                null,
                null,
                position);
        return SqlStdOperatorTable.OVER.createCall(position, Operators.call(function, position), window);
    }
}
