package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.sql.typing.Comparisons;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Resolves comparisons, IN, ANY and ALL, and the CASE that is made of them. Rows that are written out compare member by member. */
final class Predicates {
    private final ExpressionResolver expressions;
    private final Ledger ledger;

    Predicates(ExpressionResolver expressions, Ledger ledger) {
        this.expressions = expressions;
        this.ledger = ledger;
    }

    /** Lists the operands of a chain such as {@code a OR b OR c}, which may be far longer than any stack is deep. */
    static List<SqlNode> flatten(SqlCall chain) {
        List<SqlNode> operands = new ArrayList<>();
        Deque<SqlNode> pending = new ArrayDeque<>(List.of(chain));
        while (!pending.isEmpty()) {
            SqlNode next = pending.pop();
            if (next.getKind() == chain.getKind()) {
                pending.push(((SqlCall) next).operand(1));
                pending.push(((SqlCall) next).operand(0));
            } else {
                operands.add(next);
            }
        }
        return operands;
    }

    Resolved compare(Comparison comparison, SqlNode left, SqlNode right, SqlNode place, boolean lift) {
        boolean rows = isRow(left) && isRow(right);
        int width = rows ? ((SqlCall) left).operandCount() : 1;
        return expressions.typed(
                comparison.symbol(),
                place,
                expressions.visitAll(rows ? flattened(List.of(left, right)) : List.of(left, right), lift),
                operands -> Comparisons.compare(comparison, operands.subList(0, width), Util.skip(operands, width)));
    }

    /** Returns the members of values that are all written as rows of one width, and any other values as they are. */
    static List<SqlNode> members(List<SqlNode> values) {
        boolean alike = values.stream()
                .allMatch(value ->
                        isRow(value) && ((SqlCall) value).operandCount() == ((SqlCall) values.get(0)).operandCount());
        return alike ? flattened(values) : values;
    }

    private static List<SqlNode> flattened(List<SqlNode> rows) {
        return rows.stream()
                .flatMap(row -> ((SqlCall) row).getOperandList().stream())
                .toList();
    }

    private static boolean isRow(SqlNode value) {
        return value.getKind() == SqlKind.ROW;
    }

    private Resolved not(Resolved condition, SqlNode place) {
        return expressions.typed("not", place, List.of(condition), operands -> new Expr.Not(operands.get(0)));
    }

    Resolved inList(SqlCall call, SqlNodeList list, boolean lift) {
        if (list.size() > Limits.IN_VALUES) {
            throw new SqlError(
                    ErrorKind.LIMIT_EXCEEDED,
                    list.getParserPosition(),
                    "IN has more than 100,000 values. Put them in a table, and join it.");
        }
        SqlNode value = call.operand(0);
        Resolved in;
        if (value.getKind() == SqlKind.ROW) {
            List<SqlNode> members =
                    members(Stream.concat(Stream.of(value), list.stream()).toList());
            int width = members.size() / (list.size() + 1);
            in = expressions.typed(
                    "row in " + width,
                    call,
                    expressions.visitAll(members, lift),
                    operands -> Rules.rowIn(operands, width));
        } else {
            // However long the list, its constants stay inside the operator, out of Calcite's way.
            List<Resolved> others = new ArrayList<>(List.of(expressions.visit(value, lift)));
            List<Expr> constants = new ArrayList<>();
            for (Resolved candidate : expressions.visitAll(list, lift)) {
                if (candidate instanceof Resolved.Constant constant) {
                    constants.add(constant.value());
                } else {
                    others.add(candidate);
                }
            }
            in = expressions.typed(
                    "in " + ledger.identity(constants),
                    call,
                    others,
                    operands -> Comparisons.in(operands.get(0), Expressions.concat(constants, Util.skip(operands))));
        }
        return call.getKind() == SqlKind.NOT_IN ? not(in, call) : in;
    }

    Resolved quantified(SqlCall call, boolean lift) {
        SqlNode value = call.operand(0);
        SqlNode resolved = value instanceof SqlCall row && row.getKind() == SqlKind.ROW
                ? row.getOperator()
                        .createCall(
                                row.getParserPosition(),
                                row.getOperandList().stream()
                                        .map(member -> expressions.resolve(member, lift))
                                        .toList())
                : expressions.resolve(value, lift);
        return new Resolved.Node(call.getOperator()
                .createCall(
                        call.getParserPosition(), resolved, expressions.subquery(candidates(call.operand(1)), lift)));
    }

    /** Words the array in {@code x = ANY (array)} as a query of its elements. Like any join's keys, those prune the scan. */
    private static SqlNode candidates(SqlNode written) {
        return written instanceof SqlNodeList list && list.size() == 1
                ? Nodes.selectAll(SqlStdOperatorTable.UNNEST.createCall(list.getParserPosition(), list.get(0)))
                : written;
    }

    Resolved choice(SqlCase choice, boolean lift) {
        SqlNode value = Optional.ofNullable(switchedValue(choice))
                .filter(switched -> !isRow(switched) || isVolatile(switched))
                .orElse(null);
        List<SqlNode> operands = new ArrayList<>(value == null ? List.of() : List.of(value));
        for (int i = 0; i < choice.getWhenOperands().size(); i++) {
            SqlNode test = choice.getWhenOperands().get(i);
            operands.add(value == null ? test : ((SqlCall) test).operand(1));
            operands.add(choice.getThenOperands().get(i));
        }
        operands.add(choice.getElseOperand());
        return value == null
                ? expressions.typed("case", choice, expressions.visitAll(operands, lift), Calls::choice)
                : expressions.typed("simple case", choice, expressions.visitAll(operands, lift), Rules::simpleCase);
    }

    private boolean isVolatile(SqlNode value) {
        int volatileCalls = ledger.volatileCalls();
        expressions.visit(value, false);
        return ledger.volatileCalls() > volatileCalls;
    }

    /** The grammar spells {@code CASE x WHEN a …} out as {@code CASE WHEN x = a …}. Returns x if there are several copies. */
    private static @Nullable SqlNode switchedValue(SqlCase choice) {
        List<SqlNode> values = choice.getWhenOperands().stream()
                .filter(test -> test.getKind() == SqlKind.EQUALS)
                .map(test -> ((SqlCall) test).<SqlNode>operand(0))
                .toList();
        return values.size() > 1
                        && values.size() == choice.getWhenOperands().size()
                        && values.get(0)
                                .getParserPosition()
                                .equals(values.get(1).getParserPosition())
                ? values.get(0)
                : null;
    }
}
