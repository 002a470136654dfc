package dev.tarn.internal.storage.format.parquet.meta;

import dev.tarn.internal.vector.data.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of a chunk or a page, as far as they can be trusted, with the bounds as the file spells them.
 *
 * @param mayHaveNaN writers leave NaN out of the maximum
 */
public record Bounds(
        @Nullable Bytes min, @Nullable Bytes max, boolean mayHaveNaN, boolean mayHaveNulls, boolean mayHaveValues) {
    private static final Bounds UNKNOWN = unbounded(true, true);

    private static Bounds unbounded(boolean mayHaveNulls, boolean mayHaveValues) {
        return new Bounds(null, null, false, mayHaveNulls, mayHaveValues);
    }

    /** Reads a chunk's statistics. {@code ordered} is whether the footer says in which order they were taken. */
    static Bounds ofChunk(StoredChunk chunk, Leaf leaf, boolean ordered) {
        StoredChunk.Statistics stats = chunk.statistics;
        if (stats == null) {
            return UNKNOWN;
        }
        // Writers differ in what they count as NULL in a list, and what a row lacks there is NULL to whoever asks.
        boolean repeated = leaf.maxRepetition() > 0;
        boolean mayHaveNulls = repeated || (leaf.maxDefinition() > 0 && stats.nulls != 0);
        boolean allNull = !repeated && stats.nulls == chunk.entries;
        // A count of NULLs is not believed of a column that can have none, or beside a value.
        boolean mayHaveValues = !allNull || leaf.maxDefinition() == 0 || isValue(stats.maxValue) || isValue(stats.max);
        if (stats.minValue != null && stats.maxValue != null && (ordered || isSigned(leaf))) {
            return of(leaf, stats.minValue, stats.maxValue, stats.nans == 0, mayHaveNulls, mayHaveValues);
        }
        // The older pair of fields was always compared as signed, whatever the type.
        if (stats.min != null && stats.max != null && isSigned(leaf)) {
            return of(leaf, stats.min, stats.max, stats.nans == 0, mayHaveNulls, mayHaveValues);
        }
        return unbounded(mayHaveNulls, mayHaveValues);
    }

    private static boolean isValue(byte @Nullable [] bound) {
        return bound != null && bound.length > 0;
    }

    /** Parses a column index. */
    public static List<Bounds> ofPages(byte[] bytes, Leaf leaf, PageLocations pages) {
        StoredColumnIndex index = new StoredColumnIndex(bytes);
        int count = pages.count();
        Damage.check(
                index.nullPages.length == count && index.mins.length == count && index.maxes.length == count,
                "its page indexes disagree");
        List<Bounds> bounds = new ArrayList<>(count);
        for (int page = 0; page < count; page++) {
            long nulls = leaf.maxRepetition() == 0 && index.nulls.length == count ? index.nulls[page] : -1;
            if (index.nullPages[page]) {
                // Some writers mark a page without statistics as a null page.
                boolean allNull = nulls == pages.firstRow(page + 1) - pages.firstRow(page) && leaf.maxDefinition() > 0;
                bounds.add(allNull ? unbounded(true, false) : UNKNOWN);
            } else {
                boolean withoutNaN = index.nans.length == count && index.nans[page] == 0;
                bounds.add(of(leaf, index.mins[page], index.maxes[page], withoutNaN, nulls != 0, true));
            }
        }
        return bounds;
    }

    private static boolean isSigned(Leaf leaf) {
        return leaf.form() == Leaf.Form.SIGNED
                || leaf.form() == Leaf.Form.UTC_TIME
                || (leaf.form() == Leaf.Form.FLOATING && leaf.width() >= Float.BYTES);
    }

    private static Bounds of(
            Leaf leaf, byte[] min, byte[] max, boolean withoutNaN, boolean mayHaveNulls, boolean mayHaveValues) {
        if (leaf.form() == Leaf.Form.INT96) {
            return unbounded(mayHaveNulls, mayHaveValues);
        }
        boolean mayHaveNaN = leaf.form() == Leaf.Form.FLOATING && !withoutNaN;
        return new Bounds(new Bytes(min), new Bytes(max), mayHaveNaN, mayHaveNulls, mayHaveValues);
    }

    int byteSize() {
        return (min == null ? 0 : min.array().length) + (max == null ? 0 : max.array().length);
    }
}
