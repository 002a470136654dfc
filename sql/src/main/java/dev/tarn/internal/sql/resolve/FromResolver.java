package dev.tarn.internal.sql.resolve;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.catalog.Temporary;
import dev.tarn.internal.sql.resolve.FromColumns.Column;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.syntax.TableForm;
import dev.tarn.internal.sql.validate.AsofJoin;
import dev.tarn.internal.sql.validate.SemiJoin;
import dev.tarn.internal.sql.validate.UnnestFunction;
import dev.tarn.internal.vector.expression.Comparison;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSnapshot;
import org.apache.calcite.sql.SqlUnnestOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Resolves a FROM clause. Each table gets an alias of ours, and USING and NATURAL become conditions. */
final class FromResolver {
    private final QueryResolver queries;
    private final Scope scope;
    private final ExpressionResolver expressions;
    private final boolean lifting;

    /** A part of the clause. */
    private record Part(SqlNode node, FromColumns columns) {}

    FromResolver(QueryResolver queries, Scope scope, boolean lifting) {
        this.queries = queries;
        this.scope = scope;
        this.expressions = new ExpressionResolver(queries, scope);
        this.lifting = lifting;
    }

    /** Resolves the clause, and shows its columns to the scope. */
    SqlNode resolve(SqlNode from) {
        Part whole = part(from, FromColumns.NONE);
        scope.see(whole.columns());
        return whole.node();
    }

    /** @param left what is joined to it from the left, which a subquery or UNNEST may read */
    private Part part(SqlNode from, FromColumns left) {
        SqlNode item = TableForm.unwrap(from);
        if (item instanceof SqlJoin join) {
            SqlNode last = TableForm.unwrap(join.getRight());
            return TableForm.in(last) instanceof TableForm.Sample sample && ((SqlCall) last).operandCount() == 0
                    ? sample(join.getLeft(), sample, last)
                    : join(regroup(join));
        }
        if (TableForm.in(item) instanceof TableForm.Sample sample) {
            return sample(((SqlCall) item).operand(0), sample, item);
        }
        SqlNode relation = SqlUtil.stripAs(item);
        boolean lateral = relation.getKind() == SqlKind.LATERAL
                || relation.getKind() == SqlKind.UNNEST
                || JsonEach.isCalledBy(relation)
                || Series.isCalledBy(relation);
        SqlNode bare = relation.getKind() == SqlKind.LATERAL ? ((SqlCall) relation).operand(0) : relation;
        scope.see(lateral || bare.isA(SqlKind.QUERY) ? left : FromColumns.NONE);
        int reads = scope.reads();
        ResolvedQuery resolved = relation(bare, scope);
        // A subquery that reads a table to its left needs no LATERAL before it.
        lateral |= scope.reads() > reads;
        SqlNode node = lateral && !left.all().isEmpty() && resolved.node().isA(SqlKind.QUERY)
                ? SqlStdOperatorTable.LATERAL.createCall(item.getParserPosition(), resolved.node())
                : resolved.node();
        String alias = scope.newTableAlias(item);
        List<String> written = item.getKind() == SqlKind.AS
                ? SqlIdentifier.simpleNames(Util.skip(((SqlCall) item).getOperandList()))
                : List.of(defaultName(bare));
        List<String> databases = item.getKind() == SqlKind.AS ? List.of() : databases(bare);
        return new Part(Nodes.alias(node, alias), columns(resolved, alias, databases, written, item));
    }

    private Part sample(SqlNode table, TableForm.Sample sample, SqlNode place) {
        Part rows = part(table, FromColumns.NONE);
        Samples samples = new Samples(queries, scope.newTableAlias(place), place.getParserPosition());
        FromColumns columns = samples.columns(rows.columns());
        return new Part(samples.of(rows.node(), sample), columns);
    }

    /** Returns the ways to write the database of a table, which tell it from a namesake in another. */
    private List<String> databases(SqlNode relation) {
        if (!(relation instanceof SqlIdentifier table)) {
            return relation instanceof SqlSnapshot past ? databases(past.getTableRef()) : List.of();
        }
        Relations relations = queries.relations();
        if (relations.temporary(table).isPresent()) {
            return List.of(Temporary.CATALOG, Temporary.CATALOG + "." + Temporary.DATABASE);
        }
        String full = relations.qualify(table).database();
        String bare = full.substring(full.indexOf('.') + 1);
        boolean inCurrentCatalog = relations
                .qualifyDatabase(new SqlIdentifier(bare, SqlParserPos.ZERO))
                .equalsIgnoreCase(full);
        return inCurrentCatalog ? List.of(full, bare) : List.of(full);
    }

