package dev.tarn.internal.sql.catalog;

/** A call of {@code range}: the numbers from {@code start} up to {@code stop}, which is left out. */
public record RangeSource(long start, long stop, long step) implements TableSource {}
