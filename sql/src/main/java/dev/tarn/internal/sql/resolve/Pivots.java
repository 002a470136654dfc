package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.DeclaredType;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.syntax.TableForm;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Words PIVOT as a grouping with one filtered aggregate for each new column: {@code sum(x) FOR year IN (2025, 2026)} is
 * {@code sum(x) FILTER (WHERE year IS NOT DISTINCT FROM 2025) AS "2025", …}. Columns are named as DuckDB names them.
 */
final class Pivots {
    /** What one column may take to resolve, though it is nowhere in the text. */
    private static final int NODES_PER_COLUMN = 100;

    private final QueryResolver queries;
    private final TableForm.Pivot pivot;
    private final Function<SqlNode, List<String>> columnsOf;
    private final SqlParserPos position;

    /** A choice of one value for each key. */
    private record Cell(List<String> names, List<SqlNode> conditions) {}

    /** @param columnsOf resolves a query where the PIVOT stands, and gives the names of its columns */
    Pivots(
            QueryResolver queries,
            TableForm.Pivot pivot,
            Function<SqlNode, List<String>> columnsOf,
            SqlParserPos position) {
        this.columnsOf = columnsOf;
        this.queries = queries;
        this.pivot = pivot;
        this.position = position;
    }

    SqlNode asQuery(SqlNode table) {
        List<SqlNode> aggregates = pivot.aggregates().isEmpty()
                ? List.of(Operators.call("count", position, SqlIdentifier.star(position)))
                : pivot.aggregates();
        List<SqlNode> groups =
                pivot.groups().isEmpty() ? unread(columnsOf.apply(Nodes.selectAll(table))) : pivot.groups();
        List<TableForm.Axis> axes = new ArrayList<>();
        long width = aggregates.size();
        for (TableForm.Axis axis : pivot.axes()) {
            axes.add(axis.values().isEmpty() ? listed(axis, table) : axis);
            width *= Util.last(axes).values().size();
            if (width + groups.size() > Limits.COLUMNS) {
                throw new SqlError(ErrorKind.LIMIT_EXCEEDED, position, "PIVOT makes more than 10,000 columns.");
            }
        }
        if (width + groups.size() == 0) {
            throw SqlError.invalid(
                    position, "PIVOT found no values and has nothing to group by, so it has no columns.");
        }
        queries.ledger().allow(width * NODES_PER_COLUMN);
        UniqueNames unique = new UniqueNames();
        groups.forEach(group -> unique.add(queries.resultNames().of(group)));
        List<SqlNode> items = new ArrayList<>(groups);
        for (Cell cell : cells(axes)) {
            SqlNode condition = cell.conditions().stream()
                    .reduce((left, right) -> SqlStdOperatorTable.AND.createCall(position, left, right))
                    .orElseThrow();
            for (SqlNode aggregate : aggregates) {
                boolean suffixed = aggregates.size() > 1 || aggregate.getKind() == SqlKind.AS;
                String name = String.join("_", cell.names()) + (suffixed ? "_" + nameOf(aggregate) : "");
                items.add(Nodes.alias(
                        filtered(SqlUtil.stripAs(aggregate), condition), unique.add(name.isEmpty() ? "''" : name)));
            }
        }
        SqlSelect select = Nodes.select(items, table, position);
        select.setGroupBy(groups.isEmpty() ? null : new SqlNodeList(groups, position));
        return select;
    }

    /** Gives a key the values that a first query has found. Both are compared as text, as in DuckDB. */
    private TableForm.Axis listed(TableForm.Axis axis, SqlNode table) {
        SqlParserPos place = axis.key().getParserPosition();
        if (axis.key() instanceof SqlLiteral) {
            throw SqlError.invalid(place, "PIVOT needs a column after ON, not a constant.");
        }
        SqlNode text = new Operators.Cast(DeclaredType.scalar("VARCHAR", List.of(), false, place), false)
                .createCall(place, axis.key());
        SqlNode query = axis.query() == null ? Nodes.select(List.of(text), table, place) : axis.query();
        // This also finds the query's own faults, and counts its tables among the statement's.
        if (columnsOf.apply(query).size() != 1) {
            throw SqlError.invalid(query.getParserPosition(), "The values of PIVOT must come from one column.");
        }
        return new TableForm.Axis(
                text,
                queries.pivotValues(axis, query).stream().map(Operators::text).toList(),
                null);
    }

