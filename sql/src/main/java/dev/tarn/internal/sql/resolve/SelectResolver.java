package dev.tarn.internal.sql.resolve;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.validate.AggregateFunction;
import dev.tarn.internal.sql.validate.Direction;
import dev.tarn.internal.sql.validate.VolatileItem;
import dev.tarn.internal.sql.validate.WindowFunction;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.expression.Expr;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Resolves one SELECT, with its ORDER BY and LIMIT. */
final class SelectResolver {

    private static final int MOST_GROUPING_SETS = 4096;

    private final QueryResolver queries;
    private final SqlSelect select;
    private final Scope scope;
    private final ExpressionResolver expressions;
    private final boolean lifting;
    private final List<Output> outputs = new ArrayList<>();
    private final List<Scope.Item> aliases = new ArrayList<>();
    private final Stars stars;

    /**
     * A column of the result.
     *
     * @param resolve resolves its expression, each time into new nodes
     */
    private record Output(String name, boolean aliased, SqlNode written, Supplier<SqlNode> resolve) {}

    /** @param lifting whether the literals of FROM, WHERE and LIMIT may become parameters */
    SelectResolver(QueryResolver queries, SqlSelect select, @Nullable Scope outer, boolean lifting) {
        this.queries = queries;
        this.select = select;
        this.scope = new Scope(outer);
        this.expressions = new ExpressionResolver(queries, scope);
        this.lifting = lifting;
        this.stars = new Stars(scope, queries, new RowSpreading(queries, scope, select, aliases, lifting));
    }

    /** @param asArray whether the result is to be one array of the rows */
    ResolvedQuery resolve(@Nullable SqlOrderBy order, boolean asArray) {
        SqlSelect resolved = Nodes.select(List.of(), null, select.getParserPosition());
        if (select.getFrom() != null && !Operators.isMarker(select.getFrom(), Operators.NO_TABLE)) {
            resolved.setFrom(new FromResolver(queries, scope, lifting).resolve(select.getFrom()));
        }
        listOutputs();
        resolved.setOperand(0, select.operand(0));
        resolved.setWhere(condition(Clause.WHERE, select.getWhere(), lifting));

        // From here on literals stay as they are: the text names columns, and is matched with GROUP BY.
        if (select.getGroup() != null || select.getHaving() != null) {
            scope.aggregate();
        }
        SqlNodeList keys = select.getGroup() == null
                ? null
                : scope.in(
                        Clause.GROUP_BY, () -> expressions.groupKeys(() -> groupBy(requireNonNull(select.getGroup()))));
        SqlNode first = select.getSelectList().get(0);
        SqlCall distinctOn = Operators.isCallOf(first, Operators.DISTINCT_ON) ? (SqlCall) first : null;
        Function<ResolvedQuery, SortedRows> around =
                asArray || distinctOn != null || (order != null && RowCounts.dependOnRows(order))
                        ? addKeys(distinctOn, order)
                        : null;
        resolved.setSelectList(scope.in(Clause.SELECT, this::items));
        resolved.setHaving(condition(Clause.HAVING, select.getHaving(), false));
        resolved.setQualify(condition(Clause.QUALIFY, select.getQualify(), false));
        if (order != null && around == null) {
            resolved.setOrderBy(
                    order.orderList.isEmpty() ? null : scope.in(Clause.ORDER_BY, () -> orderBy(order.orderList)));
            resolved.setOffset(rowCount(order.offset));
            resolved.setFetch(rowCount(order.fetch));
        }
        resolved.setGroupBy(keys == null && scope.aggregates() ? list(List.of()) : keys);
        ResolvedQuery query =
                new ResolvedQuery(resolved, outputs.stream().map(Output::name).toList());
        if (around == null) {
            return query;
        }
        SortedRows rows = around.apply(query);
        return queries.query(asArray ? rows.asArray() : rows.asQuery(), scope.outer(), lifting);
    }

