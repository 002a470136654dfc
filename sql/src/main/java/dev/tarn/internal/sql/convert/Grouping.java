package dev.tarn.internal.sql.convert;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** An aggregation whose grouping sets may repeat, as they may in SQL but not in Calcite's algebra. */
public final class Grouping extends Aggregate {
    private final List<ImmutableBitSet> sets;

    Grouping(RelNode input, ImmutableBitSet keys, List<ImmutableBitSet> sets, List<AggregateCall> calls) {
        super(input.getCluster(), input.getCluster().traitSet(), List.of(), input, keys, null, calls);
        this.sets = sets;
    }

    public List<ImmutableBitSet> sets() {
        return sets;
    }

    @Override
    public Aggregate copy(
            RelTraitSet traits,
            RelNode input,
            ImmutableBitSet keys,
            @Nullable List<ImmutableBitSet> ignored,
            List<AggregateCall> calls) {
        return new Grouping(input, keys, sets, calls);
    }
}
