package dev.tarn.jmh.states;

import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.LakeFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Queries, and the tables that they read.
 *
 * @param queries by their numbers
 * @param setup statements that every engine runs before them
 * @param warehouse where Tarn finds the tables
 * @param peersWarehouse where DuckDB finds them
 * @param views the statements by which it does
 * @param users how many users a query can ask for
 * @param database a copy of the tables in DuckDB's format, if it is to be timed on that too
 * @param guide the lake in which to find each user's files, if DuckDB is to be handed them for the first query too
 */
public record PreparedWorkload(
        String name,
        Map<Integer, String> queries,
        List<String> setup,
        Path warehouse,
        Path peersWarehouse,
        List<String> views,
        int users,
        @Nullable Path database,
        @Nullable LakeFiles guide) {
    boolean hasLookups() {
        return queries.values().stream().anyMatch(JdbcEngine::namesUser);
    }
}
