package dev.tarn.internal.vector.function.aggregate.sketch;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.collect.Fractions;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.aggregate.state.Portable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code approx_quantile}, by KLL. A group's second word is the index of its fraction, or its array of them. */
public final class ApproximatePercentile extends SketchAggregate<QuantileSketch> implements Portable {
    private static final int WORDS = 2;

    private final Type fractionType;
    private final Vector fractions;

    public ApproximatePercentile(Signature signature, Arena arena) {
        super(WORDS, arena);
        this.fractionType = signature.parameters().get(1);
        this.fractions = Vector.create(fractionType, arena);
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Column values = arguments.column(0);
        Column given = arguments.column(1);
        boolean known = !arguments.isEmpty()
                && given.isConstant()
                && fractions.size() == 1
                && fractions.compare(0, given.values(), given.id(0)) == 0;
        for (int row = 0; row < arguments.rows(); row++) {
            QuantileSketch found = known ? find(groups[row]) : null;
            QuantileSketch sketch = found == null ? sketch(groups[row], given.values(), given.id(row)) : found;
            sketch.update(values.doubles().get(values.id(row)));
            keep(groups[row], sketch, sketch.bytes());
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        ApproximatePercentile source = (ApproximatePercentile) other;
        QuantileSketch theirs = source.find(from);
        if (theirs != null) {
            QuantileSketch sketch = sketch(into, source.fractions, source.indexOf(from));
            sketch.merge(theirs);
            keep(into, sketch, sketch.bytes());
        }
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        QuantileSketch sketch = find(group);
        if (sketch == null) {
            into.appendNull();
            return;
        }
        Object given = fractions.getValue(indexOf(group));
        into.appendValue(
                given instanceof List<?> several
                        ? several.stream()
                                .map(fraction -> sketch.quantile(Fractions.check(fraction)))
                                .toList()
                        : sketch.quantile(Fractions.check(given)));
    }

    @Override
    public Type stateType() {
        return Type.RowOf.positional(List.of(fractionType, Type.Scalar.VARBINARY));
    }

    @Override
    public @Nullable Object save(int group) {
        QuantileSketch sketch = find(group);
        return sketch == null ? null : Arrays.asList(fractions.getValue(indexOf(group)), new Bytes(sketch.toBytes()));
    }

    @Override
    public void load(int group, Object saved) {
        List<?> parts = (List<?>) saved;
        QuantileSketch sketch = QuantileSketch.of(((Bytes) parts.get(1)).array());
        state.setLong(group * WORDS + 1, fractions.size());
        fractions.appendValue(parts.get(0));
        keep(group, sketch, sketch.bytes());
    }

    private QuantileSketch sketch(int group, Vector given, int index) {
        QuantileSketch sketch = find(group);
        if (sketch == null) {
            if (fractions.size() == 0 || fractions.compare(fractions.size() - 1, given, index) != 0) {
                fractions.append(given, index);
            }
            state.setLong(group * WORDS + 1, fractions.size() - 1);
            return new QuantileSketch();
        }
        if (fractions.compare(indexOf(group), given, index) != 0) {
            throw optionVaries();
        }
        return sketch;
    }

    private int indexOf(int group) {
        return (int) state.getLong(group * WORDS + 1);
    }
}
