package dev.tarn.internal.storage.format.parquet.meta;

import dev.tarn.internal.vector.data.type.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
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
    static Bounds ofChunk(ColumnMetaData chunk, Leaf leaf, boolean ordered) {
        Statistics stats = chunk.statistics;
        if (stats == null) {
            return UNKNOWN;
        }
        // Writers differ in what they count as NULL in a list, and what a row lacks there is NULL to whoever asks for
        // it.
        boolean repeated = leaf.maxRepetition() > 0;
        boolean mayHaveNulls =
                repeated || (leaf.maxDefinition() > 0 && (!stats.isSetNull_count() || stats.null_count != 0));
        boolean allNull = !repeated && stats.isSetNull_count() && stats.null_count == chunk.num_values;
        // A count of NULLs is not believed of a column that can have none, or beside a value.
        boolean mayHaveValues = !allNull || leaf.maxDefinition() == 0 || isValue(stats.max_value) || isValue(stats.max);
        boolean withoutNaN = stats.isSetNan_count() && stats.nan_count == 0;
        if (stats.isSetMin_value() && stats.isSetMax_value() && (ordered || isSigned(leaf))) {
            return of(leaf, stats.min_value, stats.max_value, withoutNaN, mayHaveNulls, mayHaveValues);
        }
        // The older pair of fields was always compared as signed, whatever the type.
        if (stats.isSetMin() && stats.isSetMax() && isSigned(leaf)) {
            return of(leaf, stats.min, stats.max, withoutNaN, mayHaveNulls, mayHaveValues);
        }
        return unbounded(mayHaveNulls, mayHaveValues);
    }

    private static boolean isValue(@Nullable ByteBuffer bound) {
        return bound != null && bound.hasRemaining();
    }

    /** Parses a column index. */
    public static List<Bounds> ofPages(byte[] bytes, Leaf leaf, PageLocations pages) {
        ColumnIndex index = new ColumnIndex();
        Thrift.parse(bytes, index);
        int count = pages.count();
        Damage.check(
                index.null_pages.size() == count
                        && index.min_values.size() == count
                        && index.max_values.size() == count,
                "its page indexes disagree");
        List<Bounds> bounds = new ArrayList<>(count);
        for (int page = 0; page < count; page++) {
            long nulls =
                    leaf.maxRepetition() == 0 && index.getNull_countsSize() == count ? index.null_counts.get(page) : -1;
            if (index.null_pages.get(page)) {
                // Some writers mark a page without statistics as a null page.
                boolean allNull = nulls == pages.firstRow(page + 1) - pages.firstRow(page) && leaf.maxDefinition() > 0;
                bounds.add(allNull ? unbounded(true, false) : UNKNOWN);
            } else {
                boolean withoutNaN = index.getNan_countsSize() == count && index.nan_counts.get(page) == 0;
                bounds.add(
                        of(leaf, index.min_values.get(page), index.max_values.get(page), withoutNaN, nulls != 0, true));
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
            Leaf leaf,
            ByteBuffer min,
            ByteBuffer max,
            boolean withoutNaN,
            boolean mayHaveNulls,
            boolean mayHaveValues) {
        if (leaf.form() == Leaf.Form.INT96) {
            return unbounded(mayHaveNulls, mayHaveValues);
        }
        boolean mayHaveNaN = leaf.form() == Leaf.Form.FLOATING && !withoutNaN;
        return new Bounds(copy(min), copy(max), mayHaveNaN, mayHaveNulls, mayHaveValues);
    }

    private static Bytes copy(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return new Bytes(bytes);
    }

    int byteSize() {
        return (min == null ? 0 : min.array().length) + (max == null ? 0 : max.array().length);
    }
}
