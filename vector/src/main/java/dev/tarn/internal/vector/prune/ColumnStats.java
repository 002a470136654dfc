package dev.tarn.internal.vector.prune;

import dev.tarn.internal.vector.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a column within a partition, file, row group or page.
 *
 * <p>The bounds are physical values of the column's table type. They need not occur, but no value may lie outside
 * them in the order of {@link Values}, where NaN is highest: a source whose maximum ignores NaN must leave it out.
 *
 * @param min null when unknown
 * @param max null when unknown
 * @param mayHaveValues false only when every row is NULL
 */
public record ColumnStats(@Nullable Object min, @Nullable Object max, boolean mayHaveNulls, boolean mayHaveValues) {
    public static final ColumnStats UNKNOWN = new ColumnStats(null, null, true, true);
    public static final ColumnStats ALL_NULL = new ColumnStats(null, null, true, false);

    /** Describes rows that all have one value, as a partition's do. */
    public static ColumnStats exactly(@Nullable Object value) {
        return value == null ? ALL_NULL : new ColumnStats(value, value, false, true);
    }
}
