package dev.tarn.internal.sql.resolve;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.sql.typing.Windows;
import dev.tarn.internal.sql.validate.AggregateFunction;
import dev.tarn.internal.sql.validate.Direction;
import dev.tarn.internal.sql.validate.UnnestFunction;
import dev.tarn.internal.sql.validate.WindowFunction;
import dev.tarn.internal.sql.validate.WindowFunction.Bound;
import dev.tarn.internal.sql.validate.WindowFunction.Unit;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.plan.WindowCall.Exclusion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Resolves one call of a function, with the clauses that may follow it: WITHIN GROUP, FILTER, IGNORE NULLS and OVER. */
final class CallResolver {
    /** The functions whose first argument is a unit that needs no quotes. */
    private static final Set<String> BARE_UNITS = Set.of("timestampadd", "timestampdiff");

    private static final Set<SqlKind> CLAUSES =
            EnumSet.of(SqlKind.OVER, SqlKind.FILTER, SqlKind.WITHIN_GROUP, SqlKind.IGNORE_NULLS, SqlKind.RESPECT_NULLS);

    /** The aggregates whose WITHIN GROUP gives their first argument, each with its plain name. */
    private static final Map<String, String> ORDERED_SETS = Map.of(
            "percentile_cont",
            "quantile_cont",
            "percentile_disc",
            "quantile_disc",
            "quantile_cont",
            "quantile_cont",
            "quantile_disc",
            "quantile_disc",
            "mode",
            "mode");

    private final ExpressionResolver expressions;
    private final Scope scope;
    private final Map<SqlKind, SqlCall> clauses = new EnumMap<>(SqlKind.class);
    private final SqlCall call;
    private final SqlParserPos position;
    private final String name;

    CallResolver(SqlCall written, ExpressionResolver expressions, Scope scope) {
        SqlCall bare = written;
        while (bare.isA(CLAUSES)) {
            clauses.put(bare.getKind(), bare);
            bare = bare.operand(0);
        }
        bare = DottedCalls.plain(bare);
        this.expressions = expressions;
        this.scope = scope;
        this.call = bare;
        this.position = bare.getParserPosition();
        this.name = String.join(".", ((SqlFunction) bare.getOperator()).getNameAsId().names)
                .toLowerCase(Locale.ROOT);
    }

    static boolean takes(SqlCall call) {
        return call.isA(CLAUSES)
                || call.getOperator() instanceof SqlUnresolvedFunction
                || (call.getOperator() instanceof SqlFunction && call.getKind() == SqlKind.OTHER_FUNCTION);
    }

    /** Returns whether a parsed call is of {@code unnest}, or is short for one. */
    static boolean givesRows(SqlCall call) {
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        return UnnestFunction.NAMES.contains(name)
                || name.equals("regexp_split_to_table")
                || name.equals("generate_subscripts");
    }

    Resolved resolve(boolean lift) {

        if (clauses.containsKey(SqlKind.OVER)) {
            return new Resolved.Node(window());
        }
        SqlNode unnested =
                clauses.isEmpty() && expressions.functions().userFunction(name).isEmpty() ? arrayToUnnest() : null;
        if (unnested != null) {
            return new CallResolver((SqlCall) Operators.call("unnest", position, unnested), expressions, scope)
                    .resolve(lift);
        }
        if (Windows.NAMES.contains(name) && !Aggregates.names().contains(name)) {
            throw SqlError.invalid(position, "'" + name + "' is a window function, so it needs OVER (…).");
        }
        if (clauses.containsKey(SqlKind.IGNORE_NULLS)) {
            throw SqlError.unsupported(position, "IGNORE NULLS without OVER");
        }
        if (isGrouping()
                || Aggregates.names().contains(name)
                || (ORDERED_SETS.containsKey(name) && clauses.containsKey(SqlKind.WITHIN_GROUP))) {
            return new Resolved.Node(aggregate());
        }
        if (name.equals("array") && call.operandCount() == 1 && call.operand(0).isA(SqlKind.QUERY)) {
            return expressions.array(call.operand(0), lift);
        }
        boolean unnest = UnnestFunction.NAMES.contains(name);
        if (!unnest && expressions.functions().userFunction(name).isEmpty()) {
            SqlError.at(position, () -> Calls.checkExists(name));
        }
        if (call.getFunctionQuantifier() != null || !clauses.isEmpty()) {
            throw SqlError.invalid(
                    position, "'" + name + "' is not an aggregate, so it takes no DISTINCT, ORDER BY or FILTER.");
        }
        if (BARE_UNITS.contains(name)
                && call.operandCount() > 0
                && call.operand(0) instanceof SqlIdentifier unit
                && unit.isSimple()
                && Operators.Interval.isUnit(unit.getSimple())) {
            call.setOperand(0, Operators.text(unit.getSimple()));
        }
        return unnest ? new Resolved.Node(unnest()) : expressions.functions().scalarFunction(name, call, lift);
    }

