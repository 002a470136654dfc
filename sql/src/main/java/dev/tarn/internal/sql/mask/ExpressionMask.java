package dev.tarn.internal.sql.mask;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.opaque.Opaque;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.sql.typing.Comparisons;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.UserFunction;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Replaces the literals, operators and functions of an expression by {@link Opaque} calls. */
final class ExpressionMask {
    private final QueryMask queries;
    private final Scope scope;
    private final MaskState ledger;

    ExpressionMask(QueryMask queries, Scope scope) {
        this.queries = queries;
        this.scope = scope;
        this.ledger = queries.ledger();
    }

    /** @param lift whether literals may become parameters: no GROUP BY is matched against them, and no name made of them */
    SqlNode mask(SqlNode node, boolean lift) {
        return toNode(visit(node, lift));
    }

    SqlNode condition(SqlNode node, boolean lift) {
        return condition(visit(node, lift), node);
    }

    private SqlNode condition(Masked value, SqlNode place) {
        SqlParserPos position = place.getParserPosition();
        return new Opaque(Opaque.CONDITION, position, operands -> Coerce.condition(operands.get(0)))
                .createCall(position, toNode(value));
    }

    /** Returns the condition that each pair of columns is equal. */
    SqlNode allEqual(Map<FromColumns.Column, FromColumns.Column> pairs, SqlNode place) {
        List<Masked> equalities = new ArrayList<>();
        pairs.forEach((left, right) -> equalities.add(opaque(
                "=",
                place,
                List.of(new Masked.Node(column(left, place)), new Masked.Node(column(right, place))),
                operands -> Comparisons.compare(Comparison.EQUAL, operands.get(0), operands.get(1)))));
        return condition(opaque(Opaque.AND, place, equalities, Expressions::and), place);
    }

    /** Returns a column by the full name that Calcite knows. */
    SqlNode column(FromColumns.Column column, SqlNode place) {
        List<Masked> sources = column.sources().stream()
                .<Masked>map(name -> new Masked.Node(new SqlIdentifier(name, place.getParserPosition())))
                .toList();
        return toNode(
                sources.size() == 1
                        ? sources.get(0)
                        : opaque("call coalesce", place, sources, Rules.function("coalesce")));
    }

    /** Types an expression, or returns null if it reads a column or holds a subquery. */
    @Nullable
    Expr constant(SqlNode node) {
        return visit(node, false) instanceof Masked.Constant constant ? constant.value() : null;
    }

    private Masked visit(SqlNode node, boolean lift) {
        return ledger.descend(node, () -> dispatch(node, lift));
    }

    private Masked dispatch(SqlNode node, boolean lift) {
        if (node instanceof SqlLiteral || node instanceof SqlDynamicParam) {
            return new Masked.Constant(queries.slots().value(node, lift), node.getParserPosition());
        }
        if (node instanceof SqlIdentifier identifier) {
            return name(identifier);
        }
        if (!(node instanceof SqlCall call)) {
            throw SqlError.invalid(node.getParserPosition(), "One value is expected here, not a list.");
        }
        if (call.isA(SqlKind.QUERY)) {
            return opaque(
                    "subquery", call, List.of(new Masked.Node(subquery(call, lift))), operands -> operands.get(0));
        }
        return call(call, lift);
    }

    private Masked name(SqlIdentifier identifier) {
        if (identifier.isStar()) {
            throw SqlError.invalid(
                    identifier.getParserPosition(), "* may stand only in the select list and in count(*).");
        }
        Scope.Meaning meaning = scope.resolve(identifier);
        if (meaning instanceof Scope.Item item) {
            return alias(item, identifier);
        }
        Scope.Path path = (Scope.Path) meaning;
        Masked masked = new Masked.Node(column(path.column(), identifier));
        if (path.outer()) {
            masked = opaque(Opaque.OUTER, identifier, List.of(masked), operands -> operands.get(0));
        }
        for (String field : path.fields()) {
            masked = field(masked, field, identifier);
        }
        return masked;
    }

    private Masked alias(Scope.Item item, SqlNode use) {
        return drawnOnce(
                () -> scope.before(item.index(), () -> visit(item.expression(), false)), use, "'" + item.name() + "'");
    }

    /** Masks a copy of an expression, and refuses one that would have another value than the original. */
    private Masked drawnOnce(Supplier<Masked> copying, SqlNode place, String what) {
        int randomCalls = ledger.randomCalls();
        Masked copy = copying.get();
        if (ledger.randomCalls() > randomCalls) {
            throw drawnAnew(place, what);
        }
        return copy;
    }

    private static SqlError drawnAnew(SqlNode place, String what) {
        return SqlError.invalid(
                place.getParserPosition(),
                what + " is random, and would be drawn anew here. Compute it in a subquery.");
    }

    private Masked field(Masked row, String name, SqlNode place) {
        return opaque("field " + name, place, List.of(row), operands -> Rules.field(operands.get(0), name));
    }

