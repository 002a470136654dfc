package dev.tarn.internal.vector.function.number;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.time.Ticks;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.stream.LongStream;

/**
 * {@code equi_width_bins(low, high, count, nice)}: the upper bounds of bins of one width, as DuckDB places them.
 *
 * <p>The bounds are found from the top down. Nice ones are multiples of a round width, so the top may lie above {@code high} and
 * their number only comes near {@code count}: 0 to 93 in 4 gives 20, 40, 60, 80 and 100.
 */
public final class EqualBins {
    private static final int MOST_BINS = 1_000_000;

    /** Integers are divided in thousandths, so that the cut-off fractions of the width do not add up. */
    private static final BigInteger FINENESS = BigInteger.valueOf(1000);

    private static final long SECOND = Ticks.MICROS_PER_SECOND;
    private static final long MINUTE = Ticks.MICROS_PER_MINUTE;
    private static final long HOUR = Ticks.MICROS_PER_HOUR;
    private static final long DAY = Ticks.MICROS_PER_DAY;
    private static final int DAYS_PER_MONTH = 30;

    /** Pairs of the least width that is rounded to a unit, and that unit. */
    private static final long[][] ROUNDINGS = {
        {6 * HOUR, HOUR}, {HOUR, 15 * MINUTE}, {10 * MINUTE, MINUTE}, {MINUTE, 15 * SECOND}, {10 * SECOND, SECOND}
    };

    /** The width of a bin of times. */
    private record Span(long months, long days, long micros) {}

    private EqualBins() {}

    /** Takes BIGINTs, DOUBLEs, dates or timestamps of microseconds. */
    public static Kernel kernel(Type type, Arena arena) {
        Vector falling = Vector.create(type, arena);
        return Kernels.lists((in, out) -> {
            int order = in.vector(0).compare(in.id(0), in.vector(1), in.id(1));
            if (order > 0 || in.getLong(2) < 1 || in.getLong(2) > MOST_BINS) {
                throw new TarnException(
                        ErrorKind.OUT_OF_RANGE,
                        "equi_width_bins takes a low that is not above the high, and from 1 to " + MOST_BINS
                                + " bins.");
            }
            falling.clear();
            if (order < 0) {
                divide(in, type, falling);
            }
            boolean reachesHigh = falling.size() > 0 && falling.compare(0, in.vector(1), in.id(1)) >= 0;
            for (int i = falling.size() - 1; i >= (reachesHigh ? 0 : 1); i--) {
                out.append(falling, i);
            }
            if (!reachesHigh) {
                out.append(in.vector(1), in.id(1));
            }
        });
    }

    private static void divide(ArgumentRow in, Type type, Vector falling) {
        int count = (int) in.getLong(2);
        boolean nice = in.getLong(3) != 0;
        if (falling instanceof DoubleVector doubles) {
            ofDoubles(in.getDouble(0), in.getDouble(1), count, nice, doubles);
            return;
        }
        LongVector bounds = (LongVector) falling;
        long unit = type == Type.Scalar.DATE ? DAY : 1;
        long low = Math.multiplyExact(in.getLong(0), unit);
        long high = Math.multiplyExact(in.getLong(1), unit);
        if (nice && !type.isInteger()) {
            ofNiceTimes(low, high, count, bounds);
        } else {
            ofIntegers(low, high, count, nice, bounds);
        }
        for (int i = 0; i < bounds.size(); i++) {
            bounds.set(i, Math.floorDiv(bounds.get(i), unit));
        }
    }

    /** Returns the one of 1, 2, 5 and 10 that stands for a number between 1 and 10. */
    private static int roundDigit(double digits) {
        return digits < 1.5 ? 1 : digits < 3 ? 2 : digits < 7.5 ? 5 : 10;
    }

    private static void ofIntegers(long low, long high, int count, boolean nice, LongVector bounds) {
        BigInteger bottom = BigInteger.valueOf(low).multiply(FINENESS);
        BigInteger top = BigInteger.valueOf(high).multiply(FINENESS);
        BigInteger width =
                top.subtract(bottom).divide(BigInteger.valueOf(count)).max(BigInteger.ONE);
        if (nice) {
            BigInteger magnitude = BigInteger.TEN.pow(width.toString().length() - 1);
            width = magnitude.multiply(BigInteger.valueOf(roundDigit(width.doubleValue() / magnitude.doubleValue())));
            top = top.add(width).subtract(BigInteger.ONE).divide(width).multiply(width);
        }
        BigInteger highest = BigInteger.valueOf(Long.MAX_VALUE);
        for (BigInteger at = top;
                at.compareTo(bottom) > 0 && bounds.size() < (nice ? 2 * count : count);
                at = at.subtract(width)) {
            long bound = at.divide(FINENESS).min(highest).longValue();
            if (bounds.size() == 0 || bound != bounds.get(bounds.size() - 1)) {
                bounds.append(bound);
            }
        }
    }

