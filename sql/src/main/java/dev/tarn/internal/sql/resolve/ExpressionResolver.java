package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.rel.Rex;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.sql.typing.Comparisons;
import dev.tarn.internal.sql.validate.ScalarFunction;
import dev.tarn.internal.sql.validate.VolatileItem;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Spells out the names in an expression, and replaces its literals, operators and functions by calls that our library types. */
final class ExpressionResolver {
    private final QueryResolver queries;
    private final Scope scope;
    private final Ledger ledger;
    /** Whether the expression is of an enclosing query, and is copied into a subquery that reads its alias. */
    private final boolean enclosing;

    private final LambdaScope lambdas = new LambdaScope();

    ExpressionResolver(QueryResolver queries, Scope scope) {
        this(queries, scope, false);
    }

    private ExpressionResolver(QueryResolver queries, Scope scope, boolean enclosing) {
        this.enclosing = enclosing;
        this.queries = queries;
        this.scope = scope;
        this.ledger = queries.ledger();
    }

    FunctionCalls functions() {
        return new FunctionCalls(this, queries, lambdas);
    }

    private Predicates predicates() {
        return new Predicates(this, ledger);
    }

    /** @param lift whether literals may become parameters: no GROUP BY is matched against them, and no name made of them */
    SqlNode resolve(SqlNode node, boolean lift) {
        return noteKey(toNode(visit(node, lift)));
    }

    SqlNode condition(SqlNode node, boolean lift) {
        return condition(visit(node, lift), node);
    }

    private SqlNode condition(Resolved value, SqlNode place) {
        SqlParserPos position = place.getParserPosition();
        return new ScalarFunction("condition", operands -> Coerce.condition(operands.get(0)))
                .createCall(position, toNode(value));
    }

    /** Returns the condition that each pair of columns is equal, but for the last, which compares as given. */
    SqlNode using(Map<FromColumns.Column, FromColumns.Column> pairs, Comparison last, SqlNode place) {
        List<Resolved> tests = new ArrayList<>();
        pairs.forEach((left, right) -> {
            Comparison comparison = tests.size() == pairs.size() - 1 ? last : Comparison.EQUAL;
            tests.add(typed(
                    comparison.symbol(),
                    place,
                    List.of(new Resolved.Node(column(left, place)), new Resolved.Node(column(right, place))),
                    operands -> Comparisons.compare(comparison, operands.get(0), operands.get(1))));
        });
        return condition(typed("and", place, tests, Rules::and), place);
    }

    /** Returns a column by the full name that Calcite knows. */
    SqlNode column(FromColumns.Column column, SqlNode place) {
        List<Resolved> sources = column.sources().stream()
                .<Resolved>map(name -> new Resolved.Node(new SqlIdentifier(name, place.getParserPosition())))
                .toList();
        Resolved value = sources.size() == 1
                ? sources.get(0)
                : typed("call coalesce", place, sources, Rules.function("coalesce"));
        return toNode(
                enclosing || scope.isOuter(column)
                        ? typed(ScalarFunction.OUTER, place, List.of(value), operands -> operands.get(0))
                        : value);
    }

    /** Resolves an entry of the select list. */
    SqlNode item(SqlNode written, int index) {
        return noteKey(toNode(entry(written, index)));
    }

    /** Resolves GROUP BY. A lambda in one key may hold a later key, which it must capture here as it will in the select list. */
    SqlNodeList groupKeys(Supplier<SqlNodeList> resolveAll) {
        SqlNodeList keys = resolveAll.get();
        return lambdas.hasMetAny() ? resolveAll.get() : keys;
    }

    private SqlNode noteKey(SqlNode resolved) {
        if (scope.clause() == Clause.GROUP_BY) {
            lambdas.addGroupKey(resolved);
        }
        return resolved;
    }

    private Resolved entry(SqlNode written, int index) {
        int volatileCalls = ledger.volatileCalls();
        Resolved value = scope.before(index, () -> lambdas.outside(() -> visit(written, false)));
        if (ledger.volatileCalls() == volatileCalls) {
            return value;
        } else if (enclosing) {
            throw SqlError.unsupported(written.getParserPosition(), "A volatile value whose alias a subquery reads");
        }
        return new Resolved.Node(
                new VolatileItem(ledger.identity(written)).createCall(written.getParserPosition(), toNode(value)));
    }

    /** Types an expression, or returns null if it reads a column or holds a subquery. */
    @Nullable
    Expr constant(SqlNode node) {
        return visit(node, false) instanceof Resolved.Constant constant ? constant.value() : null;
    }

    Resolved visit(SqlNode node, boolean lift) {
        return ledger.descend(node, () -> dispatch(node, lift));
    }

    private Resolved dispatch(SqlNode node, boolean lift) {
        if (node instanceof SqlLiteral || node instanceof SqlDynamicParam) {
            return new Resolved.Constant(
                    queries.slots().value(node, lift || queries.slots().lacksValue(node)), node.getParserPosition());
        }
        if (node instanceof SqlIdentifier identifier) {
            return name(identifier);
        }
        if (!(node instanceof SqlCall call)) {
            throw SqlError.invalid(node.getParserPosition(), "One value is expected here, not a list.");
        }
        if (call.isA(SqlKind.QUERY)) {
            return valueOf(subquery(call, lift), call);
        }
        return call(DottedCalls.plain(call), lift);
    }