    /** Adds the keys of DISTINCT ON and ORDER BY to the outputs, for a query around this one to read. */
    private Function<ResolvedQuery, SortedRows> addKeys(@Nullable SqlCall distinctOn, @Nullable SqlOrderBy order) {
        if (distinctOn != null && distinctOn.operandCount() == 0) {
            throw new SqlError(ErrorKind.SYNTAX, distinctOn.getParserPosition(), "DISTINCT ON needs a key.");
        }
        int visible = outputs.size();
        List<Output> hidden = new ArrayList<>();
        ToIntFunction<SqlNode> place = key -> outputOf(key).orElseGet(() -> {
            hidden.add(new Output(
                    "\0key", false, key, () -> scope.in(Clause.ORDER_BY, () -> expressions.resolve(key, false))));
            return visible + hidden.size() - 1;
        });
        List<Integer> keys = new ArrayList<>();
        if (distinctOn != null) {
            distinctOn.getOperandList().stream()
                    .flatMap(this::eachColumn)
                    .forEach(key -> keys.add(place.applyAsInt(key)));
        }
        List<SortedRows.Key> sorted = new ArrayList<>();
        for (SqlNode key : order == null ? SqlNodeList.EMPTY : order.orderList) {
            SqlNode value = Direction.value(key);
            (Operators.isMarker(value, Operators.ALL)
                            ? IntStream.range(0, visible)
                            : eachColumn(value).mapToInt(place))
                    .forEach(column -> sorted.add(new SortedRows.Key(column, Direction.of(key))));
        }
        outputs.addAll(hidden);
        if (select.isDistinct() && !hidden.isEmpty()) {
            // The hidden keys must not tell rows apart.
            IntStream.range(0, visible).forEach(keys::add);
        }
        return rows -> new SortedRows(rows, visible, keys, sorted, order);
    }

    /** Returns the keys that one with COLUMNS stands for, or else just the key. */
    private Stream<SqlNode> eachColumn(SqlNode key) {
        List<Stars.Entry> entries = stars.expandColumns(key);
        return entries == null
                ? Stream.of(key)
                : entries.stream().map(entry -> pastAliases(requireNonNull(entry.value())));
    }

    /** A key that is only a name means the alias, where there is one. Within a call it means the column. */
    private SqlNode pastAliases(SqlNode key) {
        boolean hidden = key instanceof SqlIdentifier name
                && name.isSimple()
                && named(name).stream().anyMatch(output -> outputs.get(output).aliased());
        return hidden ? Operators.call("coalesce", key.getParserPosition(), key, key) : key;
    }

    private @Nullable SqlNode condition(Clause clause, @Nullable SqlNode condition, boolean lift) {
        return condition == null ? null : scope.in(clause, () -> expressions.condition(condition, lift));
    }

    private void listOutputs() {

        for (SqlNode item : select.getSelectList()) {
            if (Operators.isCallOf(item, Operators.DISTINCT_ON)) {
                continue;
            }
            List<Stars.Entry> entries = stars.expand(item);
            if (entries != null) {
                entries.forEach(entry -> addEntry(entry, item));
            } else if (item instanceof SqlCall as && as.getKind() == SqlKind.AS) {
                addAliased(as.<SqlIdentifier>operand(1).getSimple(), as.operand(0));
            } else {
                int index = outputs.size();
                outputs.add(new Output(
                        nameOf(item), false, item, () -> scope.before(index, () -> expressions.resolve(item, false))));
            }
            if (outputs.size() > Limits.COLUMNS) {
                throw new SqlError(
                        ErrorKind.LIMIT_EXCEEDED,
                        item.getParserPosition(),
                        "The select list has more than 10,000 columns.");
            }
        }
        if (outputs.isEmpty()) {
            throw SqlError.invalid(select.getParserPosition(), "EXCLUDE leaves no column to select.");
        }
        scope.declare(aliases, select.getWindowList());
    }

    private void addEntry(Stars.Entry entry, SqlNode star) {
        if (entry.value() == null) {
            outputs.add(new Output(entry.name(), false, star, () -> expressions.column(entry.column(), star)));
        } else {
            addAliased(entry.name(), entry.value());
        }
    }

