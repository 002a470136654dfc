package dev.tarn.internal.storage.format.parquet.page;

import dev.tarn.internal.storage.format.parquet.encoding.ByteReader;
import dev.tarn.internal.vector.data.memory.Buffer;

/**
 * A data page, ready to be read at any row. It is one image that describes itself, so the block cache can keep it.
 *
 * <p>The image starts with the numbers named in {@link Word}. Then come the decompressed page and what was worked out
 * from it: bitmaps of the entries that have a value and of those that begin a row, plain values in place of any other encoding but
 * dictionary ids, and marks that spare a lookup the walk along values of varying length.
 */
public final class DecodedPage {
    /** A mark gives the offset of every so-manyth value. */
    public static final int VALUES_PER_MARK = 8;

    static final int HEADER_BYTES = Word.values().length * Long.BYTES;

    enum Word {
        STORED_BYTES,
        ENTRIES,
        VALUES,
        HAS_IDS,
        REPETITIONS,
        REPETITIONS_END,
        DEFINITIONS,
        DEFINITIONS_END,
        DATA,
        DATA_END,
        BITMAP,
        ROWS,
        ROW_STARTS,
        MARKS
    }

    private final Buffer image;

    DecodedPage(Buffer image) {
        this.image = image;
    }

    @SuppressWarnings("EnumOrdinal")
    long get(Word word) {
        return image.getLong(word.ordinal());
    }

    @SuppressWarnings("EnumOrdinal")
    void set(Word word, long value) {
        image.setLong(word.ordinal(), value);
    }

    /** Returns the number of levels: values, NULLs and empty lists. */
    public int entries() {
        return (int) get(Word.ENTRIES);
    }

    public boolean hasNulls() {
        return get(Word.VALUES) != get(Word.ENTRIES);
    }

    public boolean isAllNull() {
        return get(Word.VALUES) == 0;
    }

    /** Returns whether the data are dictionary ids, led by their bit width. Otherwise they are plain values. */
    public boolean hasIds() {
        return get(Word.HAS_IDS) != 0;
    }

    public ByteReader repetitions() {
        return new ByteReader(image, get(Word.REPETITIONS), get(Word.REPETITIONS_END));
    }

    public ByteReader definitions() {
        return new ByteReader(image, get(Word.DEFINITIONS), get(Word.DEFINITIONS_END));
    }

    public ByteReader data() {
        return new ByteReader(image, get(Word.DATA), get(Word.DATA_END));
    }

    /** Returns a bit for each entry, set if it has a value. Only for a page with NULLs. */
    public Buffer bitmap() {
        return image.slice(get(Word.BITMAP), bitmapBytes(entries()));
    }

    /** Returns how many of the first entries have a value. */
    int valuesAmong(int entries) {
        if (!hasNulls()) {
            return entries;
        }
        Buffer bits = bitmap();
        int values = Long.bitCount(bits.getLong(entries >>> 6) & ((1L << entries) - 1));
        for (int word = 0; word < entries >>> 6; word++) {
            values += Long.bitCount(bits.getLong(word));
        }
        return values;
    }

    /** Returns how many rows begin in the page of a repeated leaf. */
    public int rows() {
        return (int) get(Word.ROWS);
    }

    /** Returns a bit for each entry of a repeated leaf, set if it begins a row, and then one more that is set. */
    public Buffer rowStarts() {
        return image.slice(get(Word.ROW_STARTS), bitmapBytes(entries()));
    }

    static long bitmapBytes(int entries) {
        return (entries / Long.SIZE + 1L) * Long.BYTES;
    }

    public boolean hasMarks() {
        return get(Word.MARKS) != 0;
    }

    /** Returns the offset in the image of the value numbered {@code mark * VALUES_PER_MARK}. */
    public long mark(int mark) {
        return image.longAt(get(Word.MARKS) + (long) mark * Long.BYTES);
    }
}
