package dev.tarn.internal.vector.aggregate;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.Column;
import dev.tarn.internal.vector.batch.LongVector;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate with a library's object per group, such as a sketch from Apache DataSketches. They live on the heap, and are charged
 * to the budget as they grow; a group's first word is what it has been charged.
 *
 * @param <S> the sketch
 */
abstract class Sketched<S> extends FlatAccumulator {
    private static final int OBJECT_BYTES = 128;

    private final List<@Nullable S> sketches = new ArrayList<>();
    private final int words;
    private final Arena arena;

    Sketched(int words, Arena arena) {
        super(words, arena);
        this.words = words;
        this.arena = arena;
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
            arena.reserve(growth);
            state.setLong(group * words, OBJECT_BYTES + bytes);
        }
    }

    /** {@code approx_count_distinct}, by HyperLogLog. */
    static final class DistinctCount extends Sketched<HllSketch> {
        /** 2^14 registers give a standard error below 1%. */
        private static final int LOG_REGISTERS = 14;

        DistinctCount(Arena arena) {
            super(1, arena);
        }

        @Override
        void addPresent(Batch arguments, int[] groups) {
            Column column = arguments.column(0);
            for (int row = 0; row < arguments.rows(); row++) {
                HllSketch sketch = Objects.requireNonNullElseGet(
                        find(groups[row]), () -> new HllSketch(LOG_REGISTERS, TgtHllType.HLL_8));
                sketch.update(column.values().hash(column.id(row)));
                keep(groups[row], sketch, sketch.getUpdatableSerializationBytes());
            }
        }

        @Override
        void mergeGroup(FlatAccumulator other, int from, int into) {
            HllSketch theirs = ((DistinctCount) other).find(from);
            if (theirs != null) {
                Union union = new Union(LOG_REGISTERS);
                Stream.of(find(into), theirs).filter(Objects::nonNull).forEach(union::update);
                HllSketch merged = union.getResult(TgtHllType.HLL_8);
                keep(into, merged, merged.getUpdatableSerializationBytes());
            }
        }

        @Override
        void finishGroup(int group, Vector into) {
            HllSketch sketch = find(group);
            // Unlike the usual estimate, this one does not depend on the order in which rows came.
            ((LongVector) into).append(sketch == null ? 0 : Math.round(sketch.getCompositeEstimate()));
        }
    }

    /** {@code approx_percentile}, by KLL. A group's second word is its fraction. */
    static final class Percentile extends Sketched<KllDoublesSketch> {
        /** Ranks are then within about 0.7%. */
        private static final int ACCURACY = 400;

        Percentile(Arena arena) {
            super(2, arena);
        }

        @Override
        void addPresent(Batch arguments, int[] groups) {
            Column values = arguments.column(0);
            Column fractions = arguments.column(1);
            for (int row = 0; row < arguments.rows(); row++) {
                KllDoublesSketch sketch = sketch(
                        groups[row],
                        Percentiles.checkFraction(fractions.doubles().get(fractions.id(row))));
                sketch.update(values.doubles().get(values.id(row)));
                charge(groups[row], sketch);
            }
        }

        @Override
        void mergeGroup(FlatAccumulator other, int from, int into) {
            KllDoublesSketch theirs = ((Percentile) other).find(from);
            if (theirs != null) {
                KllDoublesSketch sketch = sketch(into, ((Percentile) other).fraction(from));
                sketch.merge(theirs);
                charge(into, sketch);
            }
        }

        @Override
        void finishGroup(int group, Vector into) {
            KllDoublesSketch sketch = find(group);
            into.appendValue(sketch == null || sketch.isEmpty() ? null : sketch.getQuantile(fraction(group)));
        }

        private KllDoublesSketch sketch(int group, double fraction) {
            KllDoublesSketch sketch = find(group);
            if (sketch != null && Values.compareDoubles(fraction, fraction(group)) != 0) {
                throw AggregateFunctions.optionVaries();
            }
            state.setDouble(group * 2 + 1, fraction);
            return sketch == null ? KllDoublesSketch.newHeapInstance(ACCURACY) : sketch;
        }

        private double fraction(int group) {
            return state.getDouble(group * 2 + 1);
        }

        /** A sketch starts with room for its lowest level, and grows to three times that. */
        private void charge(int group, KllDoublesSketch sketch) {
            keep(group, sketch, (sketch.isEstimationMode() ? 3L : 1L) * ACCURACY * Double.BYTES);
        }
    }
}
