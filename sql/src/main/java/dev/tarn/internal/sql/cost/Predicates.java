package dev.tarn.internal.sql.cost;

import dev.tarn.internal.sql.algebra.Conditions;
import dev.tarn.internal.sql.rel.Leaf;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Rex;
import dev.tarn.internal.sql.rel.Unnest;
import dev.tarn.internal.sql.rel.VolatileFilter;
import dev.tarn.internal.sql.rel.Window;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.metadata.RelMdPredicates;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Finds conditions on single columns that all rows of an operator meet. If {@code d.ds = '20260301'} is one and a join demands
 * {@code l.ds = d.ds}, then {@code l.ds = '20260301'} may filter, and prune, the other table.
 *
 * <p>Calcite does the reasoning. Left alone, it would also copy {@code CAST(s AS INT) > 0} to a table where that fails.
 */
final class Predicates {
    private static final RelMdPredicates CALCITE = new RelMdPredicates();
    /** Calcite's time goes with the square of the length of an OR. An IN list counts as one node. */
    private static final int MOST_NODES = 200;

    private Predicates() {}

    static RelOptPredicateList of(RelNode rel, RelMetadataQuery metadata) {
        RelOptPredicateList all = unsifted(rel, metadata);
        return RelOptPredicateList.of(
                Rex.BUILDER,
                copyable(all.pulledUpPredicates),
                copyable(all.leftInferredPredicates),
                copyable(all.rightInferredPredicates));
    }

    private static RelOptPredicateList unsifted(RelNode rel, RelMetadataQuery metadata) {
        Plan.TableScan scan = Leaf.scanOf(rel);
        if (scan != null) {
            return RelOptPredicateList.of(
                    Rex.BUILDER,
                    copyable(scan.filters().stream()
                            .filter(filter -> Exprs.columns(filter).stream().allMatch(scan.columns()::contains))
                            .map(filter -> Rex.of(Exprs.remap(filter, scan.columns()::indexOf)))
                            .toList()));
        } else if (rel instanceof Filter filter) {
            return CALCITE.getPredicates(filter, metadata);
        } else if (rel instanceof Project project) {
            return CALCITE.getPredicates(project, metadata);
        } else if (rel instanceof Aggregate aggregate) {
            return CALCITE.getPredicates(aggregate, metadata);
        } else if (rel instanceof Join join) {
            return join(join, metadata);
        }
        return rel instanceof Sort || rel instanceof Window || rel instanceof Unnest || rel instanceof VolatileFilter
                ? RelOptPredicateList.of(
                        Rex.BUILDER, metadata.getPulledUpPredicates(rel.getInput(0)).pulledUpPredicates)
                : RelOptPredicateList.EMPTY;
    }

    private static RelOptPredicateList join(Join join, RelMetadataQuery metadata) {
        if (join.getInputs().stream()
                .allMatch(input ->
                        metadata.getPulledUpPredicates(input).pulledUpPredicates.isEmpty())) {
            return RelOptPredicateList.EMPTY;
        }
        // These keep their unmatched left rows, so only the right side may learn anything. Calcite lets an anti-join's
        // left learn too.
        boolean likeLeft = join.getJoinType() == JoinRelType.ANTI || join.getJoinType() == JoinRelType.LEFT_MARK;
        return CALCITE.getPredicates(
                likeLeft ? Rels.join(JoinKind.LEFT, join.getLeft(), join.getRight(), RelParts.conjuncts(join)) : join,
                metadata);
    }

    /** No value equals NULL, so there is no use in knowing that one is. */
    private static List<RexNode> copyable(List<RexNode> predicates) {
        return predicates.stream()
                .filter(predicate -> predicate.nodeCount() <= MOST_NODES
                        && predicate.getKind() != SqlKind.IS_NULL
                        && RelOptUtil.InputFinder.bits(predicate).cardinality() == 1
                        && isOurs(predicate)
                        && !takesTruthAsValue(predicate)
                        && Conditions.isHarmless(Rex.toExpr(predicate)))
                .toList();
    }

    private static boolean isOurs(RexNode node) {
        return node instanceof RexInputRef
                || (Rex.isKnown(node) && ((RexCall) node).getOperands().stream().allMatch(Predicates::isOurs));
    }

    /** We type {@code x IS NULL} as nullable, and with assertions on, Calcite objects when it asks whether that is NULL. */
    private static boolean takesTruthAsValue(RexNode node) {
        boolean connects = node.isA(Set.of(SqlKind.AND, SqlKind.OR, SqlKind.NOT));
        return node instanceof RexCall call
                && call.getOperands().stream()
                        .anyMatch(operand -> takesTruthAsValue(operand)
                                || (!connects && operand instanceof RexCall && !operand.isA(SqlKind.OTHER)));
    }
}
