package dev.tarn.jmh.results;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A figure made of medians, with a 95% interval by the bootstrap.
 *
 * <p>Runs in one JVM share its compiled code, so they are not independent. Whole forks are resampled first, and an interval widens when they disagree.
 */
interface Statistic {
    int AS_MEASURED = 0;
    int RESAMPLES = 400;

    /** Returns the figure for a resample, counted from 1, or for {@link #AS_MEASURED}. */
    double valueIn(int resample);

    default Statistic over(Statistic other) {
        return resample -> valueIn(resample) / other.valueIn(resample);
    }

    static Statistic geometricMean(List<Statistic> parts) {
        return resample -> Math.exp(parts.stream()
                .mapToDouble(part -> Math.log(part.valueIn(resample)))
                .average()
                .orElseThrow());
    }

    default Estimate estimate() {
        double[] sorted = IntStream.rangeClosed(1, RESAMPLES)
                .mapToDouble(this::valueIn)
                .sorted()
                .toArray();
        int tail = RESAMPLES / 40;
        return new Estimate(valueIn(AS_MEASURED), sorted[tail], sorted[RESAMPLES - 1 - tail]);
    }
}
