package dev.tarn.jmh.results;

import dev.tarn.jmh.engine.JdbcEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that a run measured.
 *
 * <p>Its file has notes after {@code #}, a header, and a line for each series, with tabs between the fields. Each fork has a field of its own, with spaces between the values.
 */
public record Results(List<String> notes, List<Series> series) {
    public static final String TARN = "Tarn";
    public static final String BASELINE = "Baseline Tarn";

    private static final String HEADER = "workload\tstate\tengine\tmeasure\tforks";
    private static final String NOTE = "# ";

    /** Two engines on a workload. Ratios are the peer's time over ours. */
    record Pair(String workload, String ours, String peer) {}

    public void write(Path file) throws IOException {
        List<String> lines = new ArrayList<>();
        notes.forEach(note -> lines.add(NOTE + note));
        lines.add(HEADER);
        for (Series one : series) {
            Stream<String> forks = one.forks().stream()
                    .map(runs -> runs.stream()
                            .map(value -> String.format(Locale.ROOT, "%.3f", value))
                            .collect(Collectors.joining(" ")));
            lines.add(
                    Stream.concat(Stream.of(one.workload(), one.state().toString(), one.engine(), one.measure()), forks)
                            .collect(Collectors.joining("\t")));
        }
        Files.write(file, lines);
    }

    /** Reads the files of some runs. Where two have a workload in the same state, the later one counts. */
    public static Results read(List<Path> files) throws IOException {
        List<String> notes = new ArrayList<>();
        Map<Map.Entry<String, State>, List<Series>> groups = new LinkedHashMap<>();
        for (Path file : files) {
            Map<Map.Entry<String, State>, List<Series>> own = new LinkedHashMap<>();
            List<String> lines = Files.readAllLines(file);
            for (int i = 0; i < lines.size(); i++) {
                String line = lines.get(i);
                if (line.startsWith(NOTE)) {
                    notes.add(line.substring(NOTE.length()));
                } else if (!line.equals(HEADER)) {
                    Series one = parse(line, file, i + 1);
                    own.computeIfAbsent(Map.entry(one.workload(), one.state()), key -> new ArrayList<>())
                            .add(one);
                }
            }
            groups.putAll(own);
        }
        if (groups.isEmpty()) {
            throw new IOException("There are no results in %s.".formatted(files));
        }
        return new Results(
                notes.stream().distinct().toList(),
                groups.values().stream().flatMap(List::stream).toList());
    }

    private static Series parse(String line, Path file, int number) throws IOException {
        String[] fields = line.split("\t", -1);
        String problem = "Line %d of %s is not a benchmark's result.".formatted(number, file);
        if (fields.length < 5 || fields[3].isEmpty()) {
            throw new IOException(problem);
        }
        try {
            List<List<Double>> forks = Arrays.stream(fields)
                    .skip(4)
                    .map(fork -> Arrays.stream(fork.split(" ", -1))
                            .map(Double::valueOf)
                            .toList())
                    .toList();
            return new Series(
                    fields[0], State.valueOf(fields[1].toUpperCase(Locale.ROOT)), fields[2], fields[3], forks);
        } catch (IllegalArgumentException e) {
            throw new IOException(problem, e);
        }
    }

    List<String> workloads() {
        return series.stream().map(Series::workload).distinct().toList();
    }

    List<State> states() {
        return series.stream().map(Series::state).distinct().sorted().toList();
    }

    List<String> engines(String workload, State state) {
        return of(workload)
                .filter(one -> one.state() == state)
                .map(Series::engine)
                .distinct()
                .toList();
    }

    List<String> queries(String workload) {
        return of(workload)
                .filter(Series::isQuery)
                .map(Series::measure)
                .distinct()
                .toList();
    }

    /** Returns Tarn with each of its peers, and a baseline with DuckDB. */
    List<Pair> pairs(String workload) {
        List<String> engines = of(workload).map(Series::engine).distinct().toList();
        List<Pair> pairs = new ArrayList<>();
        engines.stream().filter(peer -> !peer.equals(TARN)).forEach(peer -> pairs.add(new Pair(workload, TARN, peer)));
        if (engines.containsAll(List.of(BASELINE, JdbcEngine.DUCKDB))) {
            pairs.add(new Pair(workload, BASELINE, JdbcEngine.DUCKDB));
        }
        return pairs;
    }

    Optional<Statistic> median(String workload, State state, String engine, String measure) {
        return of(workload)
                .filter(one -> one.state() == state
                        && one.engine().equals(engine)
                        && one.measure().equals(measure))
                .findFirst()
                .map(Series::median);
    }

    Optional<Statistic> ratio(Pair pair, State state, String measure) {
        return median(pair.workload(), state, pair.peer(), measure)
                .flatMap(theirs ->
                        median(pair.workload(), state, pair.ours(), measure).map(theirs::over));
    }

    /** Returns the ratio of the totals for a first run, and otherwise the geometric mean over the queries that both ran. */
    Optional<Statistic> score(Pair pair, State state) {
        if (state == State.FIRST) {
            return ratio(pair, state, Series.TOTAL);
        }
        List<Statistic> ratios = queries(pair.workload()).stream()
                .flatMap(query -> ratio(pair, state, query).stream())
                .toList();
        return ratios.isEmpty() ? Optional.empty() : Optional.of(Statistic.geometricMean(ratios));
    }

    /** Returns text such as {@code 410 against 330 MiB}, with ours first. */
    Optional<String> memory(Pair pair, State state) {
        return median(pair.workload(), state, pair.ours(), Series.MEMORY)
                .flatMap(ours -> median(pair.workload(), state, pair.peer(), Series.MEMORY)
                        .map(theirs -> String.format(
                                Locale.ROOT,
                                "%,.0f against %,.0f MiB",
                                ours.valueIn(Statistic.AS_MEASURED),
                                theirs.valueIn(Statistic.AS_MEASURED))));
    }

    private Stream<Series> of(String workload) {
        return series.stream().filter(one -> one.workload().equals(workload));
    }
}
