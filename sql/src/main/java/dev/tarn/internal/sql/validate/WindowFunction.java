package dev.tarn.internal.sql.validate;

import dev.tarn.internal.sql.typing.Windows;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.List;

/**
 * A window function, which Calcite takes for a scalar one. The operands are its arguments and their sort keys, its FILTER, the keys of
 * PARTITION BY and ORDER BY, and the offsets of its frame, as far as it has them.
 */
public final class WindowFunction extends TypedOperator {
    private final Form form;

    /** Where a frame starts or ends. */
    public enum Bound {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING;

        public boolean hasOffset() {
            return this == PRECEDING || this == FOLLOWING;
        }
    }

    /** What the offsets of a frame count or measure. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** The rows around each row. */
    public record Frame(Unit unit, Bound start, Bound end, WindowCall.Exclusion exclusion) {}

    /** All of a call but its operands. */
    public record Form(
            String function,
            int arguments,
            List<Direction> argumentOrder,
            boolean distinct,
            boolean filtered,
            boolean ignoresNulls,
            int partitionKeys,
            List<Direction> order,
            Frame frame) {}

    public WindowFunction(Form form) {
        super(form.toString());
        this.form = form;
    }

    public Form form() {
        return form;
    }

    @Override
    Expr apply(List<Expr> operands) {
        int keys = form.arguments() + form.argumentOrder().size() + (form.filtered() ? 1 : 0) + form.partitionKeys();
        return standIn(Windows.call(
                        form.function(),
                        operands.subList(0, form.arguments()),
                        operands.subList(keys, keys + form.order().size()))
                .type());
    }
}
