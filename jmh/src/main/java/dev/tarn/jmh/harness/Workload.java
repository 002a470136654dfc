package dev.tarn.jmh.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads workloads: files of queries, each ending its last line with a semicolon, in which {@code :user} stands for a user id. */
public final class Workload {
    public static final String LABEL = "NAME|FILE";

    private static final Set<String> BUILT_IN =
            Set.of("lookup", "analytics", "dashboard", "service", "service-extra", "quadratic");

    private Workload() {}

    public static List<String> lookup() throws IOException {
        return builtIn("lookup.sql");
    }

    /** Returns the queries of a built-in workload, or else of a file. */
    public static List<String> named(String name) throws IOException {
        return BUILT_IN.contains(name) ? builtIn(name + ".sql") : queries(Files.readString(Path.of(name)));
    }

    public static List<String> named(@Nullable String name, List<String> otherwise) throws IOException {
        return name == null ? otherwise : named(name);
    }

    /** Returns the numbers of the queries to run, counted from 1: those chosen, or else all. */
    public static List<Integer> numbers(List<String> queries, List<Integer> chosen) {
        List<Integer> all = IntStream.rangeClosed(1, queries.size()).boxed().toList();
        if (!all.containsAll(chosen)) {
            throw new IllegalArgumentException("--query takes numbers from 1 to %d.".formatted(queries.size()));
        }
        return chosen.isEmpty() ? all : chosen;
    }

    public static List<String> dashboard() throws IOException {
        return builtIn("dashboard.sql");
    }

    /** Returns the wordings of each question, which a comment heads. */
    public static List<List<String>> events() throws IOException {
        return Pattern.compile("(?m)^--.*")
                .splitAsStream(text("events.sql"))
                .map(Workload::queries)
                .filter(wordings -> !wordings.isEmpty())
                .toList();
    }

    private static List<String> builtIn(String name) throws IOException {
        return queries(text(name));
    }

    public static String text(String name) throws IOException {
        try (InputStream in = requireNonNull(Workload.class.getResourceAsStream("/dev/tarn/jmh/" + name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    public static List<String> queries(String script) {
        return Pattern.compile("(?m);\\s*$")
                .splitAsStream(script.replaceAll("(?m)^--.*", ""))
                .map(String::strip)
                .filter(sql -> !sql.isEmpty())
                .toList();
    }
}
