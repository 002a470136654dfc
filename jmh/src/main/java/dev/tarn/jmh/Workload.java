package dev.tarn.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads workloads: files of queries, each ending its last line with a semicolon, in which {@code :user} stands for a user id. */
final class Workload {
    private Workload() {}

    static List<String> lookup() throws IOException {
        return builtIn("lookup.sql");
    }

    /** Returns the queries of a file, or without one the given ones. */
    static List<String> ofFile(@Nullable Path file, List<String> otherwise) throws IOException {
        return file == null ? otherwise : queries(Files.readString(file));
    }

    static List<String> dashboard() throws IOException {
        return builtIn("dashboard.sql");
    }

    /** Returns the wordings of each question, which a comment heads. */
    static List<List<String>> events() throws IOException {
        return Pattern.compile("(?m)^--.*")
                .splitAsStream(text("events.sql"))
                .map(Workload::queries)
                .filter(wordings -> !wordings.isEmpty())
                .toList();
    }

    private static List<String> builtIn(String name) throws IOException {
        return queries(text(name));
    }

    private static String text(String name) throws IOException {
        try (InputStream in = requireNonNull(Workload.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    static List<String> queries(String script) {
        return Pattern.compile("(?m);\\s*$")
                .splitAsStream(script.replaceAll("(?m)^--.*", ""))
                .map(String::strip)
                .filter(sql -> !sql.isEmpty())
                .toList();
    }
}
