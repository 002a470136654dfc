package dev.tarn.internal.storage.format.parquet.meta;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * One column of one row group.
 *
 * @param start the offset of the first page, which is the dictionary if there is one
 * @param firstDataPage an offset at or before the first data page
 * @param entries the values stored, counting NULLs and empty lists
 * @param pages the number of data pages, or 0 if the footer does not say
 * @param allDictionary whether every value is known to be in the dictionary
 * @param bloomBytes the size of the bloom filter, or 0 if the footer does not say
 */
public record Chunk(
        Leaf leaf,
        CompressionCodec codec,
        long start,
        long firstDataPage,
        long end,
        long rows,
        long entries,
        int pages,
        boolean allDictionary,
        Bounds bounds,
        @Nullable Deferred<PageLocations> locations,
        @Nullable Deferred<List<Bounds>> pageBounds,
        @Nullable Deferred<BloomLocation> bloom,
        int bloomBytes,
        Usage usage) {

    private static final long DICTIONARY_IDS = bit(Encoding.PLAIN_DICTIONARY) | bit(Encoding.RLE_DICTIONARY);
    private static final long LEVELS = bit(Encoding.RLE) | bit(Encoding.BIT_PACKED);

    static Chunk of(StoredChunk stored, Leaf leaf, long rows, boolean ordered, long fileSize, AtomicLong weight) {
        if (stored.isEncrypted) {
            throw Footer.encrypted();
        }
        if (stored.isElsewhere) {
            throw new TarnException(ErrorKind.UNSUPPORTED, "its columns lie in other files. Read those files instead.");
        }
        CompressionCodec codec = CompressionCodec.findByValue(stored.codec);
        Damage.check(codec != null, "a column chunk has an unknown codec");
        Damage.check(stored.physicalType == leaf.physical().getValue(), "a column chunk does not match the schema");
        Damage.check(
                leaf.maxRepetition() == 0 ? stored.entries == rows : stored.entries >= rows, "its row counts disagree");
        long dictionary = stored.dictionaryPage;
        long start = dictionary > 0 && dictionary < stored.firstDataPage ? dictionary : stored.firstDataPage;
        Damage.check(
                start >= 0 && stored.bytes >= 0 && stored.bytes <= fileSize - start,
                "a column chunk lies outside the file");
        // Some writers from before encoding statistics give an offset that lies inside the dictionary.
        long firstDataPage = stored.hasPageCounts ? stored.firstDataPage : start;
        long encodings = stored.dataEncodings == 0 ? stored.encodings & ~LEVELS : stored.dataEncodings;
        return new Chunk(
                leaf,
                codec,
                start,
                firstDataPage,
                start + stored.bytes,
                rows,
                stored.entries,
                stored.dataPages,
                encodings != 0 && (encodings & ~DICTIONARY_IDS) == 0,
                Bounds.ofChunk(stored, leaf, ordered),
                deferred(stored.offsetIndex, stored.offsetIndexBytes, fileSize, 2, weight),
                ordered ? deferred(stored.columnIndex, stored.columnIndexBytes, fileSize, 6, weight) : null,
                deferred(
                        stored.bloom,
                        (int) Math.min(BloomLocation.MAX_HEADER_BYTES, fileSize - stored.bloom),
                        fileSize,
                        1,
                        weight),
                (int) Math.min(stored.bloomBytes, fileSize - stored.bloom),
                new Usage());
    }

    public static boolean isDictionary(@Nullable Encoding encoding) {
        return encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY;
    }

    private static long bit(Encoding encoding) {
        return StoredChunk.bit(encoding.getValue());
    }

    private static <T> @Nullable Deferred<T> deferred(
            long offset, int length, long fileSize, int expansion, AtomicLong weight) {
        if (offset == 0 || length == 0) {
            return null;
        }
        Damage.check(offset > 0 && length > 0 && length <= fileSize - offset, "an index lies outside the file");
        return new Deferred<>(offset, length, expansion, weight);
    }

    /** Estimates the heap that this takes without its indexes. */
    long weight() {
        return 500L + bounds.byteSize();
    }
}
