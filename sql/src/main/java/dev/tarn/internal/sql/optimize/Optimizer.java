package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.cost.Costs;
import dev.tarn.internal.sql.lower.Lowering;
import dev.tarn.internal.sql.rel.Metadata;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Table;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.plan.hep.HepProgramBuilder;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;

/** Takes a query through the steps of optimization, each of which keeps its columns, and lowers it. */
public final class Optimizer {
    /** A condition crosses one join in each round. */
    private static final int MOST_INFERENCE_ROUNDS = 4;

    private Optimizer() {}

    /** Leaves the query as it is, so that several threads may optimize it at once. */
    public static Plan optimize(Relation query, List<Table> tables) {
        RelOptCluster cluster = Metadata.newCluster(() -> new Costs(tables));
        RelNode rel = Preparation.copy(query.rel(), cluster);
        int joins = countJoins(rel);
        if (joins == 0) {
            rel = run(rel, List.of(Rules.PUSHDOWN, Rules.LIMITS_AND_AGGREGATES));
        } else {
            // The rules for joins take time by the number of columns.
            rel = run(Trimmer.apply(rel), List.of(Rules.PUSHDOWN));
            rel = run(FilterRules.splitAlternatives(rel), laterRules(Math.min(joins, MOST_INFERENCE_ROUNDS)));
            cluster.invalidateMetadataQuery();
            Costs costs = (Costs) cluster.getMetadataQuery();
            rel = SemiJoins.sink(rel, costs);
            rel = JoinOrder.apply(rel, costs);
            rel = JoinKeys.apply(rel, costs);
        }
        return Lowering.lower(query.with(Trimmer.apply(rel)));
    }

    private static List<List<RelOptRule>> laterRules(int inferenceRounds) {
        List<List<RelOptRule>> stages = new ArrayList<>(List.of(Rules.PUSHDOWN));
        for (int round = 0; round < inferenceRounds; round++) {
            stages.addAll(List.of(Rules.INFERENCE, Rules.PUSHDOWN));
        }
        stages.addAll(List.of(Rules.MARKS, Rules.LIMITS_AND_AGGREGATES));
        return stages;
    }

    /** Applies the rules of each stage until none matches. */
    private static RelNode run(RelNode rel, List<List<RelOptRule>> stages) {
        HepProgramBuilder program = HepProgram.builder();
        stages.forEach(program::addRuleCollection);
        HepPlanner planner = new HepPlanner(program.build());
        planner.setLargePlanMode(true);
        planner.setRoot(rel);
        return planner.findBestExp();
    }

    private static int countJoins(RelNode rel) {
        return (rel instanceof Join ? 1 : 0)
                + rel.getInputs().stream().mapToInt(Optimizer::countJoins).sum();
    }
}
