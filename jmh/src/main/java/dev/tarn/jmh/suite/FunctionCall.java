package dev.tarn.jmh.suite;

import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.function.scalar.Functions;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.harness.Workload;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A line of {@code functions.txt}: a function, called in Tarn's words and in DuckDB's.
 *
 * @param agrees whether the two must give the same values
 */
public record FunctionCall(String function, String ours, String theirs, boolean agrees) {
    private static final Pattern LINE = Pattern.compile("(\\S+)([:~]) (.+?)(?: <=> (.+))?");

    public static List<FunctionCall> all() throws IOException {
        return Workload.text("functions.txt")
                .lines()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .map(FunctionCall::parse)
                .toList();
    }

    private static FunctionCall parse(String line) {
        Matcher parts = LINE.matcher(line);
        if (!parts.matches()) {
            throw new IllegalArgumentException("This line of functions.txt is no call: " + line);
        }
        return new FunctionCall(
                parts.group(1),
                parts.group(3),
                Objects.requireNonNullElse(parts.group(4), parts.group(3)),
                parts.group(2).equals(":"));
    }

    /** Returns the functions of Tarn's libraries that DuckDB has too, under any of their names, but that no call is for. */
    public static List<String> uncalled(List<FunctionCall> calls, JdbcEngine duckDb) throws SQLException {
        Set<String> called = calls.stream().map(FunctionCall::function).collect(Collectors.toSet());
        Set<String> theirs = duckDb
                .query(
                        "SELECT function_name FROM duckdb_functions() WHERE function_type IN ('scalar', 'aggregate', 'macro')")
                .rows()
                .stream()
                .map(row -> String.valueOf(row.get(0)))
                .collect(Collectors.toSet());
        return Stream.<Definition<?>>concat(
                        Functions.library().definitions().stream(), Aggregates.library().definitions().stream())
                .map(Definition::names)
                .filter(names -> names.stream().anyMatch(theirs::contains))
                .map(names -> names.get(0))
                .filter(name -> !called.contains(name))
                .toList();
    }

    boolean isAggregate() {
        return Aggregates.library().names().contains(function);
    }
}