    /** Returns the array whose elements a function gives as rows, if it is short for {@code unnest} of one. */
    private @Nullable SqlNode arrayToUnnest() {
        return switch (name) {
            case "regexp_split_to_table" -> withSameArguments("regexp_split_to_array");
            case "generate_subscripts" ->
                Operators.call("generate_series", position, Nodes.number(1), withSameArguments("cardinality"));
            default -> null;
        };
    }

    private SqlNode withSameArguments(String function) {
        return Operators.call(function, position, call.getOperandList().toArray(SqlNode[]::new));
    }

    private boolean isGrouping() {
        return name.equals(AggregateFunction.GROUPING) || name.equals("grouping_id");
    }

    private List<SqlNode> arguments() {
        List<SqlNode> arguments = call.getOperandList();
        boolean star = name.equals("count")
                && arguments.size() == 1
                && arguments.get(0) instanceof SqlIdentifier first
                && first.isStar()
                && first.names.size() == 1;
        return star ? List.of() : arguments;
    }

    private List<SqlNode> resolveAll(Clause clause, List<SqlNode> nodes) {
        return scope.in(
                clause,
                () -> nodes.stream()
                        .map(node -> expressions.resolve(node, false))
                        .toList());
    }

    private void checkPlace(boolean allowed, String what) {
        if (!allowed) {
            throw SqlError.invalid(position, what + " cannot stand in " + scope.clause() + ".");
        }
    }

    private SqlNode unnest() {
        checkPlace(scope.clause() == Clause.SELECT || scope.clause() == Clause.GROUP_BY, "unnest");
        if (call.operandCount() > 1
                && call.operand(1) instanceof SqlCall named
                && named.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
            throw SqlError.unsupported(position, "In this place or form, unnest with " + named.operand(1));
        }
        if (call.operandCount() != 1) {
            throw SqlError.invalid(position, "In a select list, unnest takes one array or map.");
        }
        return new UnnestFunction().createCall(position, resolveAll(Clause.UNNEST, call.getOperandList()));
    }

    /** A function, and its arguments followed by the keys of their order. */
    private record Ordered(String function, List<SqlNode> operands, List<Direction> order) {}

    private Ordered ordered() {
        SqlCall within = clauses.get(SqlKind.WITHIN_GROUP);
        List<SqlNode> keys =
                within == null ? List.of() : within.<SqlNodeList>operand(1).getList();
        List<Direction> order = keys.stream().map(Direction::of).toList();
        List<SqlNode> values = keys.stream().map(Direction::value).toList();
        List<SqlNode> operands = new ArrayList<>(arguments());
        boolean mode = name.equals("mode");
        if (within == null || !ORDERED_SETS.containsKey(name)) {
            operands.addAll(values);
            return new Ordered(name, operands, order);
        }
        if (operands.size() == (mode ? 0 : 1)) {
            if (keys.size() > 1) {
                throw SqlError.invalid(position, name + " takes one key in WITHIN GROUP.");
            }
            operands.add(0, values.get(0));
        }
        if (mode) {
            // The order decides among values that are equally frequent.
            operands.addAll(values);
            return new Ordered(name, operands, order);
        }
        return new Ordered(ORDERED_SETS.get(name) + (order.get(0).descending() ? "_desc" : ""), operands, List.of());
    }

    private SqlNode aggregate() {
        checkPlace(scope.clause().allowsAggregates(), "An aggregate");
        scope.aggregate();
        Ordered ordered = ordered();
        // The arguments of grouping() are keys, and are read as GROUP BY reads them.
        List<SqlNode> resolved =
                new ArrayList<>(resolveAll(isGrouping() ? Clause.GROUP_BY : Clause.AGGREGATE, ordered.operands()));
        SqlCall filter = clauses.get(SqlKind.FILTER);
        if (filter != null) {
            resolved.add(scope.in(Clause.AGGREGATE, () -> expressions.condition(filter.operand(1), false)));
        }
        return new AggregateFunction(
                        isGrouping() ? AggregateFunction.GROUPING : ordered.function(),
                        ordered.order(),
                        filter != null,
                        position)
                .createCall(call.getFunctionQuantifier(), position, resolved);
    }

