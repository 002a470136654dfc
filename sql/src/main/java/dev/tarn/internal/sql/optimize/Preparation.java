package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.algebra.Conditions;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.Leaf;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Shared;
import dev.tarn.internal.sql.rel.VolatileFilter;
import dev.tarn.internal.vector.expression.Expr;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;

/** Copies a query into the optimizer's cluster, in the form that the rules expect. */
final class Preparation {
    private final RelOptCluster cluster;
    private final Map<Object, Integer> readers = new HashMap<>();

    private Preparation(RelOptCluster cluster) {
        this.cluster = cluster;
    }

    static RelNode copy(RelNode query, RelOptCluster cluster) {
        Preparation preparation = new Preparation(cluster);
        preparation.countReaders(query);
        return preparation.copy(query);
    }

    private void countReaders(RelNode rel) {
        if (!(rel instanceof Shared shared) || readers.merge(shared.identity(), 1, Integer::sum) == 1) {
            rel.getInputs().forEach(this::countReaders);
        }
    }

    private RelNode copy(RelNode rel) {
        if (rel instanceof Leaf leaf) {
            return new Leaf(cluster, leaf.plan());
        }
        List<RelNode> inputs = rel.getInputs().stream().map(this::copy).toList();
        if (rel instanceof Shared shared && readers.getOrDefault(shared.identity(), 1) == 1) {
            return inputs.get(0);
        } else if (rel instanceof Filter filter) {
            return filter(inputs.get(0), split(RelParts.conjuncts(filter)));
        } else if (rel instanceof Join join) {
            return Rels.join(
                    RelParts.kind(join),
                    inputs.get(0),
                    inputs.get(1),
                    split(RelParts.conjuncts(join)),
                    RelParts.mark(join));
        }
        RelNode copy = RelParts.rebuild(rel, inputs, UnaryOperator.identity());
        return copy instanceof Aggregate aggregate ? BitmapFusion.apply(aggregate) : copy;
    }

    private static List<Expr> split(List<Expr> conjuncts) {
        return Conditions.split(Expressions.and(conjuncts));
    }

    private static RelNode filter(RelNode input, List<Expr> conjuncts) {
        List<Expr> fixed = conjuncts.stream().filter(Expressions::isVolatile).toList();
        RelNode rows = Rels.filter(
                input,
                conjuncts.stream()
                        .filter(conjunct -> !Expressions.isVolatile(conjunct))
                        .toList());
        return fixed.isEmpty() ? rows : new VolatileFilter(rows, Expressions.and(fixed));
    }
}
