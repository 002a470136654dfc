package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.validate.Direction;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Words DISTINCT ON as a query around the rest of its SELECT, which keeps the rows that {@code row_number()} puts first for their keys. */
final class DistinctOn {
    private DistinctOn() {}

    /** A key of ORDER BY, as a column of the rows. */
    record Key(int column, Direction direction) {}

    /**
     * Returns the query.
     *
     * @param rows has the visible columns first, and then any other that is a key
     * @param limits the ORDER BY as it was written, for its LIMIT and OFFSET
     */
    static SqlNode over(
            ResolvedQuery rows, int visible, List<Integer> keys, List<Key> order, @Nullable SqlOrderBy limits) {
        SqlParserPos position = rows.node().getParserPosition();
        SqlNodeList partition = new SqlNodeList(position);
        keys.forEach(key -> partition.add(ResolvedTable.column(key, position)));
        SqlNodeList sorted = new SqlNodeList(position);
        order.forEach(key -> sorted.add(key.direction().apply(ResolvedTable.column(key.column(), position))));

        List<SqlNode> items = IntStream.range(0, visible)
                .mapToObj(i -> Nodes.alias(
                        ResolvedTable.column(i, position), rows.names().get(i)))
                .toList();
        SqlSelect select = Nodes.select(items, ResolvedTable.of(rows), position);
        select.setQualify(Nodes.isFirst(partition, sorted, position));
        return limits == null ? select : new SqlOrderBy(position, select, sorted, limits.offset, limits.fetch);
    }
}
