package dev.tarn.internal.sql.syntax;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLambda;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Words slices and list comprehensions as the calls that they stand for. */
public final class ListSyntax {
    private static final int SUBSCRIPT = SqlStdOperatorTable.ITEM.getLeftPrec();

    /** Stands between a value and its {@link #bounds}, and gives a call of {@code array_slice}. */
    public static final SqlOperator SLICE =
            new SqlBinaryOperator("[:]", SqlKind.OTHER, SUBSCRIPT, true, null, null, null) {
                @Override
                public SqlCall createCall(
                        @Nullable SqlLiteral qualifier, SqlParserPos position, @Nullable SqlNode... operands) {
                    List<SqlNode> arguments = new ArrayList<>(List.of(requireNonNull(operands[0])));
                    arguments.addAll((SqlNodeList) requireNonNull(operands[1]));
                    return (SqlCall) Operators.call(
                            "array_slice", position.plusAll(arguments), arguments.toArray(new SqlNode[0]));
                }
            };

    private ListSyntax() {}

    /** Fills in the bounds that were left out. A negative step runs from the end to the start. */
    public static SqlNodeList bounds(
            @Nullable SqlNode first, @Nullable SqlNode last, @Nullable SqlNode step, SqlParserPos position) {
        SqlNodeList bounds = new SqlNodeList(position);
        bounds.add(first == null ? edge(1, step) : first);
        bounds.add(last == null ? edge(-1, step) : last);
        if (step != null) {
            bounds.add(step);
        }
        return bounds;
    }

    private static SqlNode edge(int forwards, @Nullable SqlNode step) {
        if (step == null) {
            return Nodes.number(forwards);
        }
        SqlParserPos position = step.getParserPosition();
        return new SqlCase(
                position,
                null,
                SqlNodeList.of(SqlStdOperatorTable.LESS_THAN.createCall(position, step, Nodes.number(0))),
                SqlNodeList.of(Nodes.number(-forwards)),
                Nodes.number(forwards));
    }

    /** {@code [element FOR names IN list IF condition]}. */
    public static SqlNode comprehension(
            SqlNode element, List<SqlNode> names, SqlNode list, @Nullable SqlNode condition, SqlParserPos position) {
        if (condition != null && names.size() > 1) {
            throw SqlError.unsupported(position, "A list comprehension with both an index and IF");
        }
        SqlNodeList parameters = new SqlNodeList(names, position);
        SqlNode kept = condition == null
                ? list
                : Operators.call("list_filter", position, list, new SqlLambda(position, parameters, condition));
        return Operators.call("list_transform", position, kept, new SqlLambda(position, parameters, element));
    }
}
