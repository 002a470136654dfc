package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.WordsAccumulator;

/** Skewness, kurtosis and the standard error, from sums of powers of the distances from the mean, updated by Pébay's formulas. */
public final class Moments extends WordsAccumulator {
    private static final int COUNT = 0;
    private static final int MEAN = 1;
    private static final int SQUARES = 2;
    private static final int CUBES = 3;
    private static final int FOURTHS = 4;
    private static final int WORDS = 5;

    /** What is made of the sums. */
    public enum Measure {
        STANDARD_ERROR,
        SKEWNESS,
        SAMPLE_KURTOSIS,
        POPULATION_KURTOSIS
    }

    private final Measure measure;

    public Moments(Measure measure, Arena arena) {
        super(WORDS, arena);
        this.measure = measure;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        DoubleVector values = arguments.column(0).doubles();
        int[] ids = arguments.column(0).ids();
        for (int row = 0; row < arguments.rows(); row++) {
            absorb(groups[row], 1, values.get(ids[row]), 0, 0, 0);
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        Moments source = (Moments) other;
        if (source.get(from, COUNT) > 0) {
            absorb(
                    into,
                    source.get(from, COUNT),
                    source.get(from, MEAN),
                    source.get(from, SQUARES),
                    source.get(from, CUBES),
                    source.get(from, FOURTHS));
        }
    }

    @Override
    public boolean keepsGroupsApart() {
        return true;
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        double n = get(group, COUNT);
        double variance = get(group, SQUARES) / n;
        double kurtosis = get(group, FOURTHS) / n / (variance * variance);
        boolean defined = switch (measure) {
            case STANDARD_ERROR -> n > 0;
            case SKEWNESS -> n > 2 && variance != 0;
            case SAMPLE_KURTOSIS -> n > 3 && variance != 0;
            case POPULATION_KURTOSIS -> n > 1 && variance != 0;
        };
        double result = switch (measure) {
            case STANDARD_ERROR -> Math.sqrt(variance) / Math.sqrt(n);
            case SKEWNESS -> Math.sqrt(n * (n - 1)) / (n - 2) * get(group, CUBES) / n / Math.pow(variance, 1.5);
            case SAMPLE_KURTOSIS -> (n - 1) * ((n + 1) * kurtosis - 3 * (n - 1)) / ((n - 2) * (n - 3));
            case POPULATION_KURTOSIS -> kurtosis - 3;
        };
        into.appendValue(defined ? result : null);
    }

    @PerValue
    private void absorb(int group, double count, double mean, double squares, double cubes, double fourths) {
        double before = get(group, COUNT);
        double theirs = count / (before + count);
        double ours = before / (before + count);
        double distance = mean - get(group, MEAN);
        double cross = before * theirs * distance * distance;
        double ourSquares = get(group, SQUARES);
        increase(
                group,
                FOURTHS,
                fourths
                        + cross * distance * distance * (ours * ours - ours * theirs + theirs * theirs)
                        + 6 * (ours * ours * squares + theirs * theirs * ourSquares) * distance * distance
                        + 4 * (ours * cubes - theirs * get(group, CUBES)) * distance);
        increase(
                group,
                CUBES,
                cubes + cross * distance * (ours - theirs) + 3 * (ours * squares - theirs * ourSquares) * distance);
        increase(group, SQUARES, squares + cross);
        increase(group, MEAN, distance * theirs);
        increase(group, COUNT, count);
    }

    private double get(int group, int word) {
        return state.getDouble(group * WORDS + word);
    }

    private void increase(int group, int word, double by) {
        state.setDouble(group * WORDS + word, get(group, word) + by);
    }
}
