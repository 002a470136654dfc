package dev.tarn.internal.vector.function.aggregate.collect;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Arithmetic;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.Signature;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fractions that a percentile is asked for, and the ranks that they come to among a group's values. Ranks count from 0. */
public final class Fractions {
    /** What a fraction that falls between two values gives. */
    public enum Rule {
        /** A value between them. */
        CONTINUOUS,
        /** The lowest value at or below which that fraction lies, as the standard has it. */
        DISCRETE,
        /** The higher of the two that the continuous percentile lies between, as StarRocks has it. */
        HIGHER,
        /** As {@link #CONTINUOUS}, counting from the highest value. */
        CONTINUOUS_DESCENDING,
        /** As {@link #DISCRETE}, counting from the highest value. */
        DISCRETE_DESCENDING
    }

    private final Rule rule;
    private final @Nullable GroupOptions options;
    private int option = -1;
    private double[] fractions = {0.5};
    private int[] ranks = new int[2];
    private boolean several;

    /** Appends the value at a share of the way from one rank to the same or a neighbour. */
    @FunctionalInterface
    public interface Reader {
        void append(int below, int above, double share, Vector into);
    }

    /** Takes the arguments after the first, of which a median has none. */
    Fractions(Signature signature, Rule rule, Buffer state, GroupBytes contents, Arena arena) {
        List<Type> types = signature.parameters();
        this.rule = rule;
        this.options = types.size() > 1 ? new GroupOptions(types.get(1), state, contents, arena) : null;
    }

    /** Makes a median, until it is {@linkplain #set given} other fractions. */
    public Fractions(Rule rule) {
        this.rule = rule;
        this.options = null;
    }

    public static double check(@Nullable Object fraction) {
        if (fraction instanceof Double value && value >= 0 && value <= 1) {
            return value;
        }
        throw new TarnException(
                ErrorKind.OUT_OF_RANGE, "The fraction of a percentile must lie between 0 and 1, not at " + fraction);
    }

    /** Rounds a product up. A close call is multiplied in decimal, so that 0.07 of 100 values is the seventh, and not a hair more. */
    public static int shareOf(int count, double fraction) {
        double place = count * fraction;
        boolean exactInBinary = fraction * 1024 % 1 == 0;
        return exactInBinary || Math.abs(place - Math.rint(place)) > 1e-4
                ? (int) Math.ceil(place)
                : BigDecimal.valueOf(fraction)
                        .multiply(BigDecimal.valueOf(count))
                        .setScale(0, RoundingMode.CEILING)
                        .intValue();
    }

    /** Returns what lies a share of the way between two physical values of an exact type or a time. */
    static Object interpolateExact(Object below, Object above, double share, Type type) {
        BigDecimal low = Numbers.toBigDecimal(below, type);
        BigDecimal between = Numbers.toBigDecimal(above, type)
                .subtract(low)
                .multiply(BigDecimal.valueOf(share))
                .add(low);
        // As in DuckDB, a decimal is cut to its scale and a time is rounded.
        return Numbers.checked(
                type instanceof Type.Decimal decimal ? between.setScale(decimal.scale(), RoundingMode.DOWN) : between,
                type);
    }

    /** Appends what lies a share of the way between two values of a vector. */
    public static void interpolate(Vector values, int below, int above, double share, Type type, Vector into) {
        if (values.compare(below, values, above) == 0) {
            into.append(values, below);
        } else if (values instanceof DoubleVector doubles) {
            ((DoubleVector) into).append(interpolate(doubles.get(below), doubles.get(above), share, type));
        } else {
            into.appendValue(interpolateExact(
                    requireNonNull(values.getValue(below)), requireNonNull(values.getValue(above)), share, type));
        }
    }

    static double interpolate(double below, double above, double share, Type type) {
        return Arithmetic.narrow(below * (1 - share) + above * share, type);
    }

    /** Takes a fraction, or a list of them. */
    public void set(@Nullable Object given) {
        several = given instanceof List;
        fractions = given instanceof List<?> list
                ? list.stream().mapToDouble(Fractions::check).toArray()
                : new double[] {check(given)};
        ranks = new int[2 * fractions.length];
    }

    void add(Batch arguments, int[] groups) {
        if (options != null) {
            options.add(arguments.column(1), arguments.rows(), groups);
        }
    }

    void merge(Fractions source, int from, int into) {
        if (options != null) {
            options.merge(requireNonNull(source.options), from, into);
        }
    }

    /** Returns the ranks that a group of so many values needs, in order and perhaps repeated. */
    int[] ranksOf(int group, int count) {
        if (options != null && options.indexOf(group) != option) {
            option = options.indexOf(group);
            set(options.values().getValue(option));
        }
        for (int i = 0; i < fractions.length; i++) {
            ranks[2 * i] = rank(count, below(count, fractions[i]));
            ranks[2 * i + 1] = rank(count, above(count, fractions[i]));
        }
        if (fractions.length > 1 || isDescending()) {
            Arrays.sort(ranks);
        }
        return ranks;
    }

    /** Appends the result for so many values, by the fractions that were last set or whose ranks were asked for. */
    public void finish(int count, Reader reader, Vector into) {
        ListVector array = several ? (ListVector) into : null;
        for (double fraction : fractions) {
            int below = below(count, fraction);
            reader.append(
                    rank(count, below),
                    rank(count, above(count, fraction)),
                    (count - 1) * fraction - below,
                    array == null ? into : array.elements());
        }
        if (array != null) {
            array.endList();
        }
    }

    private int below(int count, double fraction) {
        return switch (rule) {
            case CONTINUOUS, CONTINUOUS_DESCENDING -> (int) ((count - 1) * fraction);
            case DISCRETE, DISCRETE_DESCENDING -> Math.max(1, shareOf(count, fraction)) - 1;
            case HIGHER -> shareOf(count - 1, fraction);
        };
    }

    private int above(int count, double fraction) {
        return rule == Rule.CONTINUOUS || rule == Rule.CONTINUOUS_DESCENDING
                ? (int) Math.ceil((count - 1) * fraction)
                : below(count, fraction);
    }

    private int rank(int count, int place) {
        return isDescending() ? count - 1 - place : place;
    }

    private boolean isDescending() {
        return rule == Rule.CONTINUOUS_DESCENDING || rule == Rule.DISCRETE_DESCENDING;
    }
}