    /** @param written the table's name, and new names for its first columns */
    private static FromColumns columns(
            ResolvedQuery table, String alias, List<String> databases, List<String> written, SqlNode place) {
        List<String> known = UniqueNames.of(table.names());
        List<String> names = QueryResolver.rename(table.names(), Util.skip(written), place);
        List<Column> columns = IntStream.range(0, names.size())
                .mapToObj(
                        i -> new Column(written.get(0), databases, names.get(i), List.of(List.of(alias, known.get(i)))))
                .toList();
        return new FromColumns(columns, columns);
    }

    private static String defaultName(SqlNode relation) {
        if (relation instanceof SqlIdentifier table) {
            return Util.last(table.names);
        }
        return switch (relation.getKind()) {
            case UNNEST -> "unnest";
            case COLLECTION_TABLE ->
                ((SqlCall) relation).<SqlCall>operand(0).getOperator().getName();
            default ->
                relation.isA(SqlKind.QUERY) || TableForm.in(relation) != null
                        ? ""
                        : defaultName(((SqlCall) relation).operand(0));
        };
    }

    private ResolvedQuery relation(SqlNode item, Scope around) {
        // A subquery that may read no table of this query is no deeper than this one.
        Scope outer = around.columns().all().isEmpty() ? around.outer() : around;
        if (item.getKind() == SqlKind.UNNEST) {
            return unnest((SqlCall) item, outer);
        }
        if (item instanceof SqlCall call && call.getOperator() instanceof ResolvedTable table) {
            return table.query();
        }
        if (TableForm.in(item) != null) {
            return queries.query(pivoted((SqlCall) item, outer), outer, lifting);
        }
        if (Series.isCalledBy(item)) {
            return Series.resolve(item, queries, outer, lifting);
        }
        if (JsonEach.isCalledBy(item)) {
            return queries.query(JsonEach.asQuery(item), outer, lifting);
        }
        return item.isA(SqlKind.QUERY) ? queries.query(item, outer, lifting) : queries.table(item);
    }

    private SqlNode pivoted(SqlCall call, @Nullable Scope outer) {
        SqlNode table = call.operand(0);
        Function<SqlNode, List<String>> names =
                query -> queries.query(query, outer, lifting).names();
        TableForm form = requireNonNull(TableForm.in(call));
        return form instanceof TableForm.Pivot pivot
                ? new Pivots(queries, pivot, names, call.getParserPosition()).asQuery(table)
                : new Unpivots((TableForm.Unpivot) form, table, names, call.getParserPosition()).asQuery();
    }

    /** Words {@code UNNEST(a, b) WITH ORDINALITY} as {@code SELECT unnest(a), unnest(b), unnest()}. */
    private ResolvedQuery unnest(SqlCall call, @Nullable Scope outer) {
        ExpressionResolver lists = new ExpressionResolver(queries, new Scope(outer));
        UniqueNames unique = new UniqueNames();
        List<String> names = new ArrayList<>();
        List<SqlNode> items = new ArrayList<>();
        for (SqlNode list : call.getOperandList()) {
            names.add(unique.add("unnest"));
            items.add(Nodes.alias(
                    new UnnestFunction().createCall(list.getParserPosition(), lists.resolve(list, lifting)),
                    Util.last(names)));
        }
        if (((SqlUnnestOperator) call.getOperator()).withOrdinality) {
            names.add("ordinality");
            items.add(Nodes.alias(new UnnestFunction().createCall(call.getParserPosition()), Util.last(names)));
        }
        return new ResolvedQuery(Nodes.select(items, null, call.getParserPosition()), names);
    }

    /**
     * The grammar reads {@code a, b RIGHT JOIN c} from left to right, but a comma binds less tightly than JOIN. That
     * matters where a join keeps unmatched right rows, or matches columns by name.
     */
    private static SqlJoin regroup(SqlJoin join) {
        boolean matters = join.getJoinType().generatesNullsOnLeft()
                || join.isNatural()
                || join.getConditionType() == JoinConditionType.USING;
        return matters ? commaLast(join) : join;
    }

    private static SqlJoin commaLast(SqlJoin join) {
        if (join.getJoinType() == JoinType.COMMA || !(join.getLeft() instanceof SqlJoin left)) {
            return join;
        }
        SqlJoin comma = commaLast(left);
        return comma.getJoinType() == JoinType.COMMA
                ? withSides(comma, comma.getLeft(), withSides(join, comma.getRight(), join.getRight()))
                : join;
    }

    private static SqlJoin withSides(SqlJoin join, SqlNode left, SqlNode right) {
        return new SqlJoin(
                join.getParserPosition(),
                left,
                join.isNaturalNode(),
                join.getJoinTypeNode(),
                right,
                join.getConditionTypeNode(),
                join.getCondition());
    }

