package dev.tarn.internal.vector.join;

import dev.tarn.internal.vector.batch.LongVector;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.expr.Comparison;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.type.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Puts a join's build keys into a condition that a scan can prune by. */
final class JoinFilters {
    /** Past this many values, a list costs more to build than it is likely to prune. */
    private static final int MAX_LISTED = 32_768;

    private JoinFilters() {}

    /** Returns a list of the values if they are few, else their range, else TRUE. None of them is NULL. */
    static Expr of(Vector values, Expr probeKey) {
        Type type = probeKey.type();
        if (values.size() == 0) {
            return Expr.Literal.FALSE;
        }
        if (values.size() <= MAX_LISTED) {
            Set<Expr> distinct = new LinkedHashSet<>();
            for (int i = 0; i < values.size(); i++) {
                distinct.add(new Expr.Literal(values.getValue(i), type));
            }
            return new Expr.In(probeKey, List.copyOf(distinct));
        }
        if (!(values instanceof LongVector longs)) {
            return Expr.Literal.TRUE;
        }
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < longs.size(); i++) {
            min = Math.min(min, longs.get(i));
            max = Math.max(max, longs.get(i));
        }
        return new Expr.And(List.of(
                new Expr.Compare(Comparison.GREATER_OR_EQUAL, probeKey, new Expr.Literal(min, type)),
                new Expr.Compare(Comparison.LESS_OR_EQUAL, probeKey, new Expr.Literal(max, type))));
    }
}
