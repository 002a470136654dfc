package dev.tarn.internal.vector.function.aggregate.sketch;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Values;
import dev.tarn.internal.vector.function.aggregate.collect.Percentiles;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import java.util.ArrayList;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate with a library's object per group, such as a sketch from Apache DataSketches. They live on the heap, and are charged
 * to its budget as they grow; a group's first word is what it has been charged.
 *
 * @param <S> the sketch
 */
public abstract class SketchAggregate<S> extends FlatAccumulator {
    private static final int OBJECT_BYTES = 128;

    private final ArrayList<@Nullable S> sketches = new ArrayList<>();
    private final int words;
    private final Arena arena;

    SketchAggregate(int words, Arena arena) {
        super(words, arena);
        this.words = words;
        this.arena = arena;
        // A statement's profile outlives it, and refers to its operators.
        arena.own(() -> {
            sketches.clear();
            sketches.trimToSize();
        });
    }

    @Override
    public final boolean livesOnHeap() {
        return true;
    }

    final @Nullable S find(int group) {
        return group < sketches.size() ? sketches.get(group) : null;
    }

    /** Makes this the group's sketch, which now takes so many bytes. */
    final void keep(int group, S sketch, long bytes) {
        while (sketches.size() <= group) {
            sketches.add(null);
        }
        sketches.set(group, sketch);
        long growth = OBJECT_BYTES + bytes - state.getLong(group * words);
        if (growth > 0) {
            arena.reserveHeap(growth);
            state.setLong(group * words, OBJECT_BYTES + bytes);
        }
    }

    /** {@code approx_count_distinct}, by HyperLogLog. */
    public static final class DistinctCount extends SketchAggregate<HllSketch> {
        /** 2^14 registers give a standard error below 1%. */
        private static final int LOG_REGISTERS = 14;

        public DistinctCount(Arena arena) {
            super(1, arena);
        }

        @Override
        protected void addPresent(Batch arguments, int[] groups) {
            Column column = arguments.column(0);
            for (int row = 0; row < arguments.rows(); row++) {
                HllSketch sketch = Objects.requireNonNullElseGet(
                        find(groups[row]), () -> new HllSketch(LOG_REGISTERS, TgtHllType.HLL_8));
                sketch.update(column.values().hash(column.id(row)));
                keep(groups[row], sketch, sketch.getUpdatableSerializationBytes());
            }
        }

        @Override
        protected void mergeGroup(FlatAccumulator other, int from, int into) {
            HllSketch theirs = ((DistinctCount) other).find(from);
            if (theirs != null) {
                Union union = new Union(LOG_REGISTERS);
                Stream.of(find(into), theirs).filter(Objects::nonNull).forEach(union::update);
                HllSketch merged = union.getResult(TgtHllType.HLL_8);
                keep(into, merged, merged.getUpdatableSerializationBytes());
            }
        }

        @Override
        protected void finishGroup(int group, Vector into) {
            HllSketch sketch = find(group);
            // Unlike the usual estimate, this one does not depend on the order in which rows came.
            ((LongVector) into).append(sketch == null ? 0 : Math.round(sketch.getCompositeEstimate()));
        }
    }

    /** {@code approx_percentile}, by KLL. A group's second word is its fraction. */
    public static final class Percentile extends SketchAggregate<QuantileSketch> {

        public Percentile(Arena arena) {
            super(2, arena);
        }

        @Override
        protected void addPresent(Batch arguments, int[] groups) {
            Column values = arguments.column(0);
            Column fractions = arguments.column(1);
            for (int row = 0; row < arguments.rows(); row++) {
                QuantileSketch sketch = sketch(
                        groups[row],
                        Percentiles.checkFraction(fractions.doubles().get(fractions.id(row))));
                sketch.update(values.doubles().get(values.id(row)));
                keep(groups[row], sketch, sketch.bytes());
            }
        }

        @Override
        protected void mergeGroup(FlatAccumulator other, int from, int into) {
            QuantileSketch theirs = ((Percentile) other).find(from);
            if (theirs != null) {
                QuantileSketch sketch = sketch(into, ((Percentile) other).fraction(from));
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
            if (sketch != null && Values.compareDoubles(fraction, fraction(group)) != 0) {
                throw optionVaries();
            }
            state.setDouble(group * 2 + 1, fraction);
            return sketch == null ? new QuantileSketch() : sketch;
        }

        private double fraction(int group) {
            return state.getDouble(group * 2 + 1);
        }
    }
}