    private void addAliased(String name, SqlNode value) {
        int index = outputs.size();
        aliases.add(new Scope.Item(scope, name, value, index));
        outputs.add(new Output(name, true, value, () -> expressions.item(value, index)));
    }

    /** A column without an alias is spelled as its table spells it. */
    private String nameOf(SqlNode value) {
        String written = queries.resultNames().of(value);
        return value instanceof SqlIdentifier ? scope.columns().spelling(written) : written;
    }

    private SqlNodeList items() {
        UniqueNames names = new UniqueNames();
        return list(outputs.stream()
                .map(output -> Nodes.alias(output.resolve().get(), names.add(output.name())))
                .toList());
    }

    private SqlNodeList groupBy(SqlNodeList keys) {
        if (Operators.isMarker(keys.get(0), Operators.ALL)) {
            return list(IntStream.range(0, outputs.size())
                    .filter(this::isPlain)
                    .mapToObj(this::groupByOutput)
                    .toList());
        }
        if (keys.stream().mapToDouble(SelectResolver::countSets).reduce(1, (a, b) -> a * b) > MOST_GROUPING_SETS) {
            throw new SqlError(
                    ErrorKind.LIMIT_EXCEEDED, keys.getParserPosition(), "GROUP BY has more than 4,096 grouping sets.");
        }
        return list(keys.stream().map(this::groupKey).toList());
    }

    private static double countSets(SqlNode key) {
        return switch (key.getKind()) {
            case CUBE -> Math.pow(2, ((SqlCall) key).operandCount());
            case ROLLUP -> ((SqlCall) key).operandCount() + 1;
            case GROUPING_SETS ->
                ((SqlCall) key)
                        .getOperandList().stream()
                                .mapToDouble(SelectResolver::countSets)
                                .sum();
            default -> 1;
        };
    }

    /** Returns whether an output reads a column, and holds neither an aggregate nor a window function. */
    private boolean isPlain(int output) {
        SqlNode value = scope.in(Clause.SELECT, outputs.get(output).resolve());
        SqlNode bare =
                value instanceof SqlCall item && item.getOperator() instanceof VolatileItem ? item.operand(0) : value;
        boolean readsColumn = !(bare instanceof SqlCall call) || call.operandCount() > 0;
        return readsColumn && !holdsAggregate(value);
    }

    private static boolean holdsAggregate(SqlNode node) {
        return node instanceof SqlCall call
                && !call.isA(SqlKind.QUERY)
                && (call.getOperator() instanceof AggregateFunction
                        || call.getOperator() instanceof WindowFunction
                        || call.getOperandList().stream().anyMatch(SelectResolver::holdsAggregate));
    }

    private SqlNode groupKey(SqlNode key) {
        if (key instanceof SqlNodeList) {
            return list(List.of());
        }
        if (key.getKind() == SqlKind.GROUP_BY_DISTINCT) {
            throw SqlError.unsupported(key.getParserPosition(), "GROUP BY DISTINCT");
        }
        if (key instanceof SqlCall call && (call.getKind() == SqlKind.ROLLUP || call.getKind() == SqlKind.CUBE)) {
            return spellOutSets(call);
        }
        if (key instanceof SqlCall call && (call.getKind() == SqlKind.GROUPING_SETS || call.getKind() == SqlKind.ROW)) {
            return call.getOperator()
                    .createCall(
                            call.getParserPosition(),
                            call.getOperandList().stream().map(this::groupKey).toList());
        }
        if (key instanceof SqlIdentifier name && name.isSimple()) {
            OptionalInt output =
                    scope.columns().visible(name.getSimple()).size() == 1 ? OptionalInt.empty() : named(name);
            if (output.isPresent()) {
                return groupByOutput(output.getAsInt());
            }
        }
        OptionalInt output = ordinal(key);
        return output.isPresent() ? groupByOutput(output.getAsInt()) : expressions.resolve(key, false);
    }

