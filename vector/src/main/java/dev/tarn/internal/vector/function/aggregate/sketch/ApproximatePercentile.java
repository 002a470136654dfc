package dev.tarn.internal.vector.function.aggregate.sketch;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.aggregate.collect.Fractions;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;

/** {@code approx_quantile}, by KLL. A group's second word is its fraction. */
public final class ApproximatePercentile extends SketchAggregate<QuantileSketch> {
    private static final int WORDS = 2;

    public ApproximatePercentile(Arena arena) {
        super(WORDS, arena);
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Column values = arguments.column(0);
        Column fractions = arguments.column(1);
        for (int row = 0; row < arguments.rows(); row++) {
            QuantileSketch sketch = sketch(groups[row], fractions.doubles().get(fractions.id(row)));
            sketch.update(values.doubles().get(values.id(row)));
            keep(groups[row], sketch, sketch.bytes());
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        ApproximatePercentile source = (ApproximatePercentile) other;
        QuantileSketch theirs = source.find(from);
        if (theirs != null) {
            QuantileSketch sketch = sketch(into, source.fraction(from));
            sketch.merge(theirs);
            keep(into, sketch, sketch.bytes());
        }
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        QuantileSketch sketch = find(group);
        into.appendValue(sketch == null ? null : sketch.quantile(fraction(group)));
    }

    private QuantileSketch sketch(int group, double fraction) {
        QuantileSketch sketch = find(group);
        if (sketch == null) {
            state.setDouble(group * WORDS + 1, Fractions.check(fraction));
            return new QuantileSketch();
        }
        if (fraction != fraction(group)) {
            throw optionVaries();
        }
        return sketch;
    }

    private double fraction(int group) {
        return state.getDouble(group * WORDS + 1);
    }
}
