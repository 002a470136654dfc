package dev.tarn.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.syntax.WriteCommand;
import dev.tarn.internal.sql.syntax.WriteCommand.Clause;
import dev.tarn.internal.sql.syntax.WriteCommand.Match;
import dev.tarn.internal.sql.validate.UnnestFunction;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Builds the query behind an UPDATE, DELETE or MERGE. Its select list has the target's columns, and then whatever is
 * added. For a MERGE, each side of the join gains a column that is NULL where the side has no row:
 *
 * <pre>
 * SELECT t.a, t.b, …
 * FROM (SELECT *, TRUE AS found FROM target) t FULL JOIN (SELECT *, TRUE AS found FROM source) s ON …
 * </pre>
 */
final class ChangeQuery {
    /** No column of a user is likely to have this name. */
    private static final String FOUND = "\0found";

    private static final String UNNAMED_SOURCE = "merge_source";

    private final WriteCommand.Change change;
    private final SqlIdentifier table;
    private final String targetAlias;
    private final String sourceAlias;
    private final Set<String> targetColumns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final SqlParserPos position;
    private final SqlNodeList items;

    ChangeQuery(WriteCommand.Change change, SqlIdentifier table, List<String> columns) {
        this.change = change;
        this.table = table;
        this.targetAlias = change.target().alias().getSimple();
        this.sourceAlias = aliasOf(change.source());
        this.position = change.target().table().getParserPosition();
        this.items = new SqlNodeList(position);
        targetColumns.addAll(columns);
        columns.forEach(name -> add(column(targetAlias, name, position)));
    }

    private static String aliasOf(@Nullable SqlNode source) {
        if (source instanceof SqlIdentifier name) {
            return Util.last(name.names);
        }
        return source != null && source.getKind() == SqlKind.AS
                ? ((SqlCall) source).<SqlIdentifier>operand(1).getSimple()
                : UNNAMED_SOURCE;
    }

    List<SqlNode> sourceColumns(List<String> names, SqlParserPos place) {
        return names.stream()
                .<SqlNode>map(name -> column(sourceAlias, name, place))
                .toList();
    }

    /** Adds an expression of a clause to the select list, and returns its place. */
    int select(SqlNode value, Match match) {
        return add(qualified(value, match));
    }

    /** Adds a column that is true for the rows to which a clause applies, and returns its place. */
    int selectApplies(Clause clause) {
        if (change.source() == null) {
            return add(SqlLiteral.createBoolean(true, SqlParserPos.ZERO));
        }
        SqlNode found = SqlStdOperatorTable.AND.createCall(
                clause.position(),
                hasRow(targetAlias, clause.match() != Match.SOURCE_ONLY),
                hasRow(sourceAlias, clause.match() != Match.TARGET_ONLY));
        SqlNode condition = clause.condition();
        return add(
                condition == null
                        ? found
                        : SqlStdOperatorTable.AND.createCall(
                                condition.getParserPosition(), found, qualified(condition, clause.match())));
    }

    /** @param identity the columns that tell the target's rows apart */
    SqlNode build(List<String> identity) {
        SqlNode source = change.source();
        if (source == null) {
            SqlNode target = Nodes.alias(table, targetAlias);
            SqlSelect select = Nodes.select(items, target, table.getParserPosition());
            select.setWhere(change.condition());
            if (change.others() != null) {
                select.setFrom(beside(target, change.others()));
                // A row that meets several others is changed once.
                List<SqlNode> keys = identity.stream()
                        .<SqlNode>map(name -> column(targetAlias, name, position))
                        .toList();
                select.setQualify(Nodes.isFirst(keys, List.of(), position));
            }
            return select;
        }
        return Nodes.select(
                items,
                new SqlJoin(
                        position,
                        marked(table, targetAlias),
                        SqlLiteral.createBoolean(false, position),
                        joinType().symbol(position),
                        marked(source, sourceAlias),
                        JoinConditionType.ON.symbol(position),
                        change.condition()),
                position);
    }

    /** Puts the target first in a list of tables, as if it had been written there. */
    private SqlNode beside(SqlNode target, SqlNode others) {
        if (others instanceof SqlJoin list && list.getJoinType() == JoinType.COMMA) {
            return comma(beside(target, list.getLeft()), list.getRight());
        }
        return comma(target, others);
    }

    private SqlNode comma(SqlNode left, SqlNode right) {
        return new SqlJoin(
                position,
                left,
                SqlLiteral.createBoolean(false, position),
                JoinType.COMMA.symbol(position),
                right,
                JoinConditionType.NONE.symbol(position),
                null);
    }

    private JoinType joinType() {
        Set<Match> wanted = change.clauses().stream().map(Clause::match).collect(Collectors.toSet());
        if (wanted.contains(Match.TARGET_ONLY)) {
            return wanted.contains(Match.SOURCE_ONLY) ? JoinType.FULL : JoinType.LEFT;
        }
        return wanted.contains(Match.SOURCE_ONLY) ? JoinType.RIGHT : JoinType.INNER;
    }

    /** Where a clause has a row of one side only, a bare name that both sides may have means that side's column. */
    private SqlNode qualified(SqlNode value, Match match) {
        if (match == Match.BOTH) {
            return value;
        }
        String side = match == Match.SOURCE_ONLY ? sourceAlias : targetAlias;
        return requireNonNull(value.accept(new SqlShuttle() {
            @Override
            public SqlNode visit(SqlIdentifier name) {
                return name.isSimple() && targetColumns.contains(name.getSimple())
                        ? column(side, name.getSimple(), name.getParserPosition())
                        : name;
            }

            @Override
            public @Nullable SqlNode visit(SqlCall call) {
                return call.isA(SqlKind.QUERY) ? call : super.visit(call);
            }
        }));
    }

    private SqlNode hasRow(String side, boolean expected) {
        return (expected ? SqlStdOperatorTable.IS_NOT_NULL : SqlStdOperatorTable.IS_NULL)
                .createCall(position, column(side, FOUND, position));
    }

    private SqlNode marked(SqlNode side, String name) {
        SqlNode found = Nodes.alias(SqlLiteral.createBoolean(true, SqlParserPos.ZERO), FOUND);
        return Nodes.alias(
                Nodes.select(List.of(SqlIdentifier.star(position), found), side, side.getParserPosition()), name);
    }

    /** In a select list these would be valid, and change the number of rows or depend on others. */
    private static void checkOfOneRow(@Nullable SqlNode node) {
        if (node instanceof SqlNodeList list) {
            list.forEach(ChangeQuery::checkOfOneRow);
        } else if (node instanceof SqlCall call && !call.isA(SqlKind.QUERY)) {
            String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
            if (call.getKind() == SqlKind.OVER
                    || UnnestFunction.NAMES.contains(name)
                    || Aggregates.names().contains(name)) {
                throw SqlError.invalid(
                        call.getParserPosition(),
                        "An aggregate, a window function or UNNEST can stand here only inside a subquery.");
            }
            call.getOperandList().forEach(ChangeQuery::checkOfOneRow);
        }
    }

    private int add(SqlNode value) {
        checkOfOneRow(value);
        items.add(Nodes.alias(value, "\0item" + items.size()));
        return items.size() - 1;
    }

    private static SqlIdentifier column(String side, String name, SqlParserPos place) {
        return new SqlIdentifier(List.of(side, name), place);
    }
}