    private Part join(SqlJoin join) {
        SqlParserPos position = join.getParserPosition();

        Part left = part(join.getLeft(), FromColumns.NONE);
        Part right = part(join.getRight(), left.columns());
        JoinType type = join.getJoinType();
        SqlNode ofAsof = asofCondition(join.getCondition());
        boolean asof = ofAsof != null;
        SqlNode written = asof ? ofAsof : join.getCondition();
        boolean cross = type == JoinType.COMMA || type == JoinType.CROSS;
        if (cross
                ? join.getCondition() != null || join.isNatural()
                : join.isNatural() == (join.getCondition() != null)) {
            throw new SqlError(ErrorKind.SYNTAX, position, "A join has either CROSS, NATURAL, ON or USING.");
        }
        FromColumns columns = left.columns().plus(right.columns());
        SqlNode condition;
        if (join.getConditionType() == JoinConditionType.ON) {
            scope.see(columns);
            condition = expressions.condition(requireNonNull(written), lifting);
        } else {
            Map<Column, Column> pairs = pairs(join, written, left.columns(), right.columns());
            condition = expressions.using(pairs, asof ? Comparison.GREATER_OR_EQUAL : Comparison.EQUAL, join);
            columns = merge(columns, pairs, type);
        }
        if (type == JoinType.LEFT_SEMI_JOIN || type == JoinType.LEFT_ANTI_JOIN) {
            // ASOF changes nothing here: a row has a nearest match if it has any.
            condition = new SemiJoin(type == JoinType.LEFT_ANTI_JOIN).createCall(position, condition);
            columns = left.columns();
        } else if (asof) {
            condition = new AsofJoin().createCall(position, condition);
        }
        JoinType plain = switch (type) {
            case LEFT, RIGHT, FULL -> type;

            default -> JoinType.INNER;
        };
        return new Part(
                new SqlJoin(
                        position,
                        left.node(),
                        SqlLiteral.createBoolean(false, position),
                        plain.symbol(position),
                        right.node(),
                        JoinConditionType.ON.symbol(position),
                        condition),
                columns);
    }

    /** Returns what follows {@link Operators#ASOF} in ON or USING, or null for any other join. */
    private static @Nullable SqlNode asofCondition(@Nullable SqlNode condition) {
        if (condition instanceof SqlNodeList using) {
            return Operators.isMarker(using.get(0), Operators.ASOF)
                    ? new SqlNodeList(Util.skip(using), using.getParserPosition())
                    : null;
        }
        Deque<SqlNode> choices = new ArrayDeque<>();
        SqlNode first = condition;
        while (first instanceof SqlCall or && or.getKind() == SqlKind.OR) {
            choices.push(or.operand(1));
            first = or.operand(0);
        }
        return first != null && Operators.isMarker(first, Operators.ASOF)
                ? choices.stream()
                        .reduce((a, b) -> SqlStdOperatorTable.OR.createCall(b.getParserPosition(), a, b))
                        .orElseThrow()
                : null;
    }

    /** Returns the left columns that USING or NATURAL names, each with its partner. */
    private static Map<Column, Column> pairs(
            SqlJoin join, @Nullable SqlNode written, FromColumns left, FromColumns right) {
        List<SqlNode> names = written instanceof SqlNodeList using ? using : List.of();
        if (join.isNatural()) {
            names = right.names().stream()
                    .filter(name -> left.visible(name).stream().anyMatch(column -> right.isCalled(name, column.name())))
                    .<SqlNode>map(name -> new SqlIdentifier(name, join.getParserPosition()))
                    .toList();
            if (names.isEmpty()) {
                throw SqlError.invalid(join.getParserPosition(), "The sides of NATURAL JOIN share no column name.");
            }
        }
        Map<Column, Column> pairs = new LinkedHashMap<>();
        names.forEach(name -> pairs.put(left.get((SqlIdentifier) name), right.get((SqlIdentifier) name)));
        return pairs;
    }

    /** Shows each pair as one column, in the place of its left one. */
    private static FromColumns merge(FromColumns both, Map<Column, Column> pairs, JoinType type) {
        Set<Column> partners = new HashSet<>(pairs.values());
        List<Column> visible = new ArrayList<>();
        for (Column column : both.visible()) {
            Column partner = pairs.get(column);
            if (partner != null && type == JoinType.FULL) {
                visible.add(new Column(
                        column.table(),
                        column.databases(),
                        column.name(),
                        Stream.concat(column.sources().stream(), partner.sources().stream())
                                .toList()));
            } else if (!partners.contains(column)) {
                visible.add(partner != null && type == JoinType.RIGHT ? partner : column);
            }
        }
        return new FromColumns(both.all(), visible);
    }
}