    private List<SqlNode> unread(List<String> columns) {
        Set<String> read = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        SqlShuttle reader = new SqlShuttle() {
            @Override
            public SqlNode visit(SqlIdentifier name) {
                // Of table.column or column.field, the first part that could be a column is.
                name.names.stream()
                        .filter(part -> columns.stream().anyMatch(part::equalsIgnoreCase))
                        .findFirst()
                        .ifPresent(read::add);
                return name;
            }
        };
        pivot.axes().forEach(axis -> axis.key().accept(reader));
        pivot.aggregates().forEach(aggregate -> SqlUtil.stripAs(aggregate).accept(reader));
        return columns.stream()
                .filter(name -> !read.contains(name))
                .<SqlNode>map(name -> new SqlIdentifier(name, position))
                .toList();
    }

    private List<Cell> cells(List<TableForm.Axis> axes) {
        List<Cell> cells = List.of(new Cell(List.of(), List.of()));
        for (TableForm.Axis axis : axes) {
            cells = cells.stream()
                    .flatMap(cell -> axis.values().stream().map(value -> with(cell, members(axis.key()), value)))
                    .toList();
        }
        return cells;
    }

    private Cell with(Cell cell, List<SqlNode> keys, SqlNode written) {
        List<SqlNode> values = members(SqlUtil.stripAs(written));
        if (values.size() != keys.size()) {
            throw SqlError.invalid(
                    written.getParserPosition(),
                    "PIVOT has " + keys.size() + " keys here, but " + values.size() + " values.");
        }
        List<String> names = new ArrayList<>(cell.names());
        List<SqlNode> conditions = new ArrayList<>(cell.conditions());
        for (int i = 0; i < keys.size(); i++) {
            SqlNode value = values.get(i) instanceof SqlIdentifier bare && bare.isSimple()
                    ? Operators.text(bare.getSimple())
                    : values.get(i);
            conditions.add(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM.createCall(
                    written.getParserPosition(), keys.get(i), value));
        }
        (written.getKind() == SqlKind.AS ? List.of(written) : values).forEach(value -> names.add(nameOf(value)));
        return new Cell(names, conditions);
    }

    /** Returns the members of a row, or else the one value. */
    static List<SqlNode> members(SqlNode value) {
        return value.getKind() == SqlKind.ROW ? ((SqlCall) value).getOperandList() : List.of(value);
    }

    private String nameOf(SqlNode value) {
        if (value instanceof SqlCall call && call.getKind() == SqlKind.AS) {
            return call.<SqlIdentifier>operand(1).getSimple();
        } else if (value instanceof SqlCall call
                && call.getOperator() instanceof Operators.Cast
                && call.operand(0) instanceof SqlLiteral) {
            return nameOf(call.operand(0));
        } else if (value instanceof SqlLiteral || value instanceof SqlDynamicParam) {
            Expr.Literal literal = (Expr.Literal) queries.slots().value(value, false);
            return literal.value() == null ? "NULL" : ValueText.format(literal.value(), literal.type(), ZoneOffset.UTC);
        }
        return queries.resultNames().of(value);
    }

    /** Lets each aggregate in a value see only the rows that meet a condition. */
    private static SqlNode filtered(SqlNode value, SqlNode condition) {
        SqlNode filtered = value.accept(new SqlShuttle() {
            @Override
            public @Nullable SqlNode visit(SqlCall call) {
                SqlParserPos place = call.getParserPosition();
                if (call.getKind() == SqlKind.FILTER) {
                    return SqlStdOperatorTable.FILTER.createCall(
                            place,
                            call.<SqlNode>operand(0),
                            SqlStdOperatorTable.AND.createCall(place, condition, call.operand(1)));
                }
                boolean aggregate = call.getKind() == SqlKind.WITHIN_GROUP
                        || Aggregates.names()
                                .contains(call.getOperator().getName().toLowerCase(Locale.ROOT));
                if (aggregate) {
                    return SqlStdOperatorTable.FILTER.createCall(place, call, condition);
                }
                return call.isA(SqlKind.QUERY) || call.getKind() == SqlKind.OVER ? call : super.visit(call);
            }
        });
        if (filtered == null || filtered == value) {
            throw SqlError.invalid(
                    value.getParserPosition(), "PIVOT needs an aggregate here, such as sum(x) or first(x).");
        }
        return filtered;
    }
}
