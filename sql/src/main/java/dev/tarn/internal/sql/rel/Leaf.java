package dev.tarn.internal.sql.rel;

import dev.tarn.internal.vector.plan.Plan;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** A scan, constant rows or a working table, which are the same before and after lowering. */
public final class Leaf extends AbstractRelNode {
    private final Plan plan;

    /** @param plan a {@link Plan.TableScan}, {@link Plan.Rows} or {@link Plan.WorkingTable} */
    public Leaf(RelOptCluster cluster, Plan plan) {
        super(cluster, cluster.traitSetOf(Convention.NONE));
        this.plan = plan;
    }

    /** Returns null unless a node scans a table. */
    public static Plan.@Nullable TableScan scanOf(RelNode rel) {
        return rel instanceof Leaf leaf && leaf.plan instanceof Plan.TableScan scan ? scan : null;
    }

    public Plan plan() {
        return plan;
    }

    public Leaf with(Plan other) {
        return new Leaf(getCluster(), other);
    }

    @Override
    protected RelDataType deriveRowType() {
        return Types.row(plan.fields());
    }

    @Override
    public RelWriter explainTerms(RelWriter terms) {
        return terms.item("plan", plan);
    }
}
