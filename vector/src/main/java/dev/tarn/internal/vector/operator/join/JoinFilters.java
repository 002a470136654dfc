package dev.tarn.internal.vector.operator.join;

import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.ExprCondition;
import dev.tarn.internal.vector.table.Condition;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;

/** Puts a join's build keys into a condition that a scan can prune and filter by. */
final class JoinFilters {
    /** Past this many values, a list costs more to build than it is likely to prune. */
    private static final int MAX_LISTED = 32_768;

    /** Integers still have their range to prune by. */
    private static final int MAX_LISTED_INTEGERS = 8192;

    /** Up to this many integers, their list filters the rows too. */
    private static final int FEW = 16;

    /** Making a sieve holds up the probe, and a larger one outgrows the CPU's cache. */
    private static final int MAX_SIEVED = 4 << 20;

    private JoinFilters() {}

    /** Takes values of which none is NULL. */
    static Optional<Condition> of(Vector values, Expr probeKey, Environment environment, Arena arena) {
        if (!(values instanceof LongVector longs) || values.size() <= FEW) {
            return values.size() > MAX_LISTED
                    ? Optional.empty()
                    : Optional.of(ExprCondition.of(list(values, probeKey), environment));
        }
        LongSummaryStatistics range = new LongSummaryStatistics();
        for (int i = 0; i < longs.size(); i++) {
            Cancellation.checkAt(i);
            range.accept(longs.get(i));
        }
        Condition bounds = ExprCondition.of(
                values.size() <= MAX_LISTED_INTEGERS ? list(values, probeKey) : between(range, probeKey), environment);
        return Optional.of(
                values.size() > MAX_SIEVED
                        ? bounds
                        : new KeySieve(longs, range, bounds.constraint(), probeKey, environment, arena));
    }

    private static Expr list(Vector values, Expr probeKey) {
        Set<Expr> distinct = new LinkedHashSet<>();
        for (int i = 0; i < values.size(); i++) {
            distinct.add(new Expr.Literal(values.getValue(i), probeKey.type()));
        }
        return distinct.isEmpty() ? Expr.Literal.FALSE : new Expr.In(probeKey, List.copyOf(distinct));
    }

    private static Expr between(LongSummaryStatistics range, Expr probeKey) {
        return new Expr.And(List.of(
                new Expr.Compare(
                        Comparison.GREATER_OR_EQUAL, probeKey, new Expr.Literal(range.getMin(), probeKey.type())),
                new Expr.Compare(
                        Comparison.LESS_OR_EQUAL, probeKey, new Expr.Literal(range.getMax(), probeKey.type()))));
    }
}
