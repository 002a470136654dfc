package dev.tarn.jmh.results;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what to make of a file of results. */
public final class ReportOptions {
    @Option(names = "--chart", paramLabel = "FILE", description = "Draw the scores, as SVG.")
    private @Nullable Path chart;

    @Option(names = "--query-chart", paramLabel = "FILE", description = "Draw every query's ratios, as SVG.")
    private @Nullable Path queryChart;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Prints the tables, and draws the charts that were asked for. */
    public void report(List<Path> files, PrintWriter out) throws IOException {
        Results results = Results.read(files);
        out.print(Tables.of(results));
        out.flush();
        if (chart != null) {
            Files.writeString(chart, Chart.ofScores(results));
        }
        if (queryChart != null) {
            Files.writeString(queryChart, Chart.ofQueries(results));
        }
    }
}
