package dev.tarn.internal.sql.optimize;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.cost.Costs;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Rex;
import dev.tarn.internal.sql.rel.Types;
import dev.tarn.internal.vector.expression.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.rules.DpHyp;
import org.apache.calcite.rel.rules.HyperEdge;
import org.apache.calcite.rel.rules.HyperGraph;

/** Tables and the conditions between pairs of them, as Calcite's join enumeration takes them. */
final class JoinGraph extends HyperGraph {
    /** @param conditions by the rising places of two tables, over the columns of all tables side by side. They must connect all. */
    JoinGraph(List<RelNode> tables, Map<List<Integer>, List<Expr>> conditions) {
        super(
                tables.get(0).getCluster(),
                tables.get(0).getTraitSet(),
                tables,
                0,
                edges(tables, conditions),
                Types.row(tables.stream()
                        .flatMap(table -> Rels.fields(table).stream())
                        .toList()));
    }

    private static List<HyperEdge> edges(List<RelNode> tables, Map<List<Integer>, List<Expr>> conditions) {
        Map<Integer, Integer> tableOf = new HashMap<>();
        Map<Integer, Integer> fieldOf = new HashMap<>();
        for (int table = 0; table < tables.size(); table++) {
            for (int field = 0; field < Rels.width(tables.get(table)); field++) {
                tableOf.put(tableOf.size(), table);
                fieldOf.put(fieldOf.size(), field);
            }
        }
        List<HyperEdge> edges = new ArrayList<>();
        conditions.forEach((pair, between) -> edges.addAll(HyperEdge.createHyperEdgesFromJoinConds(
                tableOf,
                fieldOf,
                between.stream().map(Rex::of).toList(),
                List.of(),
                JoinRelType.INNER,
                pair.get(1),
                tables.size())));
        return edges;
    }

    /** Returns joins that give the columns of all tables side by side. */
    RelNode cheapestTree(Costs costs) {
        DpHyp search = new DpHyp(this, Rules.BUILDER.create(getCluster(), null), costs, Integer.MAX_VALUE);
        search.startEnumerateJoin();
        return requireNonNull(search.getBestPlan());
    }
}
