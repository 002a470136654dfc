package dev.tarn.jmh.harness;

import static java.util.Locale.ROOT;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/** Draws ratios as SVG: a bar for each query, from the line of equal speed, on a logarithmic scale. */
final class Chart {
    private static final int WIDTH = 640;
    private static final int MARGIN = 70;
    private static final int TOP = 36;
    private static final int ROW = 22;

    private Chart() {}

    static String of(List<Report.Ratio> ratios) {
        DoubleSummaryStatistics logs = DoubleStream.concat(
                        DoubleStream.of(0, Math.log(2)), ratios.stream().mapToDouble(ratio -> Math.log(ratio.value())))
                .summaryStatistics();
        DoubleUnaryOperator place = ratio ->
                MARGIN + (WIDTH - 2 * MARGIN) * (Math.log(ratio) - logs.getMin()) / (logs.getMax() - logs.getMin());
        double even = place.applyAsDouble(1);
        int height = TOP + ROW * ratios.size() + ROW / 2;
        StringBuilder svg = new StringBuilder(String.format(
                ROOT,
                """
<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="white"/>
<text x="10" y="20">%s's time over Tarn's, by query</text>
""",
                WIDTH,
                height,
                ratios.get(0).peer().replace("&", "&amp;").replace("<", "&lt;")));
        for (int row = 0; row < ratios.size(); row++) {
            Report.Ratio ratio = ratios.get(row);
            double end = place.applyAsDouble(ratio.value());
            int y = TOP + ROW * row;
            svg.append(String.format(
                    ROOT,
                    """
<text x="10" y="%d">%s</text><rect x="%.1f" y="%d" width="%.1f" height="16" fill="%s"/><text x="%.1f" y="%d">%s×</text>
""",
                    y + 13,
                    ratio.query(),
                    Math.min(even, end),
                    y,
                    Math.abs(end - even),
                    end < even ? "#c2603a" : "#2f6f8f",
                    Math.max(even, end) + 6,
                    y + 13,
                    Report.figure(ratio.value())));
        }
        return svg.append(String.format(
                        ROOT, "<path d=\"M%.1f %d V%d\" stroke=\"black\"/>\n</svg>\n", even, TOP - 4, height - ROW / 2))
                .toString();
    }
}