    private SqlNode window() {
        checkPlace(scope.clause().allowsWindows(), "A window function");
        boolean ignoresNulls = clauses.containsKey(SqlKind.IGNORE_NULLS);
        boolean skips = ignoresNulls && (name.equals("lag") || name.equals("lead"));
        if (clauses.containsKey(SqlKind.WITHIN_GROUP)
                && (skips || name.equals("dense_rank") || name.equals("sessionize"))) {
            throw SqlError.unsupported(
                    position, "ORDER BY among the arguments of " + name + (skips ? " with IGNORE NULLS" : ""));
        }
        SqlWindow window = resolve(requireNonNull(clauses.get(SqlKind.OVER)).operand(1));
        SqlCall filter = clauses.get(SqlKind.FILTER);
        if (name.equals("fill") && clauses.containsKey(SqlKind.WITHIN_GROUP)) {
            // It sees the whole partition, so an order of its own can stand in for the window's.
            window = (SqlWindow) window.clone(window.getParserPosition());
            window.setOrderList(
                    requireNonNull(clauses.remove(SqlKind.WITHIN_GROUP)).operand(1));
        }
        Ordered ordered = ordered();
        List<SqlNode> operands = new ArrayList<>(ordered.operands());
        if (filter != null) {
            operands.add(filter.operand(1));
        }
        operands.addAll(window.getPartitionList());
        window.getOrderList().forEach(key -> operands.add(Direction.value(key)));
        WindowFunction.Form form = new WindowFunction.Form(
                ignoresNulls && (name.equals("first") || name.equals("last")) ? name + "_value" : ordered.function(),
                ordered.operands().size() - ordered.order().size(),
                ordered.order(),
                call.getFunctionQuantifier() != null
                        && call.getFunctionQuantifier().getValue() == SqlSelectKeyword.DISTINCT,
                filter != null,
                ignoresNulls,
                window.getPartitionList().size(),
                window.getOrderList().stream().map(Direction::of).toList(),
                frame(window, operands));
        return new WindowFunction(form).createCall(position, resolveAll(Clause.WINDOW, operands));
    }

    /** Fills in what a window takes from the named ones that it builds on. */
    private SqlWindow resolve(SqlNode over) {
        SqlWindow window = over instanceof SqlIdentifier named ? scope.window(named) : (SqlWindow) over;

        Set<SqlWindow> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        while (window.getRefName() != null) {
            SqlWindow base = scope.window(window.getRefName());
            if (!seen.add(base)
                    || base.getLowerBound() != null
                    || !window.getPartitionList().isEmpty()
                    || (!base.getOrderList().isEmpty() && !window.getOrderList().isEmpty())) {
                throw SqlError.invalid(
                        window.getParserPosition(),
                        "A window may only add an ORDER BY or a frame to another that has none.");
            }
            window = SqlWindow.create(
                    null,
                    base.getRefName(),
                    base.getPartitionList(),
                    base.getOrderList().isEmpty() ? window.getOrderList() : base.getOrderList(),
                    SqlLiteral.createBoolean(window.isRows(), position),
                    window.getLowerBound(),
                    window.getUpperBound(),
                    SqlLiteral.createBoolean(window.isAllowPartial(), position),
                    window.getExclude(),
                    window.getParserPosition());
        }
        return window;
    }

    private WindowFunction.Frame frame(SqlWindow window, List<SqlNode> offsets) {
        Bound start =
                window.getLowerBound() == null ? Bound.UNBOUNDED_PRECEDING : bound(window.getLowerBound(), offsets);
        Bound end = window.getUpperBound() == null ? Bound.CURRENT_ROW : bound(window.getUpperBound(), offsets);
        if (start == Bound.UNBOUNDED_FOLLOWING || end == Bound.UNBOUNDED_PRECEDING || start.compareTo(end) > 0) {
            throw SqlError.invalid(window.getParserPosition(), "The frame ends before it starts.");
        }
        Unit unit = Operators.countsGroups(window) ? Unit.GROUPS : window.isRows() ? Unit.ROWS : Unit.RANGE;
        return new WindowFunction.Frame(unit, start, end, exclusion(window.getExclude()));
    }

    private static Exclusion exclusion(SqlLiteral written) {
        if (SqlWindow.isExcludeCurrentRow(written)) {
            return Exclusion.CURRENT_ROW;
        } else if (SqlWindow.isExcludeGroup(written)) {
            return Exclusion.GROUP;
        }
        return SqlWindow.isExcludeTies(written) ? Exclusion.TIES : Exclusion.NO_OTHERS;
    }

    private static Bound bound(SqlNode bound, List<SqlNode> offsets) {
        if (bound instanceof SqlCall offset) {
            offsets.add(offset.operand(0));
            return offset.getKind() == SqlKind.PRECEDING ? Bound.PRECEDING : Bound.FOLLOWING;
        }
        if (SqlWindow.isCurrentRow(bound)) {
            return Bound.CURRENT_ROW;
        }
        return SqlWindow.isUnboundedPreceding(bound) ? Bound.UNBOUNDED_PRECEDING : Bound.UNBOUNDED_FOLLOWING;
    }
}
