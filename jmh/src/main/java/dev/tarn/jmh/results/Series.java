package dev.tarn.jmh.results;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * The values of one measure on one engine: a list for each JVM, in the order of the runs.
 *
 * @param measure a query's number, for its times in milliseconds, or one of the constants here
 */
public record Series(String workload, State state, String engine, String measure, List<List<Double>> forks) {
    public static final String OPEN = "open ms";
    public static final String TOTAL = "total ms";
    public static final String FIRST_ROWS = "first rows ms";
    public static final String MEMORY = "peak MiB";

    boolean isQuery() {
        return Character.isDigit(measure.charAt(0));
    }

    Statistic median() {
        return resample -> {
            double[] sorted = (resample == Statistic.AS_MEASURED
                            ? forks.stream().flatMap(List::stream)
                            : draw(resample))
                    .mapToDouble(Double::doubleValue)
                    .sorted()
                    .toArray();
            return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
        };
    }

    /** Draws forks, and then runs within each, with replacement. Under one seed, every engine draws the same rounds and users. */
    private Stream<Double> draw(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return Arrays.stream(random.ints(forks.size(), 0, forks.size()).toArray())
                .mapToObj(forks::get)
                .flatMap(runs -> random.ints(runs.size(), 0, runs.size()).mapToObj(runs::get));
    }
}
