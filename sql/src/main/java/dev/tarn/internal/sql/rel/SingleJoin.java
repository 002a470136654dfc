package dev.tarn.internal.sql.rel;

import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/** A left join in which a second match is an error, as for a subquery that stands for a value. It never becomes an inner join. */
public final class SingleJoin extends Join {
    public SingleJoin(RelNode left, RelNode right, RexNode condition) {
        super(
                left.getCluster(),
                left.getCluster().traitSetOf(Convention.NONE),
                List.of(),
                left,
                right,
                condition,
                Set.of(),
                JoinRelType.LEFT);
    }

    @Override
    public Join copy(
            RelTraitSet traits,
            RexNode condition,
            RelNode left,
            RelNode right,
            JoinRelType type,
            boolean semiJoinDone) {
        return new SingleJoin(left, right, condition);
    }
}
