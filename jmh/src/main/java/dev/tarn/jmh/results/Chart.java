package dev.tarn.jmh.results;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Draws ratios as SVG, with a panel for each state. Bars start at the line of equal speed, on one logarithmic scale, and whiskers show their intervals. */
public final class Chart {
    private static final int LABELS = 190;
    private static final int PANEL = 250;
    private static final int GAP = 14;
    private static final int FIGURE = 52;
    private static final int TOP = 56;
    private static final String GREY = "#666";

    /** A line of the chart. One with a detail is a workload's score, and takes two lines of text. */
    private record Row(String label, String detail, Map<State, Estimate> ratios, Map<State, String> memory) {
        int height() {
            return detail.isEmpty() ? 18 : 44;
        }
    }

    private final List<State> states;
    private final List<Row> rows;
    private final double least;
    private final double most;
    private final StringBuilder svg = new StringBuilder();

    private Chart(List<State> states, List<Row> rows) {
        this.states = states;
        this.rows = rows;
        List<Estimate> all =
                rows.stream().flatMap(row -> row.ratios().values().stream()).toList();
        least = all.stream().mapToDouble(Estimate::low).reduce(0.5, Math::min);
        most = all.stream().mapToDouble(Estimate::high).reduce(2, Math::max);
    }

    /** Draws each workload's score against each peer. */
    public static String ofScores(Results results) {
        List<Row> rows = results.workloads().stream()
                .flatMap(workload -> results.pairs(workload).stream())
                .map(pair -> score(results, pair))
                .toList();
        return new Chart(results.states(), rows).draw();
    }

    /** Draws each workload's score and queries against its first peer. */
    public static String ofQueries(Results results) {
        List<Row> rows = new ArrayList<>();
        for (String workload : results.workloads()) {
            results.pairs(workload).stream().findFirst().ifPresent(pair -> {
                rows.add(score(results, pair));
                for (String query : results.queries(workload)) {
                    rows.add(new Row(
                            "Query " + query,
                            "",
                            byState(state -> results.ratio(pair, state, query).map(Statistic::estimate)),
                            Map.of()));
                }
            });
        }
        return new Chart(results.states(), rows).draw();
    }

    private static Row score(Results results, Results.Pair pair) {
        return new Row(
                pair.ours().equals(Results.TARN) ? pair.workload() : pair.workload() + ", " + pair.ours(),
                pair.peer(),
                byState(state -> results.score(pair, state).map(Statistic::estimate)),
                byState(state -> results.memory(pair, state)));
    }

    private static <T> Map<State, T> byState(Function<State, Optional<T>> value) {
        Map<State, T> values = new EnumMap<>(State.class);
        for (State state : State.values()) {
            value.apply(state).ifPresent(found -> values.put(state, found));
        }
        return values;
    }

    private String draw() {
        int bottom = TOP + rows.stream().mapToInt(Row::height).sum();
        add(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\">",
                LABELS + Math.max(2, states.size()) * (PANEL + GAP), bottom + 26);
        add("<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>");
        text(
                10,
                20,
                13,
                "black",
                "start",
                "The peer's time over Tarn's, with 95% intervals, and Tarn's peak memory against the peer's");
        for (State state : states) {
            add(
                    "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#f4f5f6\"/>",
                    left(state), TOP, PANEL, bottom - TOP + 4);
            text(left(state) + PANEL / 2.0, TOP - 8, 14, "black", "middle", state.title());
            for (double tick : new double[] {0.01, 0.1, 1, 10, 100, 1000}) {
                if (tick >= least && tick <= most) {
                    add(
                            "<path d=\"M%.1f %d V%d\" stroke=\"%s\"/>",
                            place(state, tick), TOP, bottom + 4, tick == 1 ? "#999" : "#ddd");
                    text(
                            place(state, tick),
                            bottom + 18,
                            11,
                            GREY,
                            "middle",
                            BigDecimal.valueOf(tick).stripTrailingZeros().toPlainString() + "×");
                }
            }
        }
        int y = TOP;
        for (Row row : rows) {
            draw(row, y);
            y += row.height();
        }
        return svg.append("</svg>\n").toString();
    }

    private void draw(Row row, int top) {
        boolean score = !row.detail().isEmpty();
        int middle = top + (score ? 16 : 9);
        int size = score ? 13 : 11;
        text(score ? 10 : 22, middle + 4, size, "black", "start", row.label());
        if (score) {
            text(10, middle + 20, 11, GREY, "start", row.detail());
        }
        row.ratios().forEach((state, ratio) -> {
            double even = place(state, 1);
            double end = place(state, ratio.value());
            int half = score ? 8 : 5;
            add(
                    "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>",
                    Math.min(even, end),
                    middle - half,
                    Math.abs(end - even),
                    2 * half,
                    end < even ? "#e39a7b" : "#74aac4");
            double high = place(state, ratio.high());
            add(
                    "<path d=\"M%.1f %d v6 m0 -3 H%.1f m0 -3 v6\" fill=\"none\" stroke=\"black\"/>",
                    place(state, ratio.low()), middle - 3, high);
            text(Math.max(even, high) + 5, middle + 4, size, "black", "start", Estimate.figure(ratio.value()) + "×");
        });
        row.memory().forEach((state, memory) -> text(left(state) + PANEL - 6, middle + 21, 11, GREY, "end", memory));
    }

    private int left(State state) {
        return LABELS + states.indexOf(state) * (PANEL + GAP);
    }

    private double place(State state, double ratio) {
        return left(state) + 8 + (PANEL - 8 - FIGURE) * Math.log(ratio / least) / Math.log(most / least);
    }

    private void text(double x, int y, int size, String colour, String anchor, String words) {
        add(
                "<text x=\"%.1f\" y=\"%d\" font-size=\"%d\" fill=\"%s\" text-anchor=\"%s\">%s</text>",
                x, y, size, colour, anchor, words.replace("&", "&amp;").replace("<", "&lt;"));
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not among the dependencies.
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
