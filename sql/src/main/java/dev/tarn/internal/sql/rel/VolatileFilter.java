package dev.tarn.internal.sql.rel;

import dev.tarn.internal.vector.expression.Expr;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** A filter such as {@code random() < 0.1}, which must stay where it is. Several of Calcite's rules would move or copy it. */
public final class VolatileFilter extends Unary {
    private final Expr condition;

    public VolatileFilter(RelNode input, Expr condition) {
        super(input);
        this.condition = condition;
    }

    public Expr condition() {
        return condition;
    }

    @Override
    public VolatileFilter over(RelNode other) {
        return new VolatileFilter(other, condition);
    }

    @Override
    public Optional<Expr> below(Expr other) {
        return Optional.of(other);
    }

    @Override
    List<?> terms() {
        return List.of(condition);
    }
}
