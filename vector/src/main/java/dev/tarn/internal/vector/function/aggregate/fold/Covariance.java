package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.WordsAccumulator;
import org.jspecify.annotations.Nullable;

/** Covariance, correlation and linear regression, updated and merged as {@link Variance} is. */
public final class Covariance extends WordsAccumulator {
    private static final int COUNT = 0;
    private static final int MEAN_X = 1;
    private static final int MEAN_Y = 2;
    private static final int SQUARES_X = 3;
    private static final int SQUARES_Y = 4;
    private static final int PRODUCTS = 5;
    private static final int WORDS = 6;

    /** What is made of the sums. */
    public enum Measure {
        SAMPLE,
        POPULATION,
        CORRELATION,
        /** Of the line that predicts the first argument from the second. */
        SLOPE,
        INTERCEPT,
        DETERMINATION,
        FIRST_MEAN,
        SECOND_MEAN,
        FIRST_SQUARES,
        SECOND_SQUARES,
        PRODUCT_SUM
    }

    private final Measure measure;

    public Covariance(Measure measure, Arena arena) {
        super(WORDS, arena);
        this.measure = measure;
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Column x = arguments.column(0);
        Column y = arguments.column(1);
        for (int row = 0; row < arguments.rows(); row++) {
            absorb(groups[row], 1, x.doubles().get(x.id(row)), y.doubles().get(y.id(row)));
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        Covariance source = (Covariance) other;
        if (source.get(from, COUNT) > 0) {
            absorb(into, source.get(from, COUNT), source.get(from, MEAN_X), source.get(from, MEAN_Y));
            for (int word = SQUARES_X; word <= PRODUCTS; word++) {
                increase(into, word, source.get(from, word));
            }
        }
    }

    @Override
    public boolean keepsGroupsApart() {
        return true;
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        double count = get(group, COUNT);
        into.appendValue(count == 0 ? null : result(group, count));
    }

    private @Nullable Double result(int group, double count) {
        double products = get(group, PRODUCTS);
        double first = get(group, SQUARES_X);
        double second = get(group, SQUARES_Y);
        double slope = second == 0 ? Double.NaN : products / second;
        double correlation = products / (Math.sqrt(first) * Math.sqrt(second));
        return switch (measure) {
            case SAMPLE -> count == 1 ? null : products / (count - 1);
            case POPULATION -> products / count;
            case CORRELATION -> correlation;
            case SLOPE -> slope;
            case INTERCEPT -> Double.isNaN(slope) ? null : get(group, MEAN_X) - slope * get(group, MEAN_Y);
            case DETERMINATION -> second == 0 ? null : first == 0 ? 1 : correlation * correlation;
            case FIRST_MEAN -> get(group, MEAN_X);
            case SECOND_MEAN -> get(group, MEAN_Y);
            case FIRST_SQUARES -> first;
            case SECOND_SQUARES -> second;
            case PRODUCT_SUM -> products;
        };
    }

    /** Adds so many rows that all lie at one point. */
    @PerValue
    private void absorb(int group, double count, double x, double y) {
        double before = get(group, COUNT);
        double share = count / (before + count);
        double distanceX = x - get(group, MEAN_X);
        double distanceY = y - get(group, MEAN_Y);
        increase(group, COUNT, count);
        increase(group, MEAN_X, distanceX * share);
        increase(group, MEAN_Y, distanceY * share);
        increase(group, SQUARES_X, before * share * distanceX * distanceX);
        increase(group, SQUARES_Y, before * share * distanceY * distanceY);
        increase(group, PRODUCTS, before * share * distanceX * distanceY);
    }

    private double get(int group, int word) {
        return state.getDouble(group * WORDS + word);
    }

    private void increase(int group, int word, double by) {
        state.setDouble(group * WORDS + word, get(group, word) + by);
    }
}
