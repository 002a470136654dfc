package dev.tarn.jmh;

import static java.util.Locale.ROOT;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** The table that ends a run. */
final class Report {
    private static final String LINE = "%-6s %10s   %-25s %10s %12s %9s";

    private final List<String> lines = new ArrayList<>();
    private final List<Double> scored = new ArrayList<>();

    private boolean alone;

    void addAlone(String query, double tarnMillis) {
        alone = true;
        lines.add(String.format(ROOT, "%-6s %10.2f", query, tarnMillis));
    }

    /** Only the ratios to plain DuckDB {@code count} towards the score. */
    void add(String query, double tarnMillis, String peer, double peerMillis, int answersCompared, boolean count) {
        double ratio = peerMillis / tarnMillis;
        lines.add(String.format(
                ROOT,
                LINE,
                query,
                String.format(ROOT, "%.2f", tarnMillis),
                peer,
                String.format(ROOT, "%.2f", peerMillis),
                String.format(ROOT, "%.2f", ratio),
                answersCompared));
        if (count) {
            scored.add(ratio);
        }
    }

    void print(PrintWriter out) {
        out.println(
                alone
                        ? String.format(ROOT, "%-6s %10s", "Query", "Tarn ms")
                        : String.format(ROOT, LINE, "Query", "Tarn ms", "Peer", "Peer ms", "Peer / Tarn", "Compared"));
        lines.forEach(out::println);
        scored.stream()
                .mapToDouble(Math::log)
                .average()
                .ifPresent(mean ->
                        out.println(String.format(ROOT, "Geometric mean of DuckDB / Tarn: %.2f", Math.exp(mean))));
        out.flush();
    }
}
