package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.Rex;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.sql.typing.Comparisons;
import dev.tarn.internal.sql.typing.LambdaCalls;
import dev.tarn.internal.sql.typing.Literals;
import dev.tarn.internal.sql.typing.TextLists;
import dev.tarn.internal.sql.validate.ScalarFunction;
import dev.tarn.internal.sql.validate.VolatileItem;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.UserFunction;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLambda;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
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

    private Resolved visit(SqlNode node, boolean lift) {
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
        return typed("field " + name, place, List.of(row), operands -> Rules.field(operands.get(0), name));
    }

    private Resolved call(SqlCall call, boolean lift) {
        SqlKind kind = call.getKind();
        Comparison comparison = Rex.comparison(kind);
        if (comparison != null) {
            return compare(comparison, call.operand(0), call.operand(1), call, lift);
        }
        if (call.getOperator().equals(Operators.BRACES)) {
            return namedRow(call, call.getOperandList(), lift);
        }
        if (CallResolver.takes(call)) {
            return new CallResolver(call, this, scope).resolve(lift);
        }
        return switch (kind) {
            case AND, OR -> typed(kind.lowerName, call, visitAll(flatten(call), lift), Rules.of(call));
            case BETWEEN ->
                typed(
                        call.getOperator().getName(),
                        call,
                        visitAll(members(call.getOperandList()), lift),
                        Rules.of(call));
            case IN, NOT_IN ->
                call.operand(1) instanceof SqlNodeList list
                                && !(list.size() == 1 && queries.slots().isList(list.get(0)))
                        ? inList(call, list, lift)
                        : quantified(call, lift);
            case SOME, ALL -> quantified(call, lift);
            case EXISTS ->
                new Resolved.Node(
                        call.getOperator().createCall(call.getParserPosition(), subquery(call.operand(0), lift)));
            case CASE -> choice((SqlCase) call, lift);
            case DOT -> field(visit(call.operand(0), lift), call.<SqlIdentifier>operand(1).getSimple(), call);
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



    Resolved scalarFunction(String name, SqlCall call, boolean lift) {
        if (call.operandCount() > 1 && call.operand(1) instanceof SqlLambda lambda && LambdaCalls.isTakenBy(name)) {
            List<SqlNode> others = new ArrayList<>(call.getOperandList());
            others.remove(1);
            return withLambda(name, call, others, lambda, lift);
        }
        if (name.equals("try") && call.operandCount() == 1) {
            // As the body of a lambda, no part of the value can be moved to where its errors would not be caught.
            return withLambda(
                    name,
                    call,
                    List.of(),
                    new SqlLambda(call.getParserPosition(), SqlNodeList.EMPTY, call.operand(0)),
                    lift);
        }
        if (name.equals("struct_pack")) {
            return namedRow(
                    call,
                    call.getOperandList().stream()
                            .flatMap(ExpressionResolver::nameAndValue)
                            .toList(),
                    lift);
        }
        Optional<UserFunction> own = userFunction(name);
        Optional<Definition<KernelFactory>> definition = own.map(UserFunction::definition)
                .or(() -> Optional.of(name).filter(Functions.names()::contains).map(Functions.library()::get));
        if (definition
                .filter(function -> function.has(Definition.Trait.VOLATILE))
                .isPresent()) {
            ledger.countVolatileCall();
        }
        return typed(
                "call " + name,
                call,
                own.isPresent() ? visitAll(call.getOperandList(), lift) : arguments(name, call, lift),
                operands -> own.map(function -> Calls.user(function, operands))
                        .orElseGet(() -> Calls.function(name, queries.slots().builtInWhereRead(name, operands))));
    }

    /** Resolves the arguments of a function of the library. Those that decide the names in its result become one value. */
    private List<Resolved> arguments(String name, SqlCall call, boolean lift) {
        List<SqlNode> written = call.getOperandList();
        if ((name.equals("struct_insert") || name.equals("struct_update")) && written.size() > 1) {
            List<SqlNode> members = Util.skip(written).stream()
                    .flatMap(ExpressionResolver::nameAndValue)
                    .toList();
            return List.of(visit(written.get(0), lift), namedRow(call, members, lift));
        }
        List<Resolved> arguments = new ArrayList<>();
        for (SqlNode argument : written) {
            boolean listed = arguments.size() == TextLists.placeIn(name);
            Resolved value = visit(argument, lift && !listed);
            arguments.add(
                    listed && value instanceof Resolved.Constant constant
                            ? new Resolved.Constant(TextLists.asLiteral(constant.value()), constant.position())
                            : value);
        }
        return arguments;
    }

    /** @param written the arguments other than the lambda */
    private Resolved withLambda(String name, SqlCall call, List<SqlNode> written, SqlLambda lambda, boolean lift) {
        List<Resolved> operands = visitAll(written, lift);
        List<String> parameters = LambdaScope.parametersOf(lambda);
        LambdaBody body = lambdas.inside(lambda, () -> toNode(visit(lambda.getExpression(), lift)));
        body.captured().forEach(value -> operands.add(new Resolved.Node(value)));
        return typed(
                "call " + name + " " + ledger.identity(List.of(written.size(), parameters.size(), body.shape())),
                call,
                operands,
                values -> LambdaCalls.call(
                        name, parameters, values.subList(0, written.size()), Util.skip(values, written.size()), body));
    }

    /** A column that is given no name brings its own. */
    private static Stream<SqlNode> nameAndValue(SqlNode argument) {
        if (argument instanceof SqlCall named && named.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
            return Stream.of(named.operand(1), named.operand(0));
        } else if (argument instanceof SqlIdentifier) {
            return Stream.of(argument, argument);
        }
        throw SqlError.invalid(
                argument.getParserPosition(), "A member of a row needs a name for this value, as in name := value.");
    }

    /** Takes names, in quotes or bare, and values in turn. */
    private Resolved namedRow(SqlCall call, List<SqlNode> members, boolean lift) {
        if (members.isEmpty()) {
            throw SqlError.unsupported(call.getParserPosition(), "A row without members");
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<Resolved> operands = new ArrayList<>();
        for (int i = 0; i < members.size(); i += 2) {
            SqlNode key = members.get(i);
            String name = key instanceof SqlIdentifier bare
                    ? Util.last(bare.names)
                    : ((SqlLiteral) key).getValueAs(String.class);
            if (!names.add(name)) {
                throw SqlError.invalid(key.getParserPosition(), "The row has two members called '" + name + "'.");
            }
            operands.add(new Resolved.Constant(Literals.text(name), key.getParserPosition()));
            operands.add(visit(members.get(i + 1), lift));
        }
        return typed("call named_struct", call, operands, Rules.function("named_struct"));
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

    private Resolved compare(Comparison comparison, SqlNode left, SqlNode right, SqlNode place, boolean lift) {
        boolean rows = isRow(left) && isRow(right);
        int width = rows ? ((SqlCall) left).operandCount() : 1;
        return typed(
                comparison.symbol(),
                place,
                visitAll(rows ? flattened(List.of(left, right)) : List.of(left, right), lift),
                operands -> Comparisons.compare(comparison, operands.subList(0, width), Util.skip(operands, width)));
    }

    /** Returns the members of values that are all written as rows of one width, and any other values as they are. */
    private static List<SqlNode> members(List<SqlNode> values) {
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
        return typed("not", place, List.of(condition), operands -> new Expr.Not(operands.get(0)));
    }

    private Resolved inList(SqlCall call, SqlNodeList list, boolean lift) {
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
            in = typed("row in " + width, call, visitAll(members, lift), operands -> Rules.rowIn(operands, width));
        } else {
            // However long the list, its constants stay inside the operator, out of Calcite's way.
            List<Resolved> others = new ArrayList<>(List.of(visit(value, lift)));
            List<Expr> constants = new ArrayList<>();
            for (Resolved candidate : visitAll(list, lift)) {
                if (candidate instanceof Resolved.Constant constant) {
                    constants.add(constant.value());
                } else {
                    others.add(candidate);
                }
            }
            in = typed(
                    "in " + ledger.identity(constants),
                    call,
                    others,
                    operands -> Comparisons.in(operands.get(0), Expressions.concat(constants, Util.skip(operands))));
        }
        return call.getKind() == SqlKind.NOT_IN ? not(in, call) : in;
    }

    private Resolved quantified(SqlCall call, boolean lift) {
        SqlNode value = call.operand(0);
        SqlNode resolved = value instanceof SqlCall row && row.getKind() == SqlKind.ROW
                ? row.getOperator()
                        .createCall(
                                row.getParserPosition(),
                                row.getOperandList().stream()
                                        .map(member -> resolve(member, lift))
                                        .toList())
                : resolve(value, lift);
        return new Resolved.Node(call.getOperator()
                .createCall(call.getParserPosition(), resolved, subquery(candidates(call.operand(1)), lift)));
    }

    /** Words the array in {@code x = ANY (array)} as a query of its elements. Like any join's keys, those prune the scan. */
    private static SqlNode candidates(SqlNode written) {
        return written instanceof SqlNodeList list && list.size() == 1
                ? Nodes.selectAll(SqlStdOperatorTable.UNNEST.createCall(list.getParserPosition(), list.get(0)))
                : written;
    }

    /** Resolves {@code ARRAY(query)}. */
    Resolved array(SqlNode query, boolean lift) {
        checkSubquery(query);
        return valueOf(queries.array(query, scope, lift).node(), query);
    }

    private Resolved valueOf(SqlNode subquery, SqlNode place) {
        return typed("subquery", place, List.of(new Resolved.Node(subquery)), operands -> operands.get(0));
    }

    private SqlNode subquery(SqlNode node, boolean lift) {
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

    private Resolved choice(SqlCase choice, boolean lift) {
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
                ? typed("case", choice, visitAll(operands, lift), Calls::choice)
                : typed("simple case", choice, visitAll(operands, lift), Rules::simpleCase);
    }

    private boolean isVolatile(SqlNode value) {
        int volatileCalls = ledger.volatileCalls();
        visit(value, false);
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

    private List<Resolved> visitAll(List<SqlNode> nodes, boolean lift) {
        List<Resolved> resolved = new ArrayList<>(nodes.size());
        for (SqlNode node : nodes) {
            resolved.add(visit(node, lift));
        }
        return resolved;
    }

    private Resolved typed(String name, SqlNode place, List<Resolved> operands, Function<List<Expr>, Expr> rule) {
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

    private SqlNode toNode(Resolved resolved) {
        if (resolved instanceof Resolved.Constant constant) {
            Expr value = constant.value();
            return new ScalarFunction("constant " + ledger.identity(value), operands -> value)
                    .createCall(constant.position());
        }
        return ((Resolved.Node) resolved).node();
    }
}
