package dev.tarn.jmh.harness;

import static java.util.Locale.ROOT;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** The table that ends a run. */
public final class Report {
    private static final String LINE = "%s %10s   %-25s %10s %12s %9s";

    private final List<String> alone = new ArrayList<>();
    private final List<Ratio> ratios = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    /** One query's median times, and for how many runs the rows were compared. */
    record Ratio(String query, double tarnMillis, String peer, double peerMillis, int answersCompared) {
        double value() {
            return peerMillis / tarnMillis;
        }
    }

    void addAlone(String query, double tarnMillis) {
        alone.add(String.format(ROOT, "%-6s %10.2f", query, tarnMillis));
    }

    void note(String line) {
        notes.add(line);
    }

    void add(Ratio ratio) {
        ratios.add(ratio);
    }

    /** Returns the ratios to the first peer, which are those that count. */
    private List<Ratio> scored() {
        return ratios.isEmpty() ? List.of() : ratiosTo(ratios.get(0).peer());
    }

    private List<Ratio> ratiosTo(String peer) {
        return ratios.stream().filter(ratio -> ratio.peer().equals(peer)).toList();
    }

    void print(PrintWriter out) {
        if (!ratios.isEmpty()) {
            out.println(String.format(
                    ROOT, LINE, padded("Query"), "Tarn ms", "Peer", "Peer ms", "Peer / Tarn", "Compared"));
        } else if (!alone.isEmpty()) {
            out.println(String.format(ROOT, "%-6s %10s", "Query", "Tarn ms"));
        }
        alone.forEach(out::println);
        for (Ratio ratio : ratios) {
            out.println(String.format(
                    ROOT,
                    LINE,
                    padded(ratio.query()),
                    figure(ratio.tarnMillis()),
                    ratio.peer(),
                    figure(ratio.peerMillis()),
                    figure(ratio.value()),
                    ratio.answersCompared()));
        }
        ratios.stream()
                .map(Ratio::peer)
                .distinct()
                .filter(peer -> ratiosTo(peer).size() == scored().size())
                .forEach(peer ->
                        out.println("Geometric mean of %s / Tarn: %s".formatted(peer, figure(meanRatioTo(peer)))));
        notes.forEach(out::println);
        out.flush();
    }

    private double meanRatioTo(String peer) {
        return Math.exp(ratiosTo(peer).stream()
                .mapToDouble(ratio -> Math.log(ratio.value()))
                .average()
                .orElseThrow());
    }

    private String padded(String query) {
        int width = ratios.stream().mapToInt(ratio -> ratio.query().length()).reduce(6, Math::max);
        return query + " ".repeat(width - query.length());
    }

    public static String figure(double value) {
        return String.format(ROOT, "%.2f", value);
    }
}
