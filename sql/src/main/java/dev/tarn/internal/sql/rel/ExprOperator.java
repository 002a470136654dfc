package dev.tarn.internal.sql.rel;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.util.function.Supplier;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function, cast or CASE, with those of its operands that are constant: {@code date_trunc('day', ts)} is the operator
 * {@code date_trunc('day', #0)} applied to {@code ts}. A constant is such an operator without operands.
 *
 * <p>So Calcite can move and compare a call, and knows whether it is volatile and whether it passes NULL on. It cannot fold or
 * simplify one, where its ideas of NaN, overflow and casts are not ours, and a long IN list costs it nothing.
 */
final class ExprOperator extends SqlSpecialOperator {
    private final Expr template;
    private final boolean deterministic;
    private final int hash;

    /** @param template its columns are the operands of a call */
    ExprOperator(Expr template) {
        super(
                template instanceof Expr.Call call
                        ? call.function()
                        : template.getClass().getSimpleName(),
                SqlKind.OTHER);
        this.template = template;
        this.deterministic = !Evaluators.isVolatile(template);
        this.hash = template.hashCode();
    }

    Expr template() {
        return template;
    }

    @Override
    public boolean isDeterministic() {
        return deterministic;
    }

    /** This is how an outer join learns that a filter above it discards its padded rows. */
    @Override
    public Supplier<Strong.Policy> getStrongPolicyInference() {
        return () -> passesNull() ? Strong.Policy.ANY : Strong.Policy.AS_IS;
    }

    private boolean passesNull() {
        if (template instanceof Expr.In in) {
            return in.candidates().stream().noneMatch(Expressions::readsColumn);
        }
        return template instanceof Expr.Cast
                || (template instanceof Expr.Call call
                        && !Functions.definitionOf(call).has(Definition.Trait.SEES_NULLS));
    }

    /** Two calls of {@code random()} are two values. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (deterministic
                        && other instanceof ExprOperator that
                        && hash == that.hash
                        && template.equals(that.template));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
