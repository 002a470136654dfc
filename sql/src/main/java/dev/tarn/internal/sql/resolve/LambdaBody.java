package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.LambdaCalls;
import dev.tarn.internal.sql.validate.ScalarFunction;
import dev.tarn.internal.vector.expression.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;

/**
 * The resolved body of a lambda, parted into the calls that run for each element and the values that it captures from the row.
 *
 * <p>Calcite sees only the latter, as operands of the function that takes the lambda. They are columns, aggregates, windows and
 * the keys of GROUP BY. All else stays inside, so that it runs only where an element, and a branch of a CASE, needs it.
 */
final class LambdaBody implements LambdaCalls.Body {
    private final int first;
    private final List<SqlNode> groupKeys;
    private final List<SqlNode> captured = new ArrayList<>();
    private final List<Object> shape = new ArrayList<>();
    private final LambdaCalls.Body root;

    /** Stands for a parameter until its lambda is parted. */
    private static final class Parameter extends SqlSpecialOperator {
        private final int index;

        Parameter(int index) {
            super("lambda parameter " + index, SqlKind.OTHER);
            this.index = index;
        }
    }

    /** @param first the number of its first parameter. Lower ones are of the lambdas around it. */
    LambdaBody(SqlNode resolved, int first, List<SqlNode> groupKeys) {
        this.first = first;
        this.groupKeys = groupKeys;
        this.root = part(resolved);
    }

    /** Returns the node for a parameter, by its number among those of all the lambdas around a place. */
    static SqlNode parameter(int index, SqlParserPos position) {
        return new Parameter(index).createCall(position);
    }

    List<SqlNode> captured() {
        return captured;
    }

    /** Returns something that is equal for bodies which compute the same from what they capture. */
    List<Object> shape() {
        return shape;
    }

    @Override
    public Expr apply(List<Expr> parameters, List<Expr> values) {
        return root.apply(parameters, values);
    }

    private LambdaCalls.Body part(SqlNode node) {
        if (node instanceof SqlCall call && call.getOperator() instanceof Parameter own && own.index >= first) {
            shape.add("parameter " + (own.index - first));
            return (parameters, values) -> parameters.get(own.index - first);
        }
        if (node instanceof SqlCall call
                && call.getOperator() instanceof ScalarFunction function
                && !function.getName().equals(ScalarFunction.OUTER)
                && (call.operandCount() == 0 || indexOf(call, groupKeys) < 0)) {
            shape.add(List.of(function.getName(), call.operandCount()));
            List<LambdaCalls.Body> operands = new ArrayList<>();
            call.getOperandList().forEach(operand -> operands.add(part(operand)));
            return (parameters, values) -> {
                List<Expr> typed = new ArrayList<>();
                operands.forEach(operand -> typed.add(operand.apply(parameters, values)));
                return SqlError.at(call.getParserPosition(), () -> function.apply(typed));
            };
        }
        return capture(node);
    }

    private LambdaCalls.Body capture(SqlNode node) {
        if (SqlUtil.containsCall(node, call -> call.getOperator() instanceof Parameter own && own.index >= first)) {
            throw SqlError.invalid(
                    node.getParserPosition(),
                    "An aggregate, a window function or unnest cannot read the parameter of a lambda.");
        }
        int known = indexOf(node, captured);
        int place = known < 0 ? captured.size() : known;
        if (known < 0) {
            captured.add(node);
        }
        shape.add(place);
        return (parameters, values) -> values.get(place);
    }

    private static int indexOf(SqlNode node, List<SqlNode> among) {
        return IntStream.range(0, among.size())
                .filter(i -> among.get(i).equalsDeep(node, Litmus.IGNORE))
                .findFirst()
                .orElse(-1);
    }
}