    private Resolved name(SqlIdentifier identifier) {
        if (identifier.isStar()) {
            throw SqlError.invalid(
                    identifier.getParserPosition(), "* may stand only in the select list and in count(*).");
        }
        SqlNode parameter = lambdas.parameter(identifier);
        if (parameter != null) {
            return fields(parameter, Util.skip(identifier.names), identifier);
        }
        Scope.Meaning meaning = scope.resolve(identifier);
        if (meaning instanceof Scope.Item item) {
            Scope owner = item.scope();
            return owner == scope
                    ? entry(item.expression(), item.index())
                    : owner.in(
                            Clause.OUTER_ALIAS,
                            () -> new ExpressionResolver(queries, owner, true).entry(item.expression(), item.index()));
        }
        Scope.Path path = (Scope.Path) meaning;
        return fields(column(path.column(), identifier), path.fields(), identifier);
    }

    private Resolved fields(SqlNode row, List<String> names, SqlNode place) {
        Resolved resolved = new Resolved.Node(row);
        for (String field : names) {
            resolved = field(resolved, field, place);
        }
        return resolved;
    }

    private Resolved field(Resolved row, String name, SqlNode place) {
        if (name.equals(Operators.MEMBERS)) {
            throw SqlError.invalid(place.getParserPosition(), ".* may stand only as a whole entry of the select list.");
        }
        return typed("field " + name, place, List.of(row), operands -> Rules.field(operands.get(0), name));
    }

    private Resolved call(SqlCall call, boolean lift) {
        SqlKind kind = call.getKind();
        Comparison comparison = Rex.comparison(kind);
        if (comparison != null) {
            return predicates().compare(comparison, call.operand(0), call.operand(1), call, lift);
        }
        if (call.getOperator().equals(Operators.BRACES)) {
            return functions().namedRow(call, call.getOperandList(), lift);
        }
        if (CallResolver.takes(call)) {
            return new CallResolver(call, this, scope).resolve(lift);
        }
        return switch (kind) {
            case AND, OR -> typed(kind.lowerName, call, visitAll(Predicates.flatten(call), lift), Rules.of(call));
            case BETWEEN ->
                typed(
                        call.getOperator().getName(),
                        call,
                        visitAll(Predicates.members(call.getOperandList()), lift),
                        Rules.of(call));
            case IN, NOT_IN ->
                call.operand(1) instanceof SqlNodeList list
                                && !(list.size() == 1 && queries.slots().isList(list.get(0)))
                        ? predicates().inList(call, list, lift)
                        : predicates().quantified(call, lift);
            case SOME, ALL -> predicates().quantified(call, lift);
            case EXISTS ->
                new Resolved.Node(
                        call.getOperator().createCall(call.getParserPosition(), subquery(call.operand(0), lift)));
            case CASE -> predicates().choice((SqlCase) call, lift);
            case DOT ->
                field(
                        visit(call.operand(0), lift),
                        call.<SqlIdentifier>operand(1).getSimple(),
                        call);
            case LAMBDA ->
                throw SqlError.invalid(
                        call.getParserPosition(),
                        "A lambda may stand only as the second argument of a function such as list_transform.");

            default -> {
                Function<List<Expr>, Expr> rule = Rules.of(call);
                boolean readsValue = kind == SqlKind.ITEM
                        || (call.getOperator() instanceof Operators.Cast cast && cast.isToInterval())
                        || (call.getOperator() instanceof Operators.Infix infix
                                && infix.getName().startsWith("->"))
                        || (call.getOperator() instanceof Operators.Interval interval && interval.unit() == null);
                yield typed(
                        kind + " " + call.getOperator().getName(),
                        call,
                        visitAll(call.getOperandList(), lift && !readsValue),
                        rule);
            }
        };
    }

    /** Resolves {@code ARRAY(query)}. */
    Resolved array(SqlNode query, boolean lift) {
        checkSubquery(query);
        return valueOf(queries.array(query, scope, lift).node(), query);
    }

    private Resolved valueOf(SqlNode subquery, SqlNode place) {
        return typed("subquery", place, List.of(new Resolved.Node(subquery)), operands -> operands.get(0));
    }

    SqlNode subquery(SqlNode node, boolean lift) {
        checkSubquery(node);
        return queries.query(node, scope, lift).node();
    }

    private void checkSubquery(SqlNode node) {
        if (!node.isA(SqlKind.QUERY)) {
            throw SqlError.invalid(node.getParserPosition(), "A subquery is expected here.");
        }
        if (lambdas.hasParameters()) {
            throw SqlError.unsupported(node.getParserPosition(), "A subquery inside a lambda");
        }
    }

    List<Resolved> visitAll(List<SqlNode> nodes, boolean lift) {
        List<Resolved> resolved = new ArrayList<>(nodes.size());
        for (SqlNode node : nodes) {
            resolved.add(visit(node, lift));
        }
        return resolved;
    }

    Resolved typed(String name, SqlNode place, List<Resolved> operands, Function<List<Expr>, Expr> rule) {
        SqlParserPos position = place.getParserPosition();
        ScalarFunction function = new ScalarFunction(name, rule);
        if (operands.stream().allMatch(Resolved.Constant.class::isInstance)) {
            List<Expr> values = operands.stream()
                    .map(operand -> ((Resolved.Constant) operand).value())
                    .toList();
            return new Resolved.Constant(SqlError.at(position, () -> function.apply(values)), position);
        }
        return new Resolved.Node(function.createCall(
                position, operands.stream().map(this::toNode).toList()));
    }

    SqlNode toNode(Resolved resolved) {
        if (resolved instanceof Resolved.Constant constant) {
            Expr value = constant.value();
            return new ScalarFunction("constant " + ledger.identity(value), operands -> value)
                    .createCall(constant.position());
        }
        return ((Resolved.Node) resolved).node();
    }
}
