package dev.tarn.internal.vector.table;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Rows as of one moment: a snapshot of a lake table, or a fixed list of files. Immutable and thread-safe. */
public interface Table {
    /** Returns the name for plans and messages, such as {@code logs.app_log}. */
    String name();

    TableSchema schema();

    /** Returns a rough row count for the planner, without reading data. */
    long estimatedRows();

    /** Returns how many distinct values columns had, by name, when the table was last analysed. It may read a small file. */
    default Map<String, Long> distinctCounts() {
        return Map.of();
    }

    /** Returns something only if the rows can be told from all others without reading them. Scans then have {@link Scan#parts}. */
    default Optional<Version> version() {
        return Optional.empty();
    }

    /** Two values that together decide a table's rows. The first stays the same while rows come and go. */
    record Version(Object definition, Object rows) {}

    /** Returns whether scans can give {@link ScanRequest#ROW_ID} and {@link Scan#fetch} rows by it cheaply. */
    boolean supportsFetch();

    /** Returns something only if a row's bucket follows from its values. */
    default Optional<Bucketing> bucketing() {
        return Optional.empty();
    }

    /** Returns whether scans can give {@link ScanRequest#paths}. */
    default boolean supportsPaths() {
        return false;
    }

    /** Returns whether scans can give {@link ScanRequest#WEIGHT}. */
    default boolean supportsWeight() {
        return false;
    }

    /**
     * Starts to find the data that may match, without blocking. The future does not allocate from any arena.
     */
    CompletableFuture<Scan> scan(ScanRequest request);
}
