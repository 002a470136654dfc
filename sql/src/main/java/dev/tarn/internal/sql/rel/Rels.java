package dev.tarn.internal.sql.rel;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/** Builds relational operators from our expressions, leaving out those that would do nothing. */
public final class Rels {
    /** Wraps the mark of a mark join, which is the last conjunct of its condition. No rule moves a conjunct out of such a join. */
    static final SqlOperator MARK = new SqlSpecialOperator("mark", SqlKind.OTHER);

    private static final Plan ONE_ROW =
            new Plan.Rows(List.of(List.of(Expr.Literal.TRUE)), List.of(new Field("row", Type.Scalar.BOOLEAN)));

    private Rels() {}

    /** Returns what a SELECT without FROM reads. */
    public static RelNode oneRow(RelOptCluster cluster) {
        return new Leaf(cluster, ONE_ROW);
    }

    public static boolean isOneRow(RelNode rel) {
        return rel instanceof Leaf leaf && leaf.plan() == ONE_ROW;
    }

    public static int width(RelNode rel) {
        return rel.getRowType().getFieldCount();
    }

    public static List<Field> fields(RelNode rel) {
        return Types.fields(rel.getRowType());
    }

    /** Returns a reference to each output column. */
    public static List<Expr> columns(RelNode rel) {
        return rel.getRowType().getFieldList().stream()
                .<Expr>map(field -> new Expr.ColumnRef(field.getIndex(), Types.of(field.getType())))
                .toList();
    }

    public static RelNode filter(RelNode input, Collection<Expr> conditions) {
        RexNode condition = Rex.condition(conditions);
        return condition.isAlwaysTrue() ? input : LogicalFilter.create(input, condition);
    }

    public static RelNode project(RelNode input, List<Expr> expressions) {
        return project(input, expressions, Collections.nCopies(expressions.size(), "$"));
    }

    /**
     * Projects, and merges with a projection below if that computes nothing more often.
     *
     * @param aliases for EXPLAIN to call the computed columns by. One with a dollar sign is as good as none.
     */
    public static RelNode project(RelNode input, List<Expr> expressions, List<String> aliases) {
        List<String> inputNames = input.getRowType().getFieldNames();
        List<String> names = IntStream.range(0, expressions.size())
                .mapToObj(i -> expressions.get(i) instanceof Expr.ColumnRef column
                        ? inputNames.get(column.index())
                        : aliases.get(i))
                .toList();
        if (input instanceof Project below
                && (below.getProjects().stream().allMatch(RexInputRef.class::isInstance)
                        || (Plans.picksOnly(expressions)
                                && Set.copyOf(expressions).size() == expressions.size()))) {
            return project(below.getInput(), Expressions.substitute(expressions, RelParts.expressions(below)), names);
        }
        return expressions.size() == width(input) && expressions.equals(columns(input))
                ? input
                : LogicalProject.create(
                        input,
                        List.of(),
                        expressions.stream().map(Rex::of).toList(),
                        Types.distinctNames(names),
                        Set.of());
    }

    /** Adds columns after the input's own. */
    public static RelNode append(RelNode input, List<Expr> expressions) {
        return project(input, Expressions.concat(columns(input), expressions));
    }

    /** Keeps the first columns. */
    public static RelNode keep(RelNode input, int width) {
        return project(input, columns(input).subList(0, width));
    }

    /** Converts each column to the type of a field. */
    public static RelNode cast(RelNode input, List<Field> fields) {
        return project(input, Coerce.row(columns(input), fields), Field.names(fields));
    }

    /** Joins, by a kind that returns the left columns. Which side is collected is decided later. */
    public static Join join(JoinKind kind, RelNode left, RelNode right, Collection<Expr> conditions) {
        return join(kind, left, right, conditions, Expr.Literal.TRUE);
    }