    private Masked call(SqlCall call, boolean lift) {
        SqlKind kind = call.getKind();
        Comparison comparison = Rules.comparison(kind);
        if (comparison != null) {
            return compare(comparison, call.operand(0), call.operand(1), call, lift);
        }
        if (CallMask.takes(call)) {
            return new CallMask(call, this, scope).mask();
        }
        return switch (kind) {
            case AND, OR ->
                opaque(kind == SqlKind.AND ? Opaque.AND : "or", call, visitAll(flatten(call), lift), Rules.of(call));
            case BETWEEN -> between(call, lift);
            case IN, NOT_IN ->
                call.operand(1) instanceof SqlNodeList list ? inList(call, list, lift) : quantified(call, lift);
            case SOME, ALL -> quantified(call, lift);
            case EXISTS ->
                new Masked.Node(
                        call.getOperator().createCall(call.getParserPosition(), subquery(call.operand(0), lift)));
            case CASE -> choice((SqlCase) call, lift);
            case DOT -> field(visit(call.operand(0), lift), fieldName(call.operand(1)), call);

            default -> {
                Function<List<Expr>, Expr> rule = Rules.of(call);
                boolean readsValue = kind == SqlKind.ITEM
                        || (call.getOperator() instanceof Operators.Infix infix
                                && infix.getName().startsWith("->"))
                        || (call.getOperator() instanceof Operators.Interval interval && interval.unit() == null);
                yield opaque(
                        kind + " " + call.getOperator().getName(),
                        call,
                        visitAll(call.getOperandList(), lift && !readsValue),
                        rule);
            }
        };
    }

    private static String fieldName(SqlNode node) {
        if (node instanceof SqlIdentifier name) {
            return name.getSimple();
        }
        throw SqlError.unsupported(node.getParserPosition(), "Calling a function with a dot");
    }

    /** A function's type may depend on the values of its arguments, so none of them is lifted. */
    Masked scalarFunction(String name, SqlCall call) {
        List<SqlNode> arguments = call.getOperandList();
        if (Functions.names().contains(name) && Functions.library().get(name).has(Definition.Trait.VOLATILE)) {
            ledger.countRandomCall();
        }
        if (name.equals("nullif") && !arguments.isEmpty()) {
            // The typed form holds its first argument twice.
            visit(arguments.get(0), false);
        }
        return opaque(
                "call " + name,
                call,
                visitAll(arguments, false),
                userFunction(name)
                        .<Function<List<Expr>, Expr>>map(own -> operands -> Calls.user(own, operands))
                        .orElseGet(() -> Rules.function(name)));
    }

    Optional<UserFunction> userFunction(String name) {
        return queries.relations().function(name);
    }

