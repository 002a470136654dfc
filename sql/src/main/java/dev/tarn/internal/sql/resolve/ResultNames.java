package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.text.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlMonotonicBinaryOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/** Names result columns that have no alias: as DuckDB does for simple expressions, and otherwise by their text. */
final class ResultNames {
    private final Tokens tokens;

    ResultNames(Tokens tokens) {
        this.tokens = tokens;
    }

    String of(SqlNode item) {
        return item instanceof SqlIdentifier column ? Util.last(column.names) : describe(item);
    }

    private String describe(SqlNode node) {
        if (node instanceof SqlCall written && !written.isA(SqlKind.QUERY)) {
            SqlCall call = DottedCalls.plain(written);
            SqlOperator operator = call.getOperator();
            List<SqlNode> operands = call.getOperandList();
            if (operator instanceof SqlUnresolvedFunction && text(call).endsWith(")")) {
                String name = operator.getName().toLowerCase(Locale.ROOT);
                String arguments = operands.stream().map(this::describe).collect(Collectors.joining(", "));
                return arguments.equals("*")
                        ? name + "_star()"
                        : name + "(" + (call.getFunctionQuantifier() == null ? "" : call.getFunctionQuantifier() + " ")
                                + arguments + ")";
            }
            if (operator instanceof Operators.Cast cast) {
                return (cast.orNull() ? "TRY_CAST(" : "CAST(") + describe(operands.get(0)) + " AS "
                        + cast.type().name() + ")";
            }
            if (operator.getClass() == SqlBinaryOperator.class || operator instanceof SqlMonotonicBinaryOperator) {
                return call.getKind() == SqlKind.AND || call.getKind() == SqlKind.OR
                        ? "(" + text(call) + ")"
                        : "(" + describe(operands.get(0)) + " " + operator.getName() + " " + describe(operands.get(1))
                                + ")";
            }
        }
        if (node instanceof SqlIdentifier column) {
            return column.toString();
        }
        return node instanceof SqlLiteral
                        && (node instanceof SqlNumericLiteral number
                                ? number.isInteger()
                                : SqlError.offset(node.getParserPosition()) < 0)
                ? node.toString()
                : text(node);
    }

    private String text(SqlNode node) {
        SqlParserPos position = node.getParserPosition();
        String text = tokens.text(SqlError.offset(position), position.getEndColumnNum());
        return node.isA(SqlKind.QUERY) && !text.startsWith("(") ? "(" + text + ")" : text.isEmpty() ? "expr" : text;
    }
}