    /** Calcite would drop the sets that a ROLLUP or a CUBE repeats, as {@code ROLLUP (a, a)} does. */
    private SqlNode spellOutSets(SqlCall call) {
        List<SqlNode> sets = new ArrayList<>();
        int count = (int) countSets(call);
        for (int set = 0; set < count; set++) {
            List<SqlNode> keys = new ArrayList<>();
            for (int i = 0; i < call.operandCount(); i++) {
                SqlNode item = call.operand(i);
                if (call.getKind() == SqlKind.ROLLUP ? i < count - 1 - set : (set >> i & 1) == 0) {
                    keys.addAll(item.getKind() == SqlKind.ROW ? ((SqlCall) item).getOperandList() : List.of(item));
                }
            }
            sets.add(groupKey(
                    keys.isEmpty() ? list(keys) : SqlStdOperatorTable.ROW.createCall(call.getParserPosition(), keys)));
        }
        return SqlStdOperatorTable.GROUPING_SETS.createCall(call.getParserPosition(), sets);
    }

    /** Calcite rewrites a subquery in place, so that it can match one with the select list only by its position. */
    private SqlNode groupByOutput(int output) {
        SqlNode key = outputs.get(output).resolve().get();
        return SqlUtil.containsCall(key, call -> call.isA(SqlKind.QUERY)) ? position(output) : key;
    }

    private SqlNodeList orderBy(SqlNodeList keys) {
        if (Operators.isMarker(Direction.value(keys.get(0)), Operators.ALL)) {
            Direction direction = Direction.of(keys.get(0));
            return list(IntStream.range(0, outputs.size())
                    .mapToObj(output -> direction.apply(position(output)))
                    .toList());
        }
        return list(keys.stream()
                .flatMap(key -> eachColumn(Direction.value(key))
                        .map(value -> Direction.of(key).apply(sortValue(value))))
                .toList());
    }

    private SqlNode sortValue(SqlNode value) {
        OptionalInt output = outputOf(value);
        return output.isPresent() ? position(output.getAsInt()) : expressions.resolve(value, false);
    }

    private OptionalInt outputOf(SqlNode key) {
        return key instanceof SqlIdentifier name && name.isSimple() ? named(name) : ordinal(key);
    }

    /** Finds the last output with this alias, or else the only one with this name. */
    private OptionalInt named(SqlIdentifier name) {
        int[] matches = IntStream.range(0, outputs.size())
                .filter(i -> scope.columns().isCalled(outputs.get(i).name(), name.getSimple()))
                .toArray();
        OptionalInt aliased =
                IntStream.of(matches).filter(i -> outputs.get(i).aliased()).max();
        return aliased.isEmpty() && matches.length == 1 ? OptionalInt.of(matches[0]) : aliased;
    }

    private OptionalInt ordinal(SqlNode key) {
        if (!(key instanceof SqlNumericLiteral number) || !number.isExact() || !number.isInteger()) {
            return OptionalInt.empty();
        }
        double position = number.getValueAs(BigDecimal.class).doubleValue();
        if (position < 1 || position > outputs.size()) {
            throw SqlError.invalid(key.getParserPosition(), "The select list has no column at this position.");
        }
        return OptionalInt.of((int) position - 1);
    }

    private SqlNode position(int output) {
        return SqlLiteral.createExactNumeric(
                Integer.toString(output + 1), outputs.get(output).written().getParserPosition());
    }

    /** How a subquery is joined to the rows around it may depend on its LIMIT, which therefore stays a literal. */
    private @Nullable SqlNode rowCount(@Nullable SqlNode count) {
        if (count == null) {
            return null;
        }
        Expr value = count instanceof SqlLiteral || count instanceof SqlDynamicParam
                ? queries.slots()
                        .value(
                                count,
                                (lifting && scope.outer() == null)
                                        || queries.slots().lacksValue(count))
                : new ExpressionResolver(queries, new Scope(scope.outer())).constant(count);
        if (value == null) {
            throw SqlError.unsupported(count.getParserPosition(), "A LIMIT or OFFSET with a column");
        }
        return queries.rowCount(value, count.getParserPosition());
    }

    private SqlNodeList list(List<SqlNode> nodes) {
        return new SqlNodeList(nodes, select.getParserPosition());
    }
}
