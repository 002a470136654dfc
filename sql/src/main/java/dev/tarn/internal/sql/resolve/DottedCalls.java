package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.syntax.Operators;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/** Words {@code x.f(a)} as {@code f(x, a)}. */
final class DottedCalls {
    private DottedCalls() {}

    /** Returns any other call as it is. */
    static SqlCall plain(SqlCall call) {
        if (call.getKind() == SqlKind.DOT && call.operand(1) instanceof SqlCall method) {
            return withFirst(call.operand(0), method.getOperator().getName(), method, call);
        }
        if (call.getOperator() instanceof SqlUnresolvedFunction function
                && !function.getNameAsId().isSimple()) {
            SqlIdentifier name = function.getNameAsId();
            return withFirst(name.skipLast(1), Util.last(name.names), call, call);
        }
        return call;
    }

    private static SqlCall withFirst(SqlNode first, String function, SqlCall method, SqlCall whole) {
        SqlParserPos position = whole.getParserPosition();
        List<SqlNode> arguments = Stream.concat(Stream.of(first), method.getOperandList().stream())
                .toList();
        return ((SqlCall) Operators.call(function, position))
                .getOperator()
                .createCall(method.getFunctionQuantifier(), position, arguments);
    }
}