    /** Lists the operands of a chain such as {@code a OR b OR c}, which may be far longer than any stack is deep. */
    private static List<SqlNode> flatten(SqlCall chain) {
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

    private Masked compare(Comparison comparison, SqlNode left, SqlNode right, SqlNode place, boolean lift) {
        boolean rows = left.getKind() == SqlKind.ROW && right.getKind() == SqlKind.ROW;
        List<SqlNode> sides = new ArrayList<>(rows ? ((SqlCall) left).getOperandList() : List.of(left));
        int width = sides.size();
        int randomCalls = ledger.randomCalls();
        sides.addAll(rows ? ((SqlCall) right).getOperandList() : List.of(right));
        List<Masked> masked = visitAll(sides, lift);
        if (width > 1 && comparison.mirrored() != comparison && ledger.randomCalls() > randomCalls) {
            throw drawnAnew(place, "A member of these rows");
        }
        return opaque(
                comparison.symbol(),
                place,
                masked,
                operands -> Comparisons.compare(
                        comparison, operands.subList(0, width), operands.subList(width, operands.size())));
    }

    private Masked between(SqlCall call, boolean lift) {
        int randomCalls = ledger.randomCalls();
        Masked above = compare(Comparison.GREATER_OR_EQUAL, call.operand(0), call.operand(1), call, lift);
        if (ledger.randomCalls() > randomCalls) {
            // A volatile bound does no harm, since only the value is copied.
            drawnOnce(() -> visit(call.operand(0), false), call, "The value before BETWEEN");
        }
        Masked below = compare(Comparison.LESS_OR_EQUAL, call.operand(0), call.operand(2), call, lift);
        Masked within = opaque(Opaque.AND, call, List.of(above, below), Expressions::and);
        return ((SqlBetweenOperator) call.getOperator()).isNegated() ? not(within, call) : within;
    }

    private Masked not(Masked condition, SqlNode place) {
        return opaque("not", place, List.of(condition), operands -> Expressions.not(operands.get(0)));
    }

    private Masked inList(SqlCall call, SqlNodeList list, boolean lift) {
        if (list.size() > Limits.IN_VALUES) {
            throw new SqlError(
                    ErrorKind.LIMIT_EXCEEDED,
                    list.getParserPosition(),
                    "IN has more than 100,000 values. Put them in a table, and join it.");
        }
        SqlNode value = call.operand(0);
        Masked in;
        if (value.getKind() == SqlKind.ROW) {
            if (list.size() > 1) {
                drawnOnce(() -> visit(value, lift), call, "The row before IN");
            }
            in = opaque(
                    "or",
                    call,
                    list.stream()
                            .map(row -> compare(Comparison.EQUAL, value, row, row, lift))
                            .toList(),
                    Expressions::or);
        } else {
            // However long the list, its constants stay inside the operator, out of Calcite's way.
            List<Masked> others = new ArrayList<>(List.of(visit(value, lift)));
            List<Expr> constants = new ArrayList<>();
            for (Masked candidate : visitAll(list, lift)) {
                if (candidate instanceof Masked.Constant constant) {
                    constants.add(constant.value());
                } else {
                    others.add(candidate);
                }
            }
            in = opaque(
                    "in " + ledger.identity(constants),
                    call,
                    others,
                    operands -> Comparisons.in(operands.get(0), Expressions.concat(constants, Util.skip(operands))));
        }
        return call.getKind() == SqlKind.NOT_IN ? not(in, call) : in;
    }

    private Masked quantified(SqlCall call, boolean lift) {
        SqlNode value = call.operand(0);
        SqlNode masked = value instanceof SqlCall row && row.getKind() == SqlKind.ROW
                ? row.getOperator()
                        .createCall(
                                row.getParserPosition(),
                                row.getOperandList().stream()
                                        .map(member -> mask(member, lift))
                                        .toList())
                : mask(value, lift);
        return new Masked.Node(
                call.getOperator().createCall(call.getParserPosition(), masked, subquery(call.operand(1), lift)));
    }

    private SqlNode subquery(SqlNode node, boolean lift) {
        if (!node.isA(SqlKind.QUERY)) {
            throw SqlError.invalid(node.getParserPosition(), "A subquery is expected here.");
        }
        return queries.query(node, scope, lift).node();
    }

    private Masked choice(SqlCase choice, boolean lift) {
        List<SqlNode> operands = new ArrayList<>();
        for (int i = 0; i < choice.getWhenOperands().size(); i++) {
            operands.add(choice.getWhenOperands().get(i));
            operands.add(choice.getThenOperands().get(i));
        }
        operands.add(choice.getElseOperand());
        int randomCalls = ledger.randomCalls();
        List<Masked> masked = visitAll(operands, lift);
        SqlNode value = ledger.randomCalls() > randomCalls ? switchedValue(choice) : null;
        if (value == null) {
            return opaque("case", choice, masked, Calls::choice);
        }
        List<Masked> once = new ArrayList<>(List.of(visit(value, lift)));
        for (int i = 0; i < masked.size(); i++) {
            boolean test = i % 2 == 0 && i < masked.size() - 1;
            once.add(test ? visit(((SqlCall) operands.get(i)).operand(1), lift) : masked.get(i));
        }
        return opaque("switch", choice, once, typed -> Calls.switchOn(typed.get(0), Util.skip(typed)));
    }

    /** The grammar spells {@code CASE x WHEN a …} out as {@code CASE WHEN x = a …}. Returns x if there are several copies. */
    private static @Nullable SqlNode switchedValue(SqlCase choice) {
        List<SqlNode> values = choice.getWhenOperands().stream()
                .filter(test -> test.getKind() == SqlKind.EQUALS)
                .map(test -> ((SqlCall) test).<SqlNode>operand(0))
                .toList();
        return values.size() > 1
                        && values.get(0)
                                .getParserPosition()
                                .equals(values.get(1).getParserPosition())
                ? values.get(0)
                : null;
    }

    private List<Masked> visitAll(List<SqlNode> nodes, boolean lift) {
        List<Masked> masked = new ArrayList<>(nodes.size());
        for (SqlNode node : nodes) {
            masked.add(visit(node, lift));
        }
        return masked;
    }

    private Masked opaque(String name, SqlNode place, List<Masked> operands, Function<List<Expr>, Expr> rule) {
        SqlParserPos position = place.getParserPosition();
        if (operands.stream().allMatch(Masked.Constant.class::isInstance)) {
            List<Expr> values = operands.stream()
                    .map(operand -> ((Masked.Constant) operand).value())
                    .toList();
            return new Masked.Constant(SqlError.at(position, () -> rule.apply(values)), position);
        }
        return new Masked.Node(new Opaque(name, position, rule)
                .createCall(position, operands.stream().map(this::toNode).toList()));
    }

    private SqlNode toNode(Masked masked) {
        if (masked instanceof Masked.Constant constant) {
            Expr value = constant.value();
            return new Opaque("constant " + ledger.identity(value), constant.position(), operands -> value)
                    .createCall(constant.position());
        }
        return ((Masked.Node) masked).node();
    }
}
