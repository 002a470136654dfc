package dev.tarn.internal.vector.function.aggregate.collect;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Arithmetic;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The exact percentiles of a group's values: the median, or those of the one or several fractions in its option. */
public final class Percentiles implements CollectingAggregate.Finisher {
    private final Type type;
    private final Rule rule;
    private final RankedWords words;

    /** What a fraction that falls between two values gives. */
    public enum Rule {
        /** A value between them. */
        CONTINUOUS,
        /** The lowest value at or below which that fraction lies, as the standard has it. */
        DISCRETE,
        /** The higher of the two that the continuous percentile lies between, as StarRocks has it. */
        HIGHER
    }

    public Percentiles(Type type, Rule rule, Arena arena) {
        this.words = new RankedWords(arena);
        this.type = type;
        this.rule = rule;
    }

    public static double checkFraction(@Nullable Object fraction) {
        if (fraction instanceof Double value && value >= 0 && value <= 1) {
            return value;
        }
        throw new TarnException(
                ErrorKind.OUT_OF_RANGE, "The fraction of a percentile must lie between 0 and 1, not at " + fraction);
    }

    @Override
    public void finish(CollectingAggregate.Group group, Vector into) {

        IntFunction<Object> sorted = sort(group);
        DoubleFunction<Object> percentile = fraction -> switch (rule) {
            case CONTINUOUS -> interpolate(sorted, (group.count() - 1) * fraction);
            case DISCRETE -> sorted.apply(Math.max(1, shareOf(group.count(), fraction)) - 1);
            case HIGHER -> sorted.apply(shareOf(group.count() - 1, fraction));
        };
        if (group.option() instanceof List<?> fractions) {
            into.appendValue(fractions.stream()
                    .mapToDouble(Percentiles::checkFraction)
                    .mapToObj(percentile)
                    .toList());
        } else {
            into.appendValue(percentile.apply(group.option() == null ? 0.5 : checkFraction(group.option())));
        }
    }

    /** Returns the physical values by their rank. */
    private IntFunction<Object> sort(CollectingAggregate.Group group) {
        Vector values = group.values();
        GroupRows rows = group.rows();
        if (values instanceof DoubleVector doubles) {
            words.load(rows.count(), place -> RankedWords.wordOf(doubles.get(rows.get(place))));
            return rank -> RankedWords.doubleOf(words.at(rank));
        }
        if (values instanceof LongVector longs) {
            words.load(rows.count(), place -> longs.get(rows.get(place)));
            return words::at;
        }
        group.sort();
        return rank -> requireNonNull(values.getValue(rows.get(rank)));
    }

    /** Multiplies in decimal, so that 0.07 of 100 values is the seventh, and not a hair more. */
    private static int shareOf(int count, double fraction) {
        BigDecimal place = BigDecimal.valueOf(fraction).multiply(BigDecimal.valueOf(count));
        return place.setScale(0, RoundingMode.CEILING).intValue();
    }

    private Object interpolate(IntFunction<Object> sorted, double place) {
        Object below = sorted.apply((int) Math.floor(place));
        Object above = sorted.apply((int) Math.ceil(place));
        double share = place % 1;
        if (below.equals(above)) {
            return below;
        }
        if (below instanceof Double low) {
            return Arithmetic.narrow(low * (1 - share) + (Double) above * share, type);
        }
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
}
