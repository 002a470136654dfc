package dev.tarn.internal.sql.rel;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.OrderBlindness;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.Plan;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/** Becomes a {@link Plan.Shared}. A query that is used twice is computed twice, unless the two results could differ. */
public final class Shared extends Unary {
    private final Object identity;

    private Shared(RelNode input, Object identity) {
        super(input);
        this.identity = identity;
    }

    /** Returns rows that are the same wherever in a statement they are used. */
    public static RelNode unlessRepeatable(RelNode rows) {
        return isRepeatable(rows) ? rows : of(rows);
    }

    /** Returns rows that are computed once, however often they are used. */
    public static RelNode of(RelNode rows) {
        return new Shared(rows, new Object());
    }

    private static boolean isRepeatable(RelNode node) {
        RelNode rel = node.stripped();
        return rel instanceof Shared
                || (!dependsOnArrival(rel)
                        && RelParts.evaluated(rel).noneMatch(Expressions::isVolatile)
                        && rel.getInputs().stream().allMatch(Shared::isRepeatable));
    }

    /** Threads deliver rows in any order, which decides between ties and which of several values comes first. */
    private static boolean dependsOnArrival(RelNode rel) {
        if (rel instanceof Window window) {
            List<Field> input = Rels.fields(window.getInput());
            return !window.calls().stream().allMatch(call -> OrderBlindness.holdsFor(call, input));
        } else if (rel instanceof Aggregate aggregate) {
            List<Field> input = Rels.fields(aggregate.getInput());
            return !RelParts.calls(aggregate).stream().allMatch(call -> OrderBlindness.holdsFor(call, input));
        }
        return RelParts.isLimit(rel);
    }

    public Object identity() {
        return identity;
    }

    @Override
    public Shared over(RelNode other) {
        return new Shared(other, identity);
    }

    /** The other readers need the rows that it drops. */
    @Override
    public Optional<Expr> below(Expr condition) {
        return Optional.empty();
    }

    @Override
    List<?> terms() {
        return List.of(identity);
    }
}
