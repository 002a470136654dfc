package dev.tarn.internal.vector.plan;

import java.util.function.IntUnaryOperator;

/** One column of an ORDER BY. */
public record SortKey(int column, boolean descending, boolean nullsFirst) {
    /** Returns the same key on an input whose columns have moved. */
    public SortKey remap(IntUnaryOperator place) {
        return new SortKey(place.applyAsInt(column), descending, nullsFirst);
    }
}
