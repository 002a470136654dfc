package dev.tarn.internal.vector.operator.window;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.function.Function;

/** The functions of a row's place alone. */
final class Rankings {
    private Rankings() {}

    static WindowFunction counting(Function<Places, long[]> counter, Arena arena) {
        LongVector result = new LongVector(arena);
        return places -> {
            long[] numbers = counter.apply(places);
            result.reset(places.count);
            for (int i = 0; i < places.count; i++) {
                result.set(i, numbers[i]);
            }
            return Column.flat(result);
        };
    }

    static WindowFunction percentRank(Arena arena) {
        return fraction((places, i) -> size(places, i) < 2 ? 0 : (places.rank[i] - 1.0) / (size(places, i) - 1), arena);
    }

    static WindowFunction cumulativeDistribution(Arena arena) {
        return fraction(
                (places, i) -> (double) (places.peersEnd[i] - places.partitionStart[i]) / Math.max(1, size(places, i)),
                arena);
    }

    /** Where the rows do not divide evenly, the first tiles take one more each. */
    static WindowFunction tiles(Vector counts, Arena arena) {
        LongVector result = new LongVector(arena);
        return places -> {
            result.clear();
            for (int i = 0; i < places.count; i++) {
                if (counts.isNull(places.first + i) || size(places, i) == 0) {
                    result.appendNull();
                    continue;
                }
                long asked = ((LongVector) counts).get(places.first + i);
                if (asked <= 0) {
                    throw new TarnException(ErrorKind.INVALID_DATA, "ntile needs at least one tile, not " + asked);
                }
                long tiles = Math.min(asked, size(places, i));
                long small = size(places, i) / tiles;
                long largeTiles = size(places, i) % tiles;
                // A row outside its frame may come after all that are in it.
                long position = Math.min(places.rowNumber[i], size(places, i)) - 1;
                result.append(1
                        + (position < largeTiles * (small + 1)
                                ? position / (small + 1)
                                : (position - largeTiles) / small));
            }
            return Column.flat(result);
        };
    }

    private static int size(Places places, int i) {
        return places.partitionEnd[i] - places.partitionStart[i];
    }

    private interface Fraction {
        double of(Places places, int i);
    }

    private static WindowFunction fraction(Fraction fraction, Arena arena) {
        DoubleVector result = new DoubleVector(arena);
        return places -> {
            result.reset(places.count);
            for (int i = 0; i < places.count; i++) {
                result.set(i, fraction.of(places, i));
            }
            return Column.flat(result);
        };
    }
}
