package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.validate.Direction;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a SELECT before its ORDER BY and LIMIT, for what is worded as a query around them: DISTINCT ON, a LIMIT that is known
 * only once rows are read, and ARRAY of a query.
 *
 * @param rows has the visible columns first, and then any other that is a key
 * @param distinct the columns for each of whose values only the first row is kept, or none
 * @param limits the ORDER BY as it was written, for its LIMIT and OFFSET
 */
record SortedRows(
        ResolvedQuery rows,
        int visible,
        List<Integer> distinct,
        List<Key> order,
        @Nullable SqlOrderBy limits) {
    /** A key of ORDER BY, as a column of the rows. */
    record Key(int column, Direction direction) {}

    SqlNode asQuery() {
        return chosen(
                IntStream.range(0, visible)
                        .mapToObj(i -> Nodes.alias(column(i), rows.names().get(i)))
                        .toList(),
                true);
    }

    /** Returns a query whose one value is the array of the rows, in their order. */
    SqlNode asArray() {
        if (visible != 1) {
            throw SqlError.invalid(position(), "The query of ARRAY must return one column.");
        }
        SqlNode elements = Operators.call("list", position(), column(0));
        if (!order.isEmpty()) {
            elements = SqlStdOperatorTable.WITHIN_GROUP.createCall(position(), elements, keys());
        }
        SqlNode array = Operators.call(
                "coalesce", position(), elements, SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR.createCall(position()));
        List<SqlNode> all =
                IntStream.range(0, rows.names().size()).mapToObj(this::column).toList();
        return Nodes.select(List.of(Nodes.alias(array, "array")), chosen(all, false), position());
    }

    private SqlNode chosen(List<SqlNode> items, boolean sorted) {
        SqlSelect select = Nodes.select(items, ResolvedTable.of(rows), position());
        if (!distinct.isEmpty()) {
            select.setQualify(Nodes.isFirst(distinct.stream().map(this::column).toList(), keys(), position()));
        }
        if (limits != null && RowCounts.dependOnRows(limits)) {
            if (!distinct.isEmpty()) {
                throw SqlError.unsupported(
                        position(), "DISTINCT ON with a LIMIT or OFFSET that has a subquery or is in percent");
            }
            select.setQualify(RowCounts.asCondition(limits, keys()));
            return sorted ? new SqlOrderBy(position(), select, keys(), null, null) : select;
        }
        return limits != null && (sorted || limits.offset != null || limits.fetch != null)
                ? new SqlOrderBy(position(), select, keys(), limits.offset, limits.fetch)
                : select;
    }

    private SqlNodeList keys() {
        return new SqlNodeList(
                order.stream()
                        .map(key -> key.direction().apply(column(key.column())))
                        .toList(),
                position());
    }

    private SqlNode column(int index) {
        return ResolvedTable.column(index, position());
    }

    private SqlParserPos position() {
        return rows.node().getParserPosition();
    }
}
