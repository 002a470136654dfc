package dev.tarn.internal.sql.mask;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.catalog.TableSource;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.failure.Limits;
import dev.tarn.internal.vector.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Masks the queries of one statement, building new nodes and leaving the parsed ones as they are. */
public final class QueryMask {
    private final Relations relations;
    private final Names names = new Names();
    private final ExpressionMask expressions;
    private final ResultNames resultNames;
    private final List<Expr> rowCounts = new ArrayList<>();

    /** The WITH queries in scope, each with the number of tables that it reads. */
    private Map<String, Long> withQueries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private boolean lifting;

    /** @param lifting whether literals should become parameters wherever that cannot change the plan */
    public QueryMask(Slots slots, Relations relations, boolean lifting) {
        this.relations = relations;
        this.lifting = lifting;
        this.expressions = new ExpressionMask(slots, names, query -> query(query, false));
        this.resultNames = new ResultNames(slots.tokens());
    }

    public SqlNode mask(SqlNode query) {
        return query(query, true);
    }

    public Relations relations() {
        return relations;
    }

    /** Returns the value of a masked LIMIT or OFFSET, which Calcite knows as a dynamic parameter. */
    public Expr rowCount(int index) {
        return rowCounts.get(index);
    }

    public Set<String> columnNames() {
        return names.columns();
    }

    /** Returns the table or files that a FROM item names directly, if it does. */
    public Optional<TableSource> source(SqlNode item) {
        if (item instanceof SqlIdentifier name) {
            return Optional.of(relations.qualify(name));
        }
        return item.getKind() == SqlKind.COLLECTION_TABLE
                ? Optional.of(new TableFunctions(expressions).source(((SqlCall) item).operand(0)))
                : Optional.empty();
    }

    /** Types the cells of VALUES one by one, or returns nothing if one of them is not a constant. */
    public Optional<List<List<Expr>>> constantRows(SqlCall values) {
        List<List<Expr>> rows = new ArrayList<>(values.operandCount());
        for (SqlNode row : values.getOperandList()) {
            List<SqlNode> cells = ((SqlCall) row).getOperandList();
            if (!rows.isEmpty() && cells.size() != rows.get(0).size()) {
                throw SqlError.invalid(
                        row.getParserPosition(),
                        "This row has " + cells.size() + " values, but the first has "
                                + rows.get(0).size() + ".");
            }
            List<Expr> typed = new ArrayList<>(cells.size());
            for (SqlNode cell : cells) {
                Expr constant = expressions.constant(cell);
                if (constant == null) {
                    return Optional.empty();
                }
                typed.add(constant);
            }
            rows.add(typed);
        }
        return Optional.of(rows);
    }

    public static SqlSelect selectAll(SqlNode from) {
        return select(List.of(SqlIdentifier.star(from.getParserPosition())), from, from.getParserPosition());
    }

