package dev.tarn.internal.storage.format.parquet.column;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.encoding.ByteReader;
import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.encoding.HybridDecoder;
import dev.tarn.internal.storage.format.parquet.encoding.PlainDecoder;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.page.DecodedPage;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.storage.format.parquet.page.Dictionary;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.storage.format.parquet.page.PageCursor;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.expression.simd.Loops;
import org.jspecify.annotations.Nullable;

/** The values of a cursor's current page, by their index among those that are not NULL. Indexes must rise. */
final class PageValues {
    /** Picking one id out of a page costs as much as unpacking this many in bulk. */
    private static final int UNPACKED_PER_GATHERED = 4;

    private final PageCursor cursor;
    private final Conversion conversion;
    private final PageBuffers scratch;
    private final Loops loops;
    private final int width;
    private @Nullable DecodedPage page;
    private @Nullable Dictionary dictionary;
    private @Nullable HybridDecoder ids;
    private @Nullable ByteReader plain;
    private int nextPlain;
    private @Nullable Buffer bitmap;
    /** The page's values in its first {@code rankedWords} words of bitmap. */
    private int rankedValues;

    private int rankedWords;

    PageValues(PageCursor cursor, Conversion conversion, Decoding decoding) {
        this.cursor = cursor;
        this.conversion = conversion;
        this.scratch = decoding.scratch();
        this.loops = decoding.loops();
        this.width = conversion.leaf().width();
    }

    boolean isCurrent() {
        return page == cursor.page();
    }

    /** Starts on the cursor's page. Returns false while its dictionary is awaited. */
    boolean open() {
        DecodedPage next = cursor.page();
        ByteReader data = next.data();
        if (next.hasIds()) {
            dictionary = cursor.dictionary().load();
            if (dictionary == null) {
                return false;
            }
        }
        ids = next.hasIds() ? new HybridDecoder(data, data.readByte(), loops) : null;
        plain = data;
        nextPlain = 0;
        page = next;
        bitmap = next.hasNulls() ? next.bitmap() : null;
        rankedValues = 0;
        rankedWords = 0;
        return true;
    }

    /** Returns whether some entry has no value. */
    boolean hasNulls() {
        return bitmap != null;
    }

    boolean isAllNull() {
        return requireNonNull(page).isAllNull();
    }

    /** Returns a bit for each entry, set if it has a value, given that some has none. */
    Buffer bitmap() {
        return requireNonNull(bitmap);
    }

    boolean hasValue(int entry) {
        return bitmap == null || ((bitmap.getLong(entry >>> 6) >>> entry) & 1) != 0;
    }

    /** Returns how many values the page has before an entry. It is quick near the entry that was last asked about. */
    @PerValue
    int rank(int entry) {
        Buffer bits = bitmap;
        if (bits == null) {
            return entry;
        }
        while (rankedWords < entry >>> 6) {
            rankedValues += Long.bitCount(bits.getLong(rankedWords++));
        }
        while (rankedWords > entry >>> 6) {
            rankedValues -= Long.bitCount(bits.getLong(--rankedWords));
        }
        return rankedValues + Long.bitCount(bits.getLong(rankedWords) & ((1L << entry) - 1));
    }

    boolean hasIds() {
        return ids != null;
    }

    /** Returns the dictionary, once a page has used it. */
    Dictionary dictionary() {
        return requireNonNull(dictionary);
    }

    void readIds(int first, int count, int[] into, int at) {
        requireNonNull(ids).read(first, count, into, at);
        checkIds(into, at, count);
    }

    void gatherIds(int[] indexes, int count, int[] into, int at) {
        int first = indexes[0];
        int span = indexes[count - 1] - first + 1;
        if (span <= Math.min(Batch.MAX_ROWS, UNPACKED_PER_GATHERED * count)) {
            int[] all = scratch.transientIds(span);
            requireNonNull(ids).read(first, span, all, 0);
            for (int i = 0; i < count; i++) {
                into[at + i] = all[indexes[i] - first];
            }
        } else {
            requireNonNull(ids).gather(indexes, count, into, at);
        }
        checkIds(into, at, count);
    }

    private void checkIds(int[] read, int at, int count) {
        int last = dictionary().size() - 1;
        int signs = 0;
        for (int i = at; i < at + count; i++) {
            signs |= read[i] | (last - read[i]);
        }
        Damage.check(signs >= 0, "a page refers to a value that its dictionary lacks");
    }

    /** Appends up to a batch of consecutive values. */
    void append(int first, int count, Vector into) {
        if (hasIds()) {
            int[] some = scratch.transientInts();
            readIds(first, count, some, 0);
            into.append(new Column(dictionary().values(), some), count);
        } else {
            PlainDecoder.decode(conversion, skipTo(first), count, into);
            nextPlain += count;
        }
    }

    /** Appends the plain values at some indexes. */
    void gather(int[] indexes, int count, Vector into) {
        if (width == Leaf.VARIABLE && conversion.leaf().form() == Leaf.Form.BYTES) {
            gatherBytes(indexes, count, (BytesVector) into);
            return;
        }
        if (width != Integer.BYTES && width != Long.BYTES) {
            for (int i = 0; i < count; i++) {
                append(indexes[i], 1, into);
            }
            return;
        }
        // Numbers are first moved together, so that they are converted in one loop.
        ByteReader data = requireNonNull(page).data();
        long start = data.take((indexes[count - 1] + 1L) * width);
        Buffer from = data.bytes();
        Buffer together = scratch.transientBytes();
        together.ensure((count + 2L) * width);
        for (int i = 0; i < count; i++) {
            together.putLongAt((long) i * width, from.longAt(start + (long) indexes[i] * width));
        }
        PlainDecoder.decode(conversion, new ByteReader(together, 0, (long) count * width), count, into);
    }

    private void gatherBytes(int[] indexes, int count, BytesVector into) {
        for (int i = 0; i < count; i++) {
            ByteReader data = skipTo(indexes[i]);
            int length = data.readInt();
            into.append(data.bytes(), data.take(length), length);
            nextPlain++;
        }
    }

    @PerValue
    private ByteReader skipTo(int index) {
        ByteReader data = requireNonNull(plain);
        if (width != Leaf.VARIABLE) {
            data.take((long) (index - nextPlain) * width);
            nextPlain = index;
            return data;
        }
        int mark = index / DecodedPage.VALUES_PER_MARK;
        if (mark * DecodedPage.VALUES_PER_MARK > nextPlain
                && requireNonNull(page).hasMarks()) {
            data.take(page.mark(mark) - data.position());
            nextPlain = mark * DecodedPage.VALUES_PER_MARK;
        }
        for (; nextPlain < index; nextPlain++) {
            data.take(data.readInt());
        }
        return data;
    }
}
