package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.util.Util;

/** Takes a computed LIMIT and OFFSET from the end of ORDER BY, where the grammar was handed them. */
final class RowCounts {
    private RowCounts() {}

    static SqlOrderBy inTheirPlaces(SqlOrderBy order) {
        SqlNodeList keys = new SqlNodeList(order.orderList.getParserPosition());
        SqlNode offset = order.offset;
        SqlNode fetch = order.fetch;
        for (SqlNode key : order.orderList) {
            boolean limit = Operators.isCallOf(key, Operators.LIMIT);
            if (!limit && !Operators.isCallOf(key, Operators.OFFSET)) {
                keys.add(key);
                continue;
            }
            List<SqlNode> counts = ((SqlCall) key).getOperandList();
            if (counts.isEmpty() || counts.size() > (limit ? 2 : 1) || (limit && fetch != null)) {
                throw new SqlError(
                        ErrorKind.SYNTAX,
                        key.getParserPosition(),
                        "Syntax error: one number of rows is expected here.");
            }
            offset = !limit || counts.size() == 2 ? counts.get(0) : offset;
            fetch = limit ? Util.last(counts) : fetch;
        }
        return new SqlOrderBy(order.getParserPosition(), order.query, keys, offset, fetch);
    }
}
