package dev.tarn.internal.sql.cost;

import dev.tarn.internal.sql.rel.Metadata;
import dev.tarn.internal.vector.table.Table;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;

/** Answers Calcite's questions while it optimizes one query. */
public final class Costs extends Metadata {
    private final Estimates estimates;
    private final IdentityHashMap<RelNode, Double> costs = new IdentityHashMap<>();
    private final IdentityHashMap<RelNode, RelOptPredicateList> predicates = new IdentityHashMap<>();

    /** @param tables numbered as the scans number them */
    public Costs(List<Table> tables) {
        this.estimates = new Estimates(tables);
    }

    public Estimates estimates() {
        return estimates;
    }

    @Override
    public Double getRowCount(RelNode rel) {
        return estimates.of(rel).rows();
    }

    /** Counts the rows that joins return, and those that they put into hash tables. The rest is the same in any order. */
    @Override
    public RelOptCost getCumulativeCost(RelNode rel) {
        return new RelOptCostImpl(cost(rel));
    }

    private double cost(RelNode rel) {
        if (!(rel instanceof Join join)) {
            return 0;
        }
        Double cost = costs.get(join);
        if (cost == null) {
            double collected = Math.min(getRowCount(join.getLeft()), getRowCount(join.getRight()));
            cost = getRowCount(join) + collected + cost(join.getLeft()) + cost(join.getRight());
            costs.put(join, cost);
        }
        return cost;
    }

    @Override
    public RelOptPredicateList getPulledUpPredicates(RelNode node) {
        RelNode rel = node.stripped();
        RelOptPredicateList known = predicates.get(rel);
        if (known == null) {
            known = Predicates.of(rel, this);
            predicates.put(rel, known);
        }
        return known;
    }
}
