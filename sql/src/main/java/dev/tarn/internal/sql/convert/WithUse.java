package dev.tarn.internal.sql.convert;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/** One use of a WITH query. Calcite gives each use a copy of its own. */
public final class WithUse extends SingleRel {
    private final Object identity;

    WithUse(RelNode copy, Object identity) {
        super(copy.getCluster(), copy.getTraitSet(), copy);
        this.identity = identity;
    }

    /** Returns an object that all the uses of this query share. */
    public Object identity() {
        return identity;
    }
}
