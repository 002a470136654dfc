package dev.tarn.internal.sql.rewrite;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Rex;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.JoinKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelDigest;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;

/**
 * Filters, projections and inner joins, flattened so that their order and wording no longer matter: some leaves, the
 * conditions on them, and the outputs. Any other operator is a leaf, and matches only its equal.
 *
 * @param leaves the number of each one's first column, by which the expressions know it
 */
record QueryBlock(Set<Integer> leaves, List<Expr> conditions, List<Expr> outputs) {
    /** Projections that build on each other could otherwise grow exponentially. */
    private static final int LARGEST_EXPRESSION = 1000;

    /** Gives the columns of a leaf the same numbers in every block. */
    static final class Numbering {
        private final Map<Leaf, Integer> firstColumns = new HashMap<>();
        private int columns;

        /** A self-join has a plan more than once. */
        private record Leaf(RelDigest plan, int occurrence) {}

        QueryBlock flatten(RelNode plan) {
            return flatten(plan, new HashMap<>());
        }

        private QueryBlock flatten(RelNode plan, Map<RelDigest, Integer> seen) {
            if (RelParts.evaluated(plan).anyMatch(Expressions::isVolatile)) {
                return leaf(plan, seen);
            } else if (plan instanceof Filter filter) {
                return flatten(filter.getInput(), seen).where(Rex.toExpr(filter.getCondition()));
            } else if (plan instanceof Project project) {
                QueryBlock input = flatten(project.getInput(), seen);
                List<Expr> outputs = Expressions.substitute(RelParts.expressions(project), input.outputs);
                return outputs.stream().allMatch(output -> Expressions.size(output) <= LARGEST_EXPRESSION)
                        ? new QueryBlock(input.leaves, input.conditions, outputs)
                        : leaf(plan, seen);
            } else if (plan instanceof Join join && RelParts.kind(join) == JoinKind.INNER) {
                return flatten(join.getLeft(), seen)
                        .beside(flatten(join.getRight(), seen))
                        .where(Expressions.and(RelParts.conjuncts(join)));
            }
            return leaf(plan, seen);
        }

        private QueryBlock leaf(RelNode plan, Map<RelDigest, Integer> seen) {
            int first = firstColumns.computeIfAbsent(
                    new Leaf(plan.getRelDigest(), seen.merge(plan.getRelDigest(), 1, Integer::sum)), leaf -> {
                        int free = columns;
                        columns += Rels.width(plan) + 1;
                        return free;
                    });
            return new QueryBlock(Set.of(first), List.of(), Expressions.shift(Rels.columns(plan), first));
        }
    }

    private QueryBlock where(Expr condition) {
        return new QueryBlock(
                leaves,
                Expressions.concat(conditions, Exprs.conjuncts(Expressions.substitute(condition, outputs))),
                outputs);
    }

    private QueryBlock beside(QueryBlock other) {
        Set<Integer> both = new HashSet<>(leaves);
        both.addAll(other.leaves);
        return new QueryBlock(
                both, Expressions.concat(conditions, other.conditions), Expressions.concat(outputs, other.outputs));
    }

    /** Returns what spells an expression in one way: of columns that the conditions make equal the lowest, and constants on the right. */
    UnaryOperator<Expr> spelling() {
        Map<Integer, Integer> lower = new HashMap<>();
        for (Expr condition : conditions) {
            if (isEquality(condition)) {
                int[] sides = Exprs.columns(condition).stream()
                        .map(column -> lowest(column, lower))
                        .sorted()
                        .distinct()
                        .toArray();
                if (sides.length == 2) {
                    lower.put(sides[1], sides[0]);
                }
            }
        }
        return expr -> Exprs.rewrite(Exprs.remap(expr, column -> lowest(column, lower)), QueryBlock::oriented);
    }

    /** Equal doubles, such as the two zeros, can still be told apart. */
    static boolean isEquality(Expr condition) {
        return condition instanceof Expr.Compare compare
                && compare.comparison() == Comparison.EQUAL
                && Plans.picksOnly(compare.operands())
                && compare.left().type().layout() != Layout.DOUBLE
                && !compare.left().type().isNested();
    }

    private static int lowest(int column, Map<Integer, Integer> lower) {
        Integer next = lower.get(column);
        return next == null ? column : lowest(next, lower);
    }

    private static Expr oriented(Expr node) {
        return node instanceof Expr.Compare compare && rank(compare.left()) > rank(compare.right())
                ? new Expr.Compare(
                        compare.comparison().mirrored(), /* left= */ compare.right(), /* right= */ compare.left())
                : node;
    }

    private static int rank(Expr side) {
        return Exprs.columns(side).stream().min().orElse(Integer.MAX_VALUE);
    }
}
