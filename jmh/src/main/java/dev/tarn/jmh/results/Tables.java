package dev.tarn.jmh.results;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes results as Markdown: the scores with the states side by side, and then each workload by query. */
public final class Tables {
    private final Results results;
    private final StringBuilder text = new StringBuilder();

    private Tables(Results results) {
        this.results = results;
    }

    public static String of(Results results) {
        Tables tables = new Tables(results);
        results.notes().forEach(note -> tables.text.append(note).append('\n'));
        tables.text.append(
                "Times are medians, in milliseconds. A ratio is the peer's time over Tarn's. Brackets hold 95% intervals.\n");
        tables.scores();
        for (String workload : results.workloads()) {
            results.states().forEach(state -> tables.byQuery(workload, state));
        }
        return tables.text.toString();
    }

    private void scores() {
        List<Results.Pair> pairs = results.workloads().stream()
                .flatMap(workload -> results.pairs(workload).stream())
                .toList();
        if (pairs.isEmpty()) {
            return;
        }
        List<String> figures = new ArrayList<>();
        results.states().forEach(state -> figures.addAll(List.of(state.title(), "Peak memory")));
        header(List.of("Workload", "Against"), figures);
        for (Results.Pair pair : pairs) {
            List<String> cells = new ArrayList<>(List.of(
                    pair.ours().equals(Results.TARN) ? pair.workload() : pair.workload() + ", on " + pair.ours(),
                    pair.peer()));
            for (State state : results.states()) {
                cells.add(cell(results.score(pair, state), "×"));
                cells.add(results.memory(pair, state)
                        .map(sizes -> "%s, %s×"
                                .formatted(
                                        sizes,
                                        Estimate.figure(1
                                                / results.ratio(pair, state, Series.MEMORY)
                                                        .orElseThrow()
                                                        .valueIn(Statistic.AS_MEASURED))))
                        .orElse(""));
            }
            row(cells);
        }
    }

    private void byQuery(String workload, State state) {
        List<String> engines = results.engines(workload, state);
        if (engines.isEmpty()) {
            return;
        }
        List<String> figures = new ArrayList<>();
        for (String engine : engines) {
            figures.addAll(engine.equals(Results.TARN) ? List.of(engine) : List.of(engine, "Ratio"));
        }
        header(List.of(workload + ": " + state.title().toLowerCase(Locale.ROOT)), figures);
        List<String> measures = new ArrayList<>(results.queries(workload));
        measures.addAll(List.of(Series.OPEN, Series.TOTAL, Series.FIRST_ROWS, Series.MEMORY));
        for (String measure : measures) {
            if (results.median(workload, state, Results.TARN, measure).isEmpty()) {
                continue;
            }
            List<String> cells = new ArrayList<>(List.of(measure));
            for (String engine : engines) {
                cells.add(cell(results.median(workload, state, engine, measure), ""));
                if (!engine.equals(Results.TARN)) {
                    cells.add(
                            measure.equals(Series.MEMORY)
                                    ? ""
                                    : cell(
                                            results.ratio(
                                                    new Results.Pair(workload, Results.TARN, engine), state, measure),
                                            "×"));
                }
            }
            row(cells);
        }
    }

    private static String cell(Optional<Statistic> figure, String unit) {
        return figure.map(statistic -> statistic.estimate().format(unit)).orElse("");
    }

    private void header(List<String> labels, List<String> figures) {
        text.append('\n');
        row(Stream.concat(labels.stream(), figures.stream()).toList());
        text.append("|---".repeat(labels.size()))
                .append("|--:".repeat(figures.size()))
                .append("|\n");
    }

    private void row(List<String> cells) {
        cells.forEach(cell -> text.append("| ").append(cell.replace("|", "\\|")).append(cell.isEmpty() ? "" : " "));
        text.append("|\n");
    }
}
