package dev.tarn.internal.sql.rel;

import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/** A join that is to collect its left input, and stream the right one past it. Every other join collects its right input. */
public final class BuildLeftJoin extends Join {
    public BuildLeftJoin(RelNode left, RelNode right, RexNode condition, JoinRelType type) {
        super(
                left.getCluster(),
                left.getCluster().traitSetOf(Convention.NONE),
                List.of(),
                left,
                right,
                condition,
                Set.of(),
                type);
    }

    @Override
    public Join copy(
            RelTraitSet traits,
            RexNode condition,
            RelNode left,
            RelNode right,
            JoinRelType type,
            boolean semiJoinDone) {
        return new BuildLeftJoin(left, right, condition, type);
    }
}
