package dev.tarn.internal.sql.opaque;

import java.util.List;

/**
 * A window function, which Calcite takes for a scalar one. The operands are its arguments, its FILTER, the keys of
 * PARTITION BY and ORDER BY, and the offsets of its frame, as far as it has them.
 */
public final class OpaqueWindow extends OpaqueOperator {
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

    public OpaqueWindow(Form form) {
        super(form.toString());
        this.form = form;
    }

    public Form form() {
        return form;
    }
}
