package dev.tarn.internal.vector.table;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import java.util.ArrayList;
import java.util.List;

/**
 * A part of a column, such as {@code client.os} or {@code args['order_id']}, that a scan gives as one more column.
 *
 * <p>It is stated twice. The steps are for a reader that can go straight to the part. The expression is for one that can take only
 * the first few steps, or none.
 *
 * @param column the table column that it starts from
 * @param value computes the part from that column. It has one node for each step but the last, each the first operand of the next.
 */
public record ColumnPath(int column, List<PathStep> steps, Expr value, Environment environment) {
    public Type type() {
        return value.type();
    }

    public boolean mayFail() {
        return steps.stream().anyMatch(PathStep::mayFail);
    }

    /** Returns an expression for the part, over a batch whose one column is what the first {@code taken} steps lead to. */
    public Expr after(int taken) {
        int depth = 0;
        for (Expr node = value;
                !node.operands().isEmpty();
                node = node.operands().get(0)) {
            depth++;
        }
        return top(value, depth - taken);
    }

    private static Expr top(Expr expr, int nodes) {
        if (nodes == 0) {
            return new Expr.ColumnRef(0, expr.type());
        }
        List<Expr> operands = new ArrayList<>(expr.operands());
        operands.set(0, top(operands.get(0), nodes - 1));
        return expr.withOperands(operands);
    }
}
