package dev.tarn.internal.storage.format.parquet.page;

import dev.tarn.internal.cache.PinnedBytes;
import dev.tarn.internal.storage.format.parquet.encoding.ByteReader;
import dev.tarn.internal.storage.format.parquet.encoding.HybridDecoder;
import dev.tarn.internal.storage.format.parquet.encoding.Transcoder;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.meta.PageHeader;
import dev.tarn.internal.storage.format.parquet.page.DecodedPage.Word;
import dev.tarn.internal.vector.data.memory.Buffer;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Makes the image of one {@link DecodedPage} from a stored page of either version. */
final class PageBuilder {
    /** A prefix is longer than guessed by one part in so many of the page. */
    private static final int MARGIN_SHARE = 32;

    private final Decoding decoding;
    private final Chunk chunk;
    private final Leaf leaf;
    private final Buffer image;
    private final DecodedPage page;
    private long end;

    PageBuilder(Decoding decoding, Chunk chunk, Buffer image) {
        this.decoding = decoding;
        this.chunk = chunk;
        this.leaf = chunk.leaf();
        this.image = image;
        this.page = new DecodedPage(image);
    }

    DecodedPage build(StoredPage stored, PinnedBytes body) {
        int size = start(stored);
        ByteReader input = new ByteReader(image, DecodedPage.HEADER_BYTES, end);
        if (stored.header().is(PageType.DATA_PAGE)) {
            Codecs.decompress(chunk.codec(), body, image, DecodedPage.HEADER_BYTES, size, decoding);
            placeAll(input, stored.header());
        } else {
            PageHeader header = stored.header();
            place(input.section(header.repetitionBytes()), Word.REPETITIONS, Word.REPETITIONS_END);
            place(input.section(header.definitionBytes()), Word.DEFINITIONS, Word.DEFINITIONS_END);
            long levels = size - input.remaining();
            Damage.check(levels <= body.length(), "a page's sizes disagree");
            body.copyToAddress(0, image.addressOf(DecodedPage.HEADER_BYTES, levels), levels);
            Codecs.decompress(
                    header.isCompressed() ? chunk.codec() : CompressionCodec.UNCOMPRESSED,
                    body.slice(levels, body.length() - levels),
                    image,
                    input.position(),
                    (int) input.remaining(),
                    decoding);
            placeValues(input, header.encoding());
        }
        return page;
    }

    /**
     * Makes an image that serves only the first entries of a page of plain text, if that spares some decompressing. Where they end is
     * guessed from their number. Returns null if the whole page is needed after all.
     */
    @Nullable
    DecodedPage buildPrefix(StoredPage stored, PinnedBytes body, int entries) {
        int size = stored.header().plainBytes();
        int blocks =
                (int) (((long) size * entries / stored.entries() + size / MARGIN_SHARE) / ZstdPrefix.BLOCK_BYTES) + 1;
        if (chunk.codec() != CompressionCodec.ZSTD
                || leaf.width() != Leaf.VARIABLE
                || !stored.header().is(PageType.DATA_PAGE)
                || stored.header().encoding() != Encoding.PLAIN
                || (long) blocks * ZstdPrefix.BLOCK_BYTES >= size) {
            return null;
        }
        start(stored);
        long written = ZstdPrefix.decompress(
                body,
                blocks,
                image,
                DecodedPage.HEADER_BYTES,
                size,
                decoding.scratch().transientBytes());
        if (written < 0) {
            return null;
        }
        try {
            placeAll(
                    new ByteReader(image, DecodedPage.HEADER_BYTES, DecodedPage.HEADER_BYTES + written),
                    stored.header());
            mark(page.valuesAmong(entries));
            return page;
        } catch (Damage perhapsCutShort) {
            return null;
        }
    }

    /** Makes room for a page, and returns its decompressed size. */
    private int start(StoredPage stored) {
        int size = stored.header().plainBytes();
        end = 0;
        extend((long) DecodedPage.HEADER_BYTES + size);
        image.fill(0, DecodedPage.HEADER_BYTES, (byte) 0);
        page.set(Word.STORED_BYTES, stored.end() - stored.offset());
        page.set(Word.ENTRIES, stored.entries());
        return size;
    }

