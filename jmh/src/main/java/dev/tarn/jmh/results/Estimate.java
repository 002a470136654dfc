package dev.tarn.jmh.results;

import java.util.Locale;

/** A figure and the ends of its interval. */
record Estimate(double value, double low, double high) {
    /** Returns text such as {@code 1.35× (1.28–1.41)}. A single measurement has no interval. */
    String format(String unit) {
        return low == high
                ? figure(value) + unit
                : "%s%s (%s–%s)".formatted(figure(value), unit, figure(low), figure(high));
    }

    static String figure(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f", value);
    }
}