    private static void ofDoubles(double low, double high, int count, boolean nice, DoubleVector bounds) {
        if (!Double.isFinite(low) || !Double.isFinite(high)) {
            throw new TarnException(ErrorKind.OUT_OF_RANGE, "equi_width_bins takes a low and a high that are finite.");
        }
        double width = Double.isFinite(high - low) ? (high - low) / count : high / count - low / count;
        double magnitude = 1;
        while (magnitude * 10 < width) {
            magnitude *= 10;
        }
        while (magnitude > width) {
            magnitude /= 10;
        }
        double at = high;
        if (nice) {
            width = finiteOr(magnitude * roundDigit(width / magnitude), width);
            at = finiteOr(Math.ceil(high / width) * width, high);
        }
        for (int left = nice ? 2 * count : count; left > 0 && at > low; left--) {
            // Rounding takes off the error that the subtractions have gathered.
            double bound = nice ? finiteOr(rounded(at, magnitude), at) : at;
            if (bound > low && (bounds.size() == 0 || bound != bounds.get(bounds.size() - 1))) {
                bounds.append(bound);
            }
            at -= width;
        }
    }

    private static double rounded(double value, double magnitude) {
        return magnitude >= 1
                ? Math.rint(value / magnitude) * magnitude
                : Math.rint(value * Math.rint(1 / magnitude)) / Math.rint(1 / magnitude);
    }

    private static double finiteOr(double value, double otherwise) {
        return Double.isFinite(value) ? value : otherwise;
    }

    private static void ofNiceTimes(long low, long high, int count, LongVector bounds) {
        Span width = rounded(share(low, high, count));
        long at = top(high, width);
        if (width.months() <= 0 && width.days() <= 0 && width.micros() <= 0) {
            width = new Span(0, 0, 1);
        }
        while (at >= low && bounds.size() < count) {
            bounds.append(at);
            long next = (dateOf(at).minusMonths(width.months()).toEpochDay() - width.days()) * DAY
                    + Math.floorMod(at, DAY)
                    - width.micros();
            // The parts of a width may differ in sign, and must not lead upwards.
            at = Math.min(next, at - 1);
        }
    }

    /** Divides the differences in months, in days and in the time of day each by itself, and hands fractions down. */
    private static Span share(long low, long high, int count) {
        LocalDate first = dateOf(low);
        LocalDate last = dateOf(high);
        double months = (double) ChronoUnit.MONTHS.between(first.withDayOfMonth(1), last.withDayOfMonth(1)) / count;
        double days = (double) (last.getDayOfMonth() - first.getDayOfMonth()) / count + months % 1 * DAYS_PER_MONTH;
        double micros =
                (double) (Math.floorMod(high, DAY) - Math.floorMod(low, DAY)) / count + Math.max(0, days) % 1 * DAY;
        return new Span((long) months, (long) days, (long) micros);
    }

    private static Span rounded(Span width) {
        if (width.months() > 0 || width.days() >= 5) {
            return new Span(width.months(), width.months() >= 6 ? 0 : width.days(), 0);
        }
        for (long[] rounding : ROUNDINGS) {
            if (width.days() > 0 || width.micros() >= rounding[0]) {
                return new Span(0, width.days(), (width.micros() + rounding[1] / 2) / rounding[1] * rounding[1]);
            }
        }
        return width;
    }

    /** Rounds the high up to the start of a unit that suits the width. */
    private static long top(long high, Span width) {
        if (width.months() >= 12) {
            return Math.multiplyExact(
                    dateOf(high - 1).withDayOfMonth(1).plusMonths(1).toEpochDay(), DAY);
        }
        long unit = width.months() > 0 || width.days() > 0
                ? DAY
                : LongStream.of(HOUR, MINUTE, SECOND)
                        .filter(size -> width.micros() >= size)
                        .findFirst()
                        .orElse(1);
        return Math.addExact(high, Math.floorMod(-high, unit));
    }

    private static LocalDate dateOf(long micros) {
        return LocalDate.ofEpochDay(Math.floorDiv(micros, DAY));
    }
}
