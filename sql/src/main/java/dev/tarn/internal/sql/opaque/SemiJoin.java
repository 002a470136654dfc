package dev.tarn.internal.sql.opaque;

/** Wraps the condition of a SEMI or ANTI JOIN, which Calcite takes for an inner join. */
public final class SemiJoin extends OpaqueOperator {
    private final boolean anti;

    public SemiJoin(boolean anti) {
        super(anti ? "anti join" : "semi join");
        this.anti = anti;
    }

    public boolean isAnti() {
        return anti;
    }

    @Override
    boolean isCondition() {
        return true;
    }
}