    /** Does the same with a mark, which counts only for {@link JoinKind#MARK} */
    public static Join join(JoinKind kind, RelNode left, RelNode right, Collection<Expr> conditions, Expr mark) {
        if (kind == JoinKind.SEMI || kind == JoinKind.ANTI) {
            return semiJoin(
                    JoinRelType.valueOf(kind.name()), left, right, Exprs.conjuncts(Expressions.and(conditions)));
        }
        RexNode condition = Rex.condition(conditions);
        if (kind == JoinKind.SINGLE) {
            return new SingleJoin(left, right, condition);
        } else if (kind != JoinKind.MARK) {
            return LogicalJoin.create(left, right, List.of(), condition, Set.of(), JoinRelType.valueOf(kind.name()));
        }
        RexNode marked = RexUtil.composeConjunction(
                Rex.BUILDER, List.of(condition, Rex.call(MARK, Type.Scalar.BOOLEAN, List.of(Rex.of(mark)))));
        return LogicalJoin.create(left, right, List.of(), marked, Set.of(), JoinRelType.LEFT_MARK);
    }

    /** Filters the right side at once. Calcite's rule does not for an anti-join, and fails if the left side has no columns. */
    private static Join semiJoin(JoinRelType type, RelNode left, RelNode right, List<Expr> conjuncts) {
        int width = width(left);
        List<Expr> ofRight = conjuncts.stream()
                .filter(conjunct -> Expressions.readsColumn(conjunct)
                        && Expressions.readsOnly(conjunct, width, Integer.MAX_VALUE)
                        && !Expressions.isVolatile(conjunct))
                .toList();
        List<Expr> rest = conjuncts.stream()
                .filter(conjunct -> !ofRight.contains(conjunct))
                .toList();
        return LogicalJoin.create(
                left,
                filter(right, Expressions.shift(ofRight, -width)),
                List.of(),
                Rex.condition(rest),
                Set.of(),
                type);
    }

    /** Returns the keys, in the order given, and then the result of each call. */
    public static RelNode aggregate(RelNode input, List<Integer> keys, List<AggregateCall> calls) {
        ImmutableBitSet rising = ImmutableBitSet.of(keys);
        RelNode groups = LogicalAggregate.create(
                input,
                List.of(),
                rising,
                null,
                calls.stream().map(AggregateOperator::toCalcite).toList());
        List<Expr> columns = columns(groups);
        return project(
                groups,
                Expressions.concat(
                        keys.stream()
                                .map(key -> columns.get(rising.indexOf(key)))
                                .toList(),
                        Util.last(columns, calls.size())));
    }

    public static RelNode distinct(RelNode input) {
        return aggregate(input, Plans.range(0, width(input)), List.of());
    }

    /** Adds each row's number within its partition, from 1. */
    public static RelNode numberRows(RelNode input, List<Integer> partitionKeys, List<SortKey> order) {
        AggregateCall number =
                new AggregateCall("row_number", List.of(), false, OptionalInt.empty(), Type.Scalar.BIGINT);
        return new Window(
                input,
                partitionKeys,
                order,
                List.of(new WindowCall(number, WindowCall.Edge.PARTITION, WindowCall.Edge.CURRENT_ROW, false)));
    }

    /** Sorts, skips and limits, as {@link Plan.Sort} and {@link Plan.Limit} do. */
    public static RelNode sort(RelNode input, List<SortKey> keys, Expr offset, Expr count) {
        Set<Integer> seen = new HashSet<>();
        List<RelFieldCollation> order = keys.stream()
                .filter(key -> seen.add(key.column()))
                .map(key -> new RelFieldCollation(
                        key.column(),
                        key.descending()
                                ? RelFieldCollation.Direction.DESCENDING
                                : RelFieldCollation.Direction.ASCENDING,
                        key.nullsFirst()
                                ? RelFieldCollation.NullDirection.FIRST
                                : RelFieldCollation.NullDirection.LAST))
                .toList();
        RexNode skipped = RowCount.of(offset);
        RexNode kept = RowCount.of(count);
        return order.isEmpty() && skipped == null && kept == null
                ? input
                : LogicalSort.create(input, RelCollations.of(order), skipped, kept);
    }

    /** Returns the rows of all inputs, whose columns have the same types. */
    public static RelNode unionAll(List<RelNode> inputs) {
        return LogicalUnion.create(inputs, true);
    }
}
