package dev.tarn.internal.sql.validate;

import dev.tarn.internal.sql.typing.Windows;
import dev.tarn.internal.vector.expression.Expr;
import java.util.List;

/**
 * A window function, which Calcite takes for a scalar one. The operands are its arguments, its FILTER, the keys of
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

    /** The rows around each row, counted under ROWS and measured under RANGE. */
    public record Frame(boolean rows, Bound start, Bound end) {}

    /** All of a call but its operands. */
    public record Form(
            String function,
            int arguments,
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
        int keys = form.arguments() + (form.filtered() ? 1 : 0) + form.partitionKeys();
        return standIn(Windows.call(
                        form.function(),
                        operands.subList(0, form.arguments()),
                        operands.subList(keys, keys + form.order().size()))
                .type());
    }
}
