package dev.tarn.internal.sql.catalog;

/**
 * A call of {@code range} or {@code generate_series}: the integers from {@code start} up to {@code stop}.
 *
 * @param function also names the column
 */
public record RangeSource(String function, long start, long stop, long step, boolean includesStop)
        implements TableSource {}
