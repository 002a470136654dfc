package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.syntax.DeclaredType;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/** A LIMIT and an OFFSET that are more than a number. */
final class RowCounts {
    private RowCounts() {}

    /** Takes them from the end of ORDER BY, where the grammar was handed them. */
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

    /** Returns whether one of them has a subquery or is in percent. */
    static boolean dependOnRows(SqlOrderBy order) {
        return Stream.of(order.offset, order.fetch)
                .anyMatch(count -> count != null
                        && SqlUtil.containsCall(
                                count, call -> call.isA(SqlKind.QUERY) || Operators.isCallOf(call, Operators.PERCENT)));
    }

    /** Words them as a condition on each row's number. NULL skips no row, and sets no limit. */
    static SqlNode asCondition(SqlOrderBy order, List<SqlNode> keys) {
        SqlParserPos position = order.getParserPosition();
        SqlNode place = Nodes.over("row_number", List.of(), keys, position);
        if (order.offset != null) {
            SqlNode skipped =
                    Operators.call("greatest", position, cast(order.offset, Type.Scalar.BIGINT), Nodes.number(0));
            place = SqlStdOperatorTable.MINUS.createCall(position, place, skipped);
        }
        SqlNode last = new Operators.Constant(Expressions.bigint(Long.MAX_VALUE)).createCall(position);
        if (order.fetch != null) {
            last = Operators.call("coalesce", position, limit(order.fetch), last);
        }
        return SqlStdOperatorTable.BETWEEN.createCall(position, place, Nodes.number(1), last);
    }

    private static SqlNode limit(SqlNode written) {
        if (!Operators.isCallOf(written, Operators.PERCENT)) {
            return cast(written, Type.Scalar.BIGINT);
        }
        SqlParserPos position = written.getParserPosition();
        SqlNode share = SqlStdOperatorTable.DIVIDE.createCall(
                position, cast(((SqlCall) written).operand(0), Type.Scalar.DOUBLE), Nodes.number(100));
        return SqlStdOperatorTable.MULTIPLY.createCall(
                position, share, Nodes.over("count", List.of(), List.of(), position));
    }

    private static SqlNode cast(SqlNode value, Type type) {
        return new Operators.Cast(new DeclaredType(type, type.toString()), false)
                .createCall(value.getParserPosition(), value);
    }
}
