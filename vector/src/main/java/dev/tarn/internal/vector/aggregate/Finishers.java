package dev.tarn.internal.vector.aggregate;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.batch.BytesVector;
import dev.tarn.internal.vector.batch.DoubleVector;
import dev.tarn.internal.vector.batch.ListVector;
import dev.tarn.internal.vector.batch.LongVector;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.text.Texts;
import dev.tarn.internal.vector.type.Bytes;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Objects;

/** What the aggregates that keep every value make of them. */
final class Finishers {
    private static final Bytes COMMA = Bytes.utf8(",");

    private Finishers() {}

    static void array(Collected.Group group, Vector into) {
        ListVector arrays = (ListVector) into;
        group.indexes().forEachOrdered(index -> arrays.elements().append(group.values(), index));
        arrays.endList();
    }

    static void joined(Collected.Group group, Vector into) {
        byte[] separator = ((Bytes) Objects.requireNonNullElse(group.option(), COMMA)).array();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        group.indexes().forEachOrdered(index -> {
            text.writeBytes(separator);
            text.writeBytes(((BytesVector) group.values()).get(index));
            Texts.checkLength((long) text.size() - separator.length);
        });
        ((BytesVector) into).append(text.toByteArray(), separator.length, text.size() - separator.length);
    }

    /** Without a fraction it is the median. A continuous percentile lies between two values; a discrete one is a value. */
    static Collected.Finisher percentile(boolean continuous, Arena arena) {
        return (group, into) -> {
            double fraction = fraction((Double) Objects.requireNonNullElse(group.option(), 0.5));
            // Sorting may take a second array of the same size.
            long bytes = 2L * group.count() * Long.BYTES;
            arena.reserve(bytes);
            if (group.values() instanceof DoubleVector doubles) {
                double[] sorted = group.indexes().mapToDouble(doubles::get).toArray();
                Arrays.sort(sorted);
                ((DoubleVector) into)
                        .append(continuous ? interpolate(sorted, fraction) : sorted[rank(group.count(), fraction)]);
            } else {
                long[] sorted = group.indexes()
                        .mapToLong(((LongVector) group.values())::get)
                        .toArray();
                Arrays.sort(sorted);
                ((LongVector) into).append(sorted[rank(group.count(), fraction)]);
            }
            arena.release(bytes);
        };
    }

    static double fraction(double value) {
        if (Double.isNaN(value) || value < 0 || value > 1) {
            throw new TarnException(
                    ErrorKind.OUT_OF_RANGE, "The fraction of a percentile must lie between 0 and 1, not at " + value);
        }
        return value;
    }

    /** Multiplies in decimal, so that 0.07 of 100 values is the seventh, and not a hair more. */
    private static int rank(int count, double fraction) {
        return Math.max(
                        1,
                        BigDecimal.valueOf(fraction)
                                .multiply(BigDecimal.valueOf(count))
                                .setScale(0, RoundingMode.CEILING)
                                .intValue())
                - 1;
    }

    private static double interpolate(double[] sorted, double fraction) {
        double place = (sorted.length - 1) * fraction;
        double below = sorted[(int) Math.floor(place)];
        double above = sorted[(int) Math.ceil(place)];
        return Double.compare(below, above) == 0 ? below : below * (1 - place % 1) + above * (place % 1);
    }
}