    private static SqlSelect select(List<SqlNode> items, @Nullable SqlNode from, SqlParserPos position) {
        return new SqlSelect(
                position,
                null,
                new SqlNodeList(items, position),
                from,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    private SqlNode query(SqlNode node, boolean top) {
        SqlParserPos position = node.getParserPosition();
        return switch (node.getKind()) {
            case SELECT -> select((SqlSelect) node, null, top);
            case ORDER_BY -> ordered((SqlOrderBy) node, top);
            case WITH -> with((SqlWith) node, body -> query(body, top));
            case VALUES -> values((SqlCall) node);
            case UNION, INTERSECT, EXCEPT -> {
                SqlCall call = (SqlCall) node;
                yield call.getOperator().createCall(position, query(call.operand(0), top), query(call.operand(1), top));
            }
            default ->
                throw node instanceof SqlCall call && call.isA(SqlKind.QUERY)
                        ? SqlError.unsupported(position, Rules.nameOf(call))
                        : new SqlError(ErrorKind.SYNTAX, position, "A query is expected here.");
        };
    }

    private SqlNode ordered(SqlOrderBy order, boolean top) {
        if (order.query instanceof SqlWith with) {
            return with(
                    with,
                    body -> ordered(
                            new SqlOrderBy(order.getParserPosition(), body, order.orderList, order.offset, order.fetch),
                            top));
        }
        return select(order.query instanceof SqlSelect select ? select : selectAll(order.query), order, top);
    }

    private SqlNode with(SqlWith with, UnaryOperator<SqlNode> maskBody) {
        Map<String, Long> outer = withQueries;
        withQueries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        withQueries.putAll(outer);
        SqlNodeList items = new SqlNodeList(with.withList.getParserPosition());
        for (SqlNode node : with.withList) {
            SqlWithItem item = (SqlWithItem) node;
            if (item.recursive.booleanValue()) {
                throw SqlError.unsupported(item.getParserPosition(), "WITH RECURSIVE");
            }
            long before = relations.references();
            items.add(new SqlWithItem(
                    item.getParserPosition(), item.name, item.columnList, query(item.query, false), item.recursive));
            withQueries.put(item.name.getSimple(), Math.max(1, relations.references() - before));
            if (item.columnList != null) {
                item.columnList.forEach(column -> names.addColumn(column.toString()));
            }
        }
        SqlNode body = maskBody.apply(with.body);
        withQueries = outer;
        return with.getOperator().createCall(with.getParserPosition(), items, body);
    }

    private SqlNode values(SqlCall values) {
        SqlParserPos position = values.getParserPosition();
        Optional<List<List<Expr>>> constants = constantRows(values);
        if (constants.isPresent()) {
            return selectAll(leaf(relations.add(SqlError.at(position, () -> Coerce.rows(constants.get())), position)));
        }
        return query(
                values.getOperandList().stream()
                        .map(row -> {
                            List<SqlNode> cells = ((SqlCall) row).getOperandList();
                            return (SqlNode) select(
                                    IntStream.range(0, cells.size())
                                            .mapToObj(i -> alias(cells.get(i), "col" + i))
                                            .toList(),
                                    null,
                                    row.getParserPosition());
                        })
                        .reduce((left, right) -> SqlStdOperatorTable.UNION_ALL.createCall(position, left, right))
                        .orElseThrow(),
                false);
    }

    private SqlSelect select(SqlSelect select, @Nullable SqlOrderBy order, boolean top) {
        SqlParserPos position = select.getParserPosition();
        if (select.getQualify() != null || !select.getWindowList().isEmpty()) {
            throw SqlError.unsupported(position, select.getQualify() != null ? "QUALIFY" : "WINDOW");
        }
        names.enterSelect();
        SqlNode from = select.getFrom() == null ? null : from(select.getFrom());
        SqlNode where = select.getWhere() == null ? null : expressions.condition(select.getWhere(), lifting);

        // From here on, subqueries too keep their literals: the text names columns and is matched with GROUP BY.
        boolean wasLifting = lifting;
        lifting = false;
        SqlSelect masked = new SqlSelect(
                position,
                (SqlNodeList) select.operand(0),
                items(select.getSelectList(), top),
                from,
                where,
                select.getGroup() == null ? null : map(select.getGroup(), key -> groupKey(key, select)),
                select.getHaving() == null ? null : expressions.condition(select.getHaving(), false),
                null,
                null,
                order == null || order.orderList.isEmpty() ? null : map(order.orderList, this::sortKey),
                null,
                null,
                null);
        lifting = wasLifting;
        if (order != null) {
            masked.setOffset(rowCount(order.offset));
            masked.setFetch(rowCount(order.fetch));
        }
        names.leaveSelect();
        return masked;
    }

    private SqlNodeList items(SqlNodeList items, boolean top) {
        if (items.size() > Limits.COLUMNS) {
            throw new SqlError(
                    ErrorKind.LIMIT_EXCEEDED,
                    items.getParserPosition(),
                    "The select list has more than 10,000 columns.");
        }
        UniqueNames taken = new UniqueNames();
        return map(items, item -> {
            if (item instanceof SqlIdentifier star && star.isStar()) {
                return star.names.size() == 1
                        ? star
                        : SqlIdentifier.star(names.split(star).column().names, star.getParserPosition(), null);
            }
            SqlNode value = SqlUtil.stripAs(item);
            SqlNode masked = expressions.mask(value, false);
            String name = item.getKind() == SqlKind.AS
                    ? ((SqlCall) item).<SqlIdentifier>operand(1).getSimple()
                    : resultNames.of(value);
            String unique = top ? name : taken.add(name);
            names.addColumn(unique);
            return masked instanceof SqlIdentifier && item.getKind() != SqlKind.AS && unique.equals(name)
                    ? masked
                    : alias(masked, unique);
        });
    }

    private SqlNode groupKey(SqlNode key, SqlSelect select) {
        if (key instanceof SqlNodeList
                || key.isA(
                        EnumSet.of(SqlKind.GROUPING_SETS, SqlKind.ROLLUP, SqlKind.CUBE, SqlKind.GROUP_BY_DISTINCT))) {
            throw SqlError.unsupported(
                    key.getParserPosition(),
                    key instanceof SqlCall call ? Rules.nameOf(call).replace('_', ' ') : "GROUP BY ()");
        }
        if (isOrdinal(key)
                && select.getSelectList().stream()
                        .anyMatch(item -> item instanceof SqlIdentifier column && column.isStar())) {
            throw SqlError.unsupported(key.getParserPosition(), "GROUP BY a position together with SELECT *");
        }
        return isOrdinal(key) ? key : expressions.mask(key, false);
    }

    private SqlNode sortKey(SqlNode key) {
        if (key.isA(EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
            return ((SqlCall) key)
                    .getOperator()
                    .createCall(key.getParserPosition(), sortKey(((SqlCall) key).operand(0)));
        }
        return isOrdinal(key) ? key : expressions.mask(key, false);
    }

    private static boolean isOrdinal(SqlNode key) {
        if (!(key instanceof SqlNumericLiteral number) || !number.isExact() || !number.isInteger()) {
            return false;
        }
        double position = number.getValueAs(BigDecimal.class).doubleValue();
        if (position < 1 || position > Limits.COLUMNS) {
            throw SqlError.invalid(key.getParserPosition(), "The select list has no column at this position.");
        }
        return true;
    }

    private @Nullable SqlNode rowCount(@Nullable SqlNode node) {
        if (node == null) {
            return null;
        }
        rowCounts.add(SqlError.at(
                node.getParserPosition(), () -> Coerce.to(expressions.value(node, lifting), Type.Scalar.BIGINT)));
        return new SqlDynamicParam(rowCounts.size() - 1, node.getParserPosition());
    }

    private SqlNode from(SqlNode item) {
        if (item instanceof SqlJoin join) {
            SqlNode left = from(join.getLeft());
            SqlNode right = from(join.getRight());
            SqlNode condition = join.getCondition();
            return new SqlJoin(
                    join.getParserPosition(),
                    left,
                    join.isNaturalNode(),
                    join.getJoinTypeNode(),
                    right,
                    join.getConditionTypeNode(),
                    join.getConditionType() == JoinConditionType.ON
                            ? expressions.condition(requireNonNull(condition), lifting)
                            : condition);
        }
        SqlNode masked = relation(SqlUtil.stripAs(item));
        if (item.getKind() == SqlKind.AS) {
            List<SqlNode> operands = new ArrayList<>(((SqlCall) item).getOperandList());
            operands.set(0, masked);
            names.addTable(operands.get(1).toString());
            Util.skip(operands, 2).forEach(column -> names.addColumn(column.toString()));
            return SqlStdOperatorTable.AS.createCall(item.getParserPosition(), operands);
        }
        if (item.isA(SqlKind.QUERY)) {
            return masked;
        }
        String name = item instanceof SqlIdentifier table
                ? Util.last(table.names)
                : ((SqlCall) item).<SqlCall>operand(0).getOperator().getName();
        names.addTable(name);
        return alias(masked, name);
    }

    private SqlNode relation(SqlNode item) {
        SqlParserPos position = item.getParserPosition();
        Long withTables =
                item instanceof SqlIdentifier name && name.isSimple() ? withQueries.get(name.getSimple()) : null;
        if (withTables != null) {
            relations.count(withTables, position);
            return item.clone(position);
        }
        if (item.isA(SqlKind.QUERY)) {
            return query(item, false);
        }
        return leaf(relations.scan(
                source(item).orElseThrow(() -> SqlError.unsupported(position, Rules.nameOf((SqlCall) item))),
                position));
    }

    private SqlNode leaf(SqlIdentifier latest) {
        Util.last(relations.leaves()).fields().forEach(field -> names.addColumn(field.name()));
        return latest;
    }

    private static SqlNode alias(SqlNode node, String name) {
        return SqlStdOperatorTable.AS.createCall(
                node.getParserPosition(), node, new SqlIdentifier(name, node.getParserPosition()));
    }

    private static SqlNodeList map(SqlNodeList nodes, UnaryOperator<SqlNode> change) {
        SqlNodeList changed = new SqlNodeList(nodes.getParserPosition());
        nodes.forEach(node -> changed.add(change.apply(node)));
        return changed;
    }
}
