package dev.tarn.internal.sql.rel;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Our expressions as Calcite's, and back. Columns, logic and comparisons take its own forms, which its rules look into. */
public final class Rex {
    /** Thread-safe. */
    public static final RexBuilder BUILDER = new RexBuilder(Types.FACTORY);

    private static final Map<Comparison, SqlOperator> COMPARISONS = new EnumMap<>(Map.of(
            Comparison.EQUAL, SqlStdOperatorTable.EQUALS,
            Comparison.NOT_EQUAL, SqlStdOperatorTable.NOT_EQUALS,
            Comparison.LESS, SqlStdOperatorTable.LESS_THAN,
            Comparison.LESS_OR_EQUAL, SqlStdOperatorTable.LESS_THAN_OR_EQUAL,
            Comparison.GREATER, SqlStdOperatorTable.GREATER_THAN,
            Comparison.GREATER_OR_EQUAL, SqlStdOperatorTable.GREATER_THAN_OR_EQUAL,
            Comparison.DISTINCT, SqlStdOperatorTable.IS_DISTINCT_FROM,
            Comparison.NOT_DISTINCT, SqlStdOperatorTable.IS_NOT_DISTINCT_FROM));

    private Rex() {}

    /** Returns null for an operator that is no comparison. */
    public static @Nullable Comparison comparison(SqlKind kind) {
        for (Map.Entry<Comparison, SqlOperator> entry : COMPARISONS.entrySet()) {
            if (entry.getValue().getKind() == kind) {
                return entry.getKey();
            }
        }
        return null;
    }

    public static RexNode of(Expr expr) {
        return of(expr, column -> new RexInputRef(column.index(), Types.toCalcite(column.type())));
    }

    /** Converts an expression, with other nodes in the place of its columns. */
    public static RexNode of(Expr expr, Function<Expr.ColumnRef, RexNode> columns) {
        return requireNonNullElseGet(unlessConstant(expr, columns), () -> constant(expr));
    }

    /** Returns the AND of conditions, which is Calcite's own TRUE if there are none. */
    static RexNode condition(Collection<Expr> conditions) {
        List<RexNode> conjuncts = Exprs.conjuncts(Expressions.and(conditions)).stream()
                .map(Rex::of)
                .toList();
        return conjuncts.size() > 1
                ? call(SqlStdOperatorTable.AND, Type.Scalar.BOOLEAN, conjuncts)
                : conjuncts.isEmpty() ? BUILDER.makeLiteral(true) : conjuncts.get(0);
    }

    public static RexNode call(SqlOperator operator, Type type, List<RexNode> operands) {
        return BUILDER.makeCall(SqlParserPos.ZERO, Types.toCalcite(type), operator, operands);
    }

    private static RexNode constant(Expr value) {
        return call(new ExprOperator(value), value.type(), List.of());
    }

    private static @Nullable RexNode unlessConstant(Expr expr, Function<Expr.ColumnRef, RexNode> columns) {
        if (expr instanceof Expr.ColumnRef column) {
            return columns.apply(column);
        }
        SqlOperator standard = standardOperator(expr);
        List<Expr> operands = (SqlStdOperatorTable.IS_NOT_NULL.equals(standard)
                        ? expr.operands().get(0)
                        : expr)
                .operands();
        List<RexNode> varying = new ArrayList<>();
        List<Expr> template = new ArrayList<>(operands.size());
        for (Expr operand : operands) {
            RexNode converted = unlessConstant(operand, columns);
            template.add(converted == null ? operand : new Expr.ColumnRef(varying.size(), operand.type()));
            if (converted != null) {
                varying.add(converted);
            }
        }
        if (varying.isEmpty() && !Evaluators.isVolatile(expr)) {
            return null;
        } else if (standard == null) {
            return call(new ExprOperator(expr.withOperands(template)), expr.type(), varying);
        }
        List<RexNode> all = template.stream()
                .map(operand ->
                        operand instanceof Expr.ColumnRef place ? varying.get(place.index()) : constant(operand))
                .toList();
        boolean connective = expr instanceof Expr.And || expr instanceof Expr.Or;
        return connective && all.size() == 1
                ? all.get(0)
                : call(standard, expr.type(), connective ? List.copyOf(RexUtil.flatten(all, standard)) : all);
    }

    private static @Nullable SqlOperator standardOperator(Expr expr) {
        if (expr instanceof Expr.Compare compare) {
            return COMPARISONS.get(compare.comparison());
        } else if (expr instanceof Expr.Not not) {
            return not.value() instanceof Expr.IsNull ? SqlStdOperatorTable.IS_NOT_NULL : SqlStdOperatorTable.NOT;
        } else if (expr instanceof Expr.IsNull) {
            return SqlStdOperatorTable.IS_NULL;
        }
        return expr instanceof Expr.And
                ? SqlStdOperatorTable.AND
                : expr instanceof Expr.Or ? SqlStdOperatorTable.OR : null;
    }

    public static Expr toExpr(RexNode node) {
        return toExpr(node, other -> {
            if (other instanceof RexInputRef column) {
                return new Expr.ColumnRef(column.getIndex(), Types.of(column.getType()));
            }
            throw new IllegalStateException("no way to evaluate " + other);
        });
    }

    public static List<Expr> toExprs(List<RexNode> nodes) {
        return nodes.stream().map(Rex::toExpr).toList();
    }

    /** Converts a node, asking {@code others} for each column and for each call that {@link #of} did not make. */
    public static Expr toExpr(RexNode node, Function<RexNode, Expr> others) {
        if (node instanceof RexLiteral literal) {
            // Calcite makes only truth values, and a 0 for count(*) to ignore.
            return literal.isNull()
                    ? Expressions.nullOf(Type.Scalar.BOOLEAN)
                    : Boolean.FALSE.equals(literal.getValue()) ? Expr.Literal.FALSE : Expr.Literal.TRUE;
        } else if (!isKnown(node)) {
            return others.apply(node);
        }
        RexCall call = (RexCall) node;
        List<Expr> operands = new ArrayList<>(call.getOperands().size());
        for (RexNode operand : call.getOperands()) {
            operands.add(toExpr(operand, others));
        }
        if (call.getOperator() instanceof ExprOperator operator) {
            Expr template = operator.template();
            return operands.isEmpty()
                    ? template
                    : template.withOperands(template.operands().stream()
                            .map(operand ->
                                    operand instanceof Expr.ColumnRef place ? operands.get(place.index()) : operand)
                            .toList());
        }
        return switch (call.getKind()) {
            case AND -> Expressions.and(operands);
            case OR -> Expressions.or(operands);
            case NOT -> Expressions.not(operands.get(0));
            case IS_NULL -> new Expr.IsNull(operands.get(0));
            case IS_NOT_NULL -> new Expr.Not(new Expr.IsNull(operands.get(0)));
            default -> new Expr.Compare(requireNonNull(comparison(call.getKind())), operands.get(0), operands.get(1));
        };
    }

    /** Returns whether a node, leaving its operands aside, is a call that {@link #of} could have made. */
    public static boolean isKnown(RexNode node) {
        return node instanceof RexCall call
                && switch (call.getKind()) {
                    case AND, OR, NOT, IS_NULL, IS_NOT_NULL -> true;
                    default -> call.getOperator() instanceof ExprOperator || comparison(call.getKind()) != null;
                };
    }
}
