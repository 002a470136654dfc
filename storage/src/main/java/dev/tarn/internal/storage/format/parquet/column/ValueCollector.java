package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.page.Dictionary;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Positions;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes a column of some entries of a leaf, page after page, and leaves it dictionary-encoded where the file has it so. */
final class ValueCollector {
    /*
     * Values are collected without their NULLs: as ids for as long as the pages have ids, else in a vector. Where there
     * are NULLs, each row also gets a slot that points into that collection. The slots become the column's ids, so no
     * value is ever moved to make room for a NULL.
     */

    /** So few rows are copied out of a larger dictionary, lest a consumer do work for each of its entries. */
    private static final int FEW_ROWS = 64;

    private final PageValues values;
    private final PageBuffers scratch;
    private final Vector vector;
    private final int[] ids;
    private int @Nullable [] slots;
    private int size;
    private int collected;
    private boolean collectsIds;
    private boolean hasSlots;

    ValueCollector(PageValues values, Type type, PageBuffers scratch) {
        this.values = values;
        this.scratch = scratch;
        this.vector = scratch.borrowVector(type);
        this.ids = scratch.borrowInts();
    }

    /** Begins a column, which may get up to a batch of rows. */
    void start() {
        vector.clear();
        size = 0;
        collected = 0;
        collectsIds = false;
        hasSlots = false;
    }

    /** Adds a row for each of some consecutive entries of the current page. */
    void addRange(int first, int count) {
        boolean nulls = values.hasNulls();
        int present = !nulls
                ? placeAll(count)
                : values.isAllNull() ? placeNulls(count) : placeRange(values.bitmap(), first, count);
        if (present > 0) {
            collect(true, values.rank(first), ids, present);
        }
        size += count;
    }

    /** Adds a row for each of some rising entries of the current page, which it may overwrite. */
    void add(int[] entries, int count) {
        if (count > 0 && entries[count - 1] - entries[0] == count - 1) {
            addRange(entries[0], count);
            return;
        }
        int present = values.hasNulls() ? placeEach(values.bitmap(), entries, count) : placeAll(count);
        if (present > 0) {
            collect(false, 0, entries, present);
        }
        size += count;
    }

    /** Moves the rows so far to some rising places among {@code total}, and makes the others NULL. */
    void spread(int[] positions, int total) {
        if (size < total) {
            int[] places = slots();
            int[] before = scratch.transientInts();
            System.arraycopy(places, 0, before, 0, size);
            Arrays.fill(places, 0, total, -1);
            for (int i = 0; i < size; i++) {
                places[positions[i]] = before[i];
            }
            size = total;
        }
    }

    /** Returns the column, which is valid until the next start. */
    Column finish() {
        return collected == size ? withoutNulls() : withNulls(size);
    }

    /** Returns a column of this collector's, or a flat copy if it is a few rows of a dictionary. */
    Column copyIfFew(Column column, int count) {
        if (count > FEW_ROWS || column.values() == vector || column.values().size() <= count) {
            return column;
        }
        vector.clear();
        vector.append(column, count);
        return Column.flat(vector);
    }

    private int placeAll(int count) {
        if (hasSlots) {
            int[] places = slots();
            for (int i = 0; i < count; i++) {
                places[size + i] = collected + i;
            }
        }
        return count;
    }

    private void collect(boolean consecutive, int first, int[] indexes, int count) {
        if (collected == 0) {
            collectsIds = values.hasIds();
        } else if (collectsIds && !values.hasIds()) {
            vector.append(new Column(values.dictionary().values(), ids), collected);
            collectsIds = false;
        }
        if (values.hasIds()) {
            int at = collectsIds ? collected : 0;
            if (consecutive) {
                values.readIds(first, count, ids, at);
            } else {
                values.gatherIds(indexes, count, ids, at);
            }
            if (!collectsIds) {
                vector.append(new Column(values.dictionary().values(), ids), count);
            }
        } else if (consecutive) {
            values.append(first, count, vector);
        } else {
            values.gather(indexes, count, vector);
        }
        collected += count;
    }

    /** Returns the slots, first filling in those of the rows so far if none was NULL. */
    private int[] slots() {
        if (slots == null) {
            slots = scratch.borrowInts();
        }
        if (!hasSlots) {
            System.arraycopy(Column.allRows(), 0, slots, 0, size);
            hasSlots = true;
        }
        return slots;
    }

    private int placeNulls(int count) {
        Arrays.fill(slots(), size, size + count, -1);
        return 0;
    }

    /** Sets the slots of consecutive entries of the page, and returns how many have a value. */
    private int placeRange(Buffer bitmap, int first, int count) {
        int[] places = slots();
        int next = collected;
        for (int i = 0; i < count; i++) {
            int entry = first + i;
            int present = (int) (bitmap.getLong(entry >>> 6) >>> entry) & 1;
            places[size + i] = next | (present - 1);
            next += present;
        }
        return next - collected;
    }

    /** Sets the slots of some entries, replaces the entries with the indexes of their values, and counts those. */
    private int placeEach(Buffer bitmap, int[] entries, int count) {
        int[] places = slots();
        int found = 0;
        for (int i = 0; i < count; i++) {
            int entry = entries[i];
            int present = (int) (bitmap.getLong(entry >>> 6) >>> entry) & 1;
            places[size + i] = (collected + found) | (present - 1);
            entries[found] = values.rank(entry);
            found += present;
        }
        return found;
    }

    private Column withoutNulls() {
        return collectsIds ? new Column(values.dictionary().values(), ids) : Column.flat(vector);
    }

    private Column withNulls(int count) {
        int[] places = slots();
        if (collectsIds) {
            Dictionary dictionary = values.dictionary();
            dictionary.includeNull();
            ids[collected] = dictionary.size();
            return new Column(
                    dictionary.values(), Positions.gather(ids, pointNullsAt(collected, places, count), count, places));
        }
        vector.appendNull();
        return collected == 0 ? Column.constant(vector) : new Column(vector, pointNullsAt(collected, places, count));
    }

    /** Replaces the -1 that marks a NULL, without a branch that NULLs would make unpredictable. */
    private static int[] pointNullsAt(int slot, int[] places, int count) {
        for (int row = 0; row < count; row++) {
            places[row] += (places[row] >> 31) & (slot + 1);
        }
        return places;
    }
}
