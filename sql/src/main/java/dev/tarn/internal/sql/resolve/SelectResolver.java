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
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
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
import org.apache.calcite.util.Util;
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
    }

    ResolvedQuery resolve(@Nullable SqlOrderBy order) {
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
                : scope.in(Clause.GROUP_BY, () -> groupBy(requireNonNull(select.getGroup())));
        resolved.setSelectList(scope.in(Clause.SELECT, this::items));
        resolved.setHaving(condition(Clause.HAVING, select.getHaving(), false));
        resolved.setQualify(condition(Clause.QUALIFY, select.getQualify(), false));
        if (order != null) {
            resolved.setOrderBy(
                    order.orderList.isEmpty() ? null : scope.in(Clause.ORDER_BY, () -> orderBy(order.orderList)));
            resolved.setOffset(rowCount(order.offset));
            resolved.setFetch(rowCount(order.fetch));
        }
        resolved.setGroupBy(keys == null && scope.aggregates() ? list(List.of()) : keys);
        return new ResolvedQuery(resolved, outputs.stream().map(Output::name).toList());
    }

    private @Nullable SqlNode condition(Clause clause, @Nullable SqlNode condition, boolean lift) {
        return condition == null ? null : scope.in(clause, () -> expressions.condition(condition, lift));
    }

    private void listOutputs() {
        List<Scope.Item> aliases = new ArrayList<>();
        for (SqlNode item : select.getSelectList()) {
            if (item instanceof SqlIdentifier star && star.isStar()) {
                addColumns(scope.expand(star), star);
            } else if (item instanceof SqlCall call
                    && call.getOperator().getName().equals(Operators.ALL_BUT)) {
                addColumns(allBut(call), call);
            } else {
                int index = outputs.size();
                SqlNode value = SqlUtil.stripAs(item);
                boolean aliased = item.getKind() == SqlKind.AS;
                String name =
                        aliased ? ((SqlCall) item).<SqlIdentifier>operand(1).getSimple() : nameOf(value);
                if (aliased) {
                    aliases.add(new Scope.Item(scope, name, value, index));
                }
                outputs.add(new Output(
                        name,
                        aliased,
                        value,
                        () -> aliased
                                ? expressions.item(value, index)
                                : scope.before(index, () -> expressions.resolve(value, false))));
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

    private void addColumns(List<FromColumns.Column> columns, SqlNode star) {
        columns.forEach(
                column -> outputs.add(new Output(column.name(), false, star, () -> expressions.column(column, star))));
    }

    private List<FromColumns.Column> allBut(SqlCall exclusion) {
        List<FromColumns.Column> kept =
                new ArrayList<>(scope.expand(exclusion.getOperator().getNameAsId()));
        for (SqlNode written : exclusion.getOperandList()) {
            if (!(written instanceof SqlIdentifier name)) {
                throw SqlError.invalid(written.getParserPosition(), "EXCLUDE takes the names of columns.");
            }
            if (!kept.removeIf(column -> scope.columns().isCalled(column.name(), Util.last(name.names))
                    && (name.isSimple() || column.isOf(Util.skipLast(name.names))))) {
                throw FromColumns.missing(
                        name.toString(),
                        " to exclude",
                        kept.stream().map(FromColumns.Column::name).toList(),
                        name.getParserPosition());
            }
        }
        return kept;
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
                .map(key -> Direction.of(key).apply(sortValue(Direction.value(key))))
                .toList());
    }

    private SqlNode sortValue(SqlNode value) {
        OptionalInt output = value instanceof SqlIdentifier name && name.isSimple() ? named(name) : ordinal(value);
        return output.isPresent() ? position(output.getAsInt()) : expressions.resolve(value, false);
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
        return count == null
                ? null
                : queries.rowCount(
                        queries.slots()
                                .value(
                                        count,
                                        (lifting && scope.outer() == null)
                                                || queries.slots().lacksValue(count)),
                        count.getParserPosition());
    }

    private SqlNodeList list(List<SqlNode> nodes) {
        return new SqlNodeList(nodes, select.getParserPosition());
    }
}
