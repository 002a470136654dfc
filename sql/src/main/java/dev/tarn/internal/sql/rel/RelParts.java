package dev.tarn.internal.sql.rel;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Takes relational operators apart, into our expressions, and puts them together again with other parts. */
public final class RelParts {
    private RelParts() {}

    public static List<Expr> expressions(Project project) {
        return Rex.toExprs(project.getProjects());
    }

    /** Returns what a node's columns are in terms of {@link #belowProjection}. */
    public static List<Expr> outputs(RelNode rel) {
        return rel instanceof Project project ? expressions(project) : Rels.columns(rel);
    }

    public static RelNode belowProjection(RelNode rel) {
        return rel instanceof Project project ? project.getInput() : rel;
    }

    public static List<Expr> conjuncts(Filter filter) {
        return Exprs.conjuncts(Rex.toExpr(filter.getCondition()));
    }

    public static List<Expr> conjuncts(Join join) {
        return Exprs.conjuncts(Expressions.and(RelOptUtil.conjunctions(join.getCondition()).stream()
                .filter(conjunct -> !isMark(conjunct))
                .map(Rex::toExpr)
                .toList()));
    }

    /** Returns TRUE for any but a mark join. */
    public static Expr mark(Join join) {
        return RelOptUtil.conjunctions(join.getCondition()).stream()
                .filter(RelParts::isMark)
                .map(mark -> Rex.toExpr(((RexCall) mark).getOperands().get(0)))
                .findAny()
                .orElse(Expr.Literal.TRUE);
    }

    private static boolean isMark(RexNode conjunct) {
        return conjunct instanceof RexCall call && call.getOperator().equals(Rels.MARK);
    }

    public static JoinKind kind(Join join) {
        if (join instanceof SingleJoin) {
            return JoinKind.SINGLE;
        }
        return join.getJoinType() == JoinRelType.LEFT_MARK
                ? JoinKind.MARK
                : JoinKind.valueOf(join.getJoinType().name());
    }

    public static List<Integer> keys(Aggregate aggregate) {
        return aggregate.getGroupSet().asList();
    }

    public static List<AggregateCall> calls(Aggregate aggregate) {
        return aggregate.getAggCallList().stream().map(AggregateOperator::of).toList();
    }

    public static List<SortKey> order(Sort sort) {
        return sort.getCollation().getFieldCollations().stream()
                .map(key -> new SortKey(
                        key.getFieldIndex(),
                        key.getDirection().isDescending(),
                        key.nullDirection == RelFieldCollation.NullDirection.FIRST))
                .toList();
    }

    /** Returns whether a node has a LIMIT or an OFFSET. */
    public static boolean isLimit(RelNode rel) {
        return rel instanceof Sort sort && (sort.offset != null || sort.fetch != null);
    }

    /** Returns whether a node sorts, and keeps every row. */
    public static boolean onlySorts(RelNode rel) {
        return rel instanceof Sort && !isLimit(rel);
    }

    /** Returns every expression that a node evaluates, without those of its inputs. */
    public static Stream<Expr> evaluated(RelNode rel) {
        if (rel instanceof Leaf leaf) {
            return leaf.plan().evaluated();
        } else if (rel instanceof Filter filter) {
            return conjuncts(filter).stream();
        } else if (rel instanceof VolatileFilter filter) {
            return Stream.of(filter.condition());
        } else if (rel instanceof Project project) {
            return expressions(project).stream();
        } else if (rel instanceof Join join) {
            return Stream.concat(conjuncts(join).stream(), Stream.of(mark(join)));
        } else if (rel instanceof Expand expand) {
            return expand.projections().stream().flatMap(List::stream);
        }
        return rel instanceof Sort sort ? Stream.of(sort.offset, sort.fetch).map(RowCount::valueOf) : Stream.empty();
    }

    /** Returns whether a node, or any below it, passes a test. */
    public static boolean contains(RelNode rel, Predicate<RelNode> test) {
        return test.test(rel) || rel.getInputs().stream().anyMatch(input -> contains(input, test));
    }

    /** Rebuilds a node over new inputs, which must have the columns of the old ones. It joins their cluster. */
    public static RelNode mapInputs(RelNode rel, UnaryOperator<RelNode> change) {
        List<RelNode> inputs = rel.getInputs().stream().map(change).toList();
        return inputs.equals(rel.getInputs()) ? rel : rebuild(rel, inputs, UnaryOperator.identity());
    }

    /** As {@link #mapInputs}, for a node that is no leaf, and also replaces its expressions by others of their types. */
    public static RelNode rebuild(RelNode rel, List<RelNode> inputs, UnaryOperator<Expr> change) {
        UnaryOperator<List<Expr>> changeAll =
                exprs -> exprs.stream().map(change).toList();
        RelNode input = inputs.get(0);
        if (rel instanceof Filter filter) {
            return Rels.filter(input, changeAll.apply(conjuncts(filter)));
        } else if (rel instanceof Project project) {
            return Rels.project(
                    input,
                    changeAll.apply(expressions(project)),
                    project.getRowType().getFieldNames());
        } else if (rel instanceof Join join) {
            return Rels.join(
                    kind(join), input, inputs.get(1), changeAll.apply(conjuncts(join)), change.apply(mark(join)));
        } else if (rel instanceof Aggregate aggregate) {
            return Rels.aggregate(input, keys(aggregate), calls(aggregate));
        } else if (rel instanceof Sort sort) {
            return Rels.sort(
                    input,
                    order(sort),
                    change.apply(RowCount.valueOf(sort.offset)),
                    change.apply(RowCount.valueOf(sort.fetch)));
        } else if (rel instanceof Union) {
            return Rels.unionAll(inputs);
        } else if (rel instanceof Recursion recursion) {
            return recursion.over(input, inputs.get(1));
        } else if (rel instanceof Unary own) {
            // What these evaluate holds no parameter.
            return own.over(input);
        }
        throw new IllegalStateException("no way to rebuild " + rel.getRelTypeName());
    }
}
