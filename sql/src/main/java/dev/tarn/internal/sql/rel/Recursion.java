package dev.tarn.internal.sql.rel;

import dev.tarn.internal.vector.plan.Plan;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Becomes a {@link Plan.Recursion}. No condition goes into it: a row that is not wanted may still lead to one that is. */
public final class Recursion extends BiRel {
    private final boolean distinct;
    private final Object identity;

    public Recursion(RelNode anchor, RelNode step, boolean distinct, Object identity) {
        super(anchor.getCluster(), anchor.getCluster().traitSetOf(Convention.NONE), anchor, step);
        this.distinct = distinct;
        this.identity = identity;
    }

    /** Returns what the step of a recursion reads, with the columns of another node. */
    public static Leaf workingTable(RelNode like, Object identity) {
        return new Leaf(like.getCluster(), new Plan.WorkingTable(identity, Rels.fields(like)));
    }

    /** Returns the identity of the recursion whose working table a node is, or null for any other node. */
    public static @Nullable Object identityRead(RelNode rel) {
        return rel instanceof Leaf leaf && leaf.plan() instanceof Plan.WorkingTable table ? table.identity() : null;
    }

    public boolean isDistinct() {
        return distinct;
    }

    public Object identity() {
        return identity;
    }

    public Recursion over(RelNode anchor, RelNode step) {
        return new Recursion(anchor, step, distinct, identity);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return over(inputs.get(0), inputs.get(1));
    }

    @Override
    protected RelDataType deriveRowType() {
        return left.getRowType();
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("distinct", distinct).item("identity", identity);
    }
}
