package dev.tarn.internal.sql.rel;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;

/** An operator with one input that Calcite lacks, or has in a form that does not fit ours. */
public abstract sealed class Unary extends SingleRel permits Expand, Shared, Unnest, VolatileFilter, Window {
    Unary(RelNode input) {
        super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    }

    /** Returns this operator over another input with the same columns. */
    public abstract Unary over(RelNode other);

    /** Returns a condition on the output as one on the input, if it may as well be tested there. */
    public abstract Optional<Expr> below(Expr condition);

    /** Returns what tells this operator from others of its class over the same input. */
    abstract List<?> terms();

    @Override
    public final RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return over(sole(inputs));
    }

    @Override
    public final RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("terms", terms());
    }

    /** Returns the type of the input's columns followed by some more. */
    final RelDataType inputAnd(Stream<Type> added) {
        return Types.row(
                Stream.concat(Types.fields(input.getRowType()).stream(), added.map(type -> new Field("$", type)))
                        .toList());
    }
}
