package dev.tarn.oracle.duckdb;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Counts verdicts, and reports them by cause. */
final class Tally {
    private final Map<Verdict.Outcome, Map<String, List<String>>> examples = new EnumMap<>(Verdict.Outcome.class);
    private final Map<String, Integer> leftOut = new TreeMap<>();

    Tally() {
        for (Verdict.Outcome outcome : Verdict.Outcome.values()) {
            examples.put(outcome, new TreeMap<>());
        }
    }

    void add(String script, Recording.Query query, Verdict verdict) {
        examples.get(verdict.outcome())
                .computeIfAbsent(verdict.cause(), cause -> new ArrayList<>())
                .add("  %s:%d%n    %s%n    %s%n"
                        .formatted(script, query.line(), query.sql().replaceAll("\\s+", " "), verdict.detail()));
    }

    void leaveOut(String reason, int queries) {
        leftOut.merge(reason, queries, Integer::sum);
    }

    int count(Verdict.Outcome outcome) {
        return examples.get(outcome).values().stream().mapToInt(List::size).sum();
    }

    String summary() {
        int total = examples.keySet().stream().mapToInt(this::count).sum();
        StringBuilder text = new StringBuilder("%d queries that DuckDB answers%n".formatted(total));
        for (Verdict.Outcome outcome : examples.keySet()) {
            text.append("%6d %5.1f%% %s%n".formatted(count(outcome), 100.0 * count(outcome) / total, name(outcome)));
        }
        leftOut.forEach((reason, count) -> text.append("%6d left out: %s%n".formatted(count, reason)));
        return text.toString();
    }

    /** Writes the summary, and a file for each outcome: the commonest cause first, and its shortest example. */
    void write(Path directory) throws IOException {
        Files.createDirectories(directory);
        Files.writeString(directory.resolve("summary.txt"), summary());
        for (Verdict.Outcome outcome : examples.keySet()) {
            StringBuilder text = new StringBuilder();
            examples.get(outcome).entrySet().stream()
                    .sorted(Comparator.comparingInt(group -> -group.getValue().size()))
                    .forEach(group -> {
                        text.append("## %d: %s%n".formatted(group.getValue().size(), group.getKey()));
                        group.getValue().stream()
                                .sorted(Comparator.comparingInt(String::length))
                                .forEach(text::append);
                    });
            // A message that was cut may end in half a character.
            Files.write(
                    directory.resolve(name(outcome) + ".txt"), text.toString().getBytes(StandardCharsets.UTF_8));
        }
    }

    private static String name(Verdict.Outcome outcome) {
        return outcome.name().toLowerCase(Locale.ROOT);
    }
}
