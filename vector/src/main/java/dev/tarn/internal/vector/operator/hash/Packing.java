package dev.tarn.internal.vector.operator.hash;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a key of integers as the digits of one code of at most 32 bits. Immutable.
 *
 * <p>With hours in 0..23 and statuses in 200..599, the digits have 25 and 401 values, since digit 0 is NULL. Equal codes
 * mean equal keys, so a table of codes never compares keys, and a narrow one need not even hash.
 */
final class Packing {
    /** The code of a key that lies outside the ranges. Adding digits to it leaves it negative. */
    static final long OUTSIDE = Long.MIN_VALUE;

    private static final long MAX_CODES = 1L << Integer.SIZE;

    private final List<Range> ranges;
    private final long codes;

    /** The values from {@code low} to {@code high}; none if {@code low} is the greater. */
    private record Range(long low, long high) {
        static final Range EMPTY = new Range(Long.MAX_VALUE, Long.MIN_VALUE);

        static Range of(Column column, int rows) {
            LongVector values = column.longs();
            long low = Long.MAX_VALUE;
            long high = Long.MIN_VALUE;
            for (int row = 0; row < rows; row++) {
                if (!column.isNull(row)) {
                    long value = values.get(column.id(row));
                    low = Math.min(low, value);
                    high = Math.max(high, value);
                }
            }
            return new Range(low, high);
        }

        /** Returns the number of digits, or more than any packing has. */
        long radix() {
            return low > high ? 1 : Long.compareUnsigned(high - low, MAX_CODES) < 0 ? high - low + 2 : MAX_CODES + 1;
        }

        /** A side that has to give way takes {@code slack} more, unless that would overflow. */
        Range covering(Range other, long slack) {
            return new Range(
                    other.low < low ? Math.min(other.low, other.low - slack) : low,
                    other.high > high ? Math.max(other.high, other.high + slack) : high);
        }
    }

    private Packing(List<Range> ranges, long codes) {
        this.ranges = ranges;
        this.codes = codes;
    }

    /** Returns a packing of NULLs alone, or null unless all the types are integers of some kind. */
    static @Nullable Packing empty(List<Type> types) {
        return types.stream().allMatch(type -> type.layout() == Layout.LONG)
                ? new Packing(Collections.nCopies(types.size(), Range.EMPTY), 1)
                : null;
    }

    /**
     * Returns a packing that also covers some keys, or null if that needs too many codes.
     *
     * @param roomy whether a range that grows should double, as more keys are to come
     */
    @Nullable
    Packing covering(Batch keys, boolean roomy) {
        List<Range> wider = new ArrayList<>();
        long product = 1;
        for (Range range : ranges) {
            Range next =
                    range.covering(Range.of(keys.column(wider.size()), keys.rows()), roomy ? range.radix() - 1 : 0);
            if (next.radix() > MAX_CODES / product) {
                return null;
            }
            product *= next.radix();
            wider.add(next);
        }
        return new Packing(wider, product);
    }

    long codes() {
        return codes;
    }

    /** Writes the code of each row, and returns whether none is {@link #OUTSIDE}. */
    boolean pack(Batch keys, long[] into) {
        int rows = keys.rows();
        Arrays.fill(into, 0, rows, 0);
        boolean inside = true;
        long weight = 1;
        for (int i = 0; i < ranges.size(); i++) {
            Column column = keys.column(i);
            inside &= column.values().mayHaveNulls()
                    ? addDigitsOrNulls(column, rows, ranges.get(i), weight, into)
                    : addDigits(column, rows, ranges.get(i), weight, into);
            weight *= ranges.get(i).radix();
        }
        return inside;
    }

    private static boolean addDigits(Column column, int rows, Range range, long weight, long[] into) {
        LongVector values = column.longs();
        int[] ids = column.ids();
        long low = range.low();
        long digits = range.radix() - 1;
        long signs = 0;
        for (int row = 0; row < rows; row++) {
            long digit = values.get(ids[row]) - low;
            long outside = (digit | ~(digit - digits)) >> 63;
            into[row] = (into[row] + (~outside & ((digit + 1) * weight))) | (outside & OUTSIDE);
            signs |= outside;
        }
        return signs == 0;
    }

    private static boolean addDigitsOrNulls(Column column, int rows, Range range, long weight, long[] into) {
        LongVector values = column.longs();
        int[] ids = column.ids();
        long low = range.low();
        long high = range.high();
        boolean inside = true;
        for (int row = 0; row < rows; row++) {
            if (values.isNull(ids[row])) {
                continue;
            }
            long value = values.get(ids[row]);
            if (value >= low && value <= high) {
                into[row] += (value - low + 1) * weight;
            } else {
                into[row] = OUTSIDE;
                inside = false;
            }
        }
        return inside;
    }
}
