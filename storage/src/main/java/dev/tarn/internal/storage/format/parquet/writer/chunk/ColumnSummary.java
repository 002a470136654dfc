package dev.tarn.internal.storage.format.parquet.writer.chunk;

import org.jspecify.annotations.Nullable;

/**
 * The exact statistics of one column of a file, as physical values. There are no bounds if the column is nested, if all
 * values are NULL, or if any is NaN.
 */
public record ColumnSummary(@Nullable Object min, @Nullable Object max, long nulls) {}