    private void placeAll(ByteReader input, PageHeader header) {
        place(levels(input, header.repetitionEncoding(), leaf.maxRepetition()), Word.REPETITIONS, Word.REPETITIONS_END);
        place(levels(input, header.definitionEncoding(), leaf.maxDefinition()), Word.DEFINITIONS, Word.DEFINITIONS_END);
        placeValues(input, header.encoding());
    }

    /** Returns the bytes of the image, with its padding. */
    long size() {
        return end + Long.BYTES;
    }

    /** Adds marks, if the values vary in length. They pay only for a page that will be read again. */
    void addMarks() {
        if (leaf.width() == Leaf.VARIABLE && !page.hasIds()) {
            mark(page.get(Word.VALUES));
        }
    }

    /** Walks along the first values, and so also makes sure that they are there. */
    private void mark(long values) {
        ByteReader data = page.data();
        Damage.check(values * Integer.BYTES <= data.remaining(), "a page ends before its values do");
        long marks = extend((values + DecodedPage.VALUES_PER_MARK - 1) / DecodedPage.VALUES_PER_MARK * Long.BYTES);
        page.set(Word.MARKS, marks);
        for (int value = 0; value < values; value++) {
            if (value % DecodedPage.VALUES_PER_MARK == 0) {
                image.putLongAt(marks + (long) value / DecodedPage.VALUES_PER_MARK * Long.BYTES, data.position());
            }
            data.take(data.readInt());
        }
    }

    private long extend(long length) {
        long at = end;
        end += length;
        image.ensure(size());
        return at;
    }

    private void place(ByteReader section, Word start, Word stop) {
        long sectionEnd = section.position() + section.remaining();
        page.set(start, section.position());
        page.set(stop, sectionEnd);
        end = Math.max(end, sectionEnd);
    }

    private ByteReader levels(ByteReader input, Encoding encoding, int maxLevel) {
        if (maxLevel == 0) {
            return input.section(0);
        }
        if (encoding == Encoding.BIT_PACKED) {
            return new Transcoder(input, leaf, page.entries(), end).levelsToRuns(HybridDecoder.widthOf(maxLevel));
        }
        Damage.check(encoding == Encoding.RLE, "a page's levels have a wrong encoding");
        return input.section();
    }

    private void placeValues(ByteReader input, Encoding encoding) {
        if (leaf.maxRepetition() > 0) {
            markRowStarts();
        }
        int values = countValues();
        boolean ids = Chunk.isDictionary(encoding) && values > 0;
        page.set(Word.VALUES, values);
        page.set(Word.HAS_IDS, ids ? 1 : 0);
        place(
                ids
                        ? input
                        : new Transcoder(input, leaf, values, end)
                                .toPlain(encoding, decoding.scratch().transientInts()),
                Word.DATA,
                Word.DATA_END);
    }

    /** Counts the entries that have a value, and makes the bitmap on the way. */
    private int countValues() {
        int entries = page.entries();
        int present = leaf.maxDefinition();
        if (present == 0 || entries == 0) {
            return entries;
        }
        HybridDecoder decoder = new HybridDecoder(page.definitions(), HybridDecoder.widthOf(present));
        if (decoder.startsWith(present, entries)) {
            return entries;
        }
        long bitmap = extend(DecodedPage.bitmapBytes(entries));
        page.set(Word.BITMAP, bitmap);
        return decoder.mark(present, entries, image, bitmap);
    }

    private void markRowStarts() {
        int entries = page.entries();
        long bitmap = extend(DecodedPage.bitmapBytes(entries));
        HybridDecoder decoder = new HybridDecoder(page.repetitions(), HybridDecoder.widthOf(leaf.maxRepetition()));
        page.set(Word.ROW_STARTS, bitmap);
        page.set(Word.ROWS, decoder.mark(0, entries, image, bitmap));
        long last = bitmap + (long) entries / Long.SIZE * Long.BYTES;
        image.putLongAt(last, image.longAt(last) | (1L << entries));
    }
}
