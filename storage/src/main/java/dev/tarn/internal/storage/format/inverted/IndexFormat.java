package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.storage.format.parquet.writer.encode.HeapBytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * The layout of an index file, which says for each term of one column which rows of one data file have it.
 *
 * <pre>
 * file      (postings checksum | block checksum)*  footer checksum  footer's length: 4  "TIX" version: 1
 * block     entry*, in the order of their terms
 * entry     bytes shared with the term before: 1  other bytes: 1  those bytes  length of postings: varint  (postings | their offset: varint)
 * postings  (distance from the row before: varint | 0  words: varint  bits: 8 each)*
 * </pre>
 *
 * <p>Short postings lie in their entry, so a rare term costs one read. The row before the first is -1. Bits begin at the multiple of 64
 * that precedes the row before them, and never cross a multiple of {@link #WINDOW_ROWS}. Numbers are little-endian, and checksums are
 * CRC-32C. {@link IndexFooter} lays out the footer.
 */
final class IndexFormat {
    static final int VERSION = 1;
    static final int MAGIC = 'T' | 'I' << 8 | 'X' << 16 | VERSION << 24;
    static final int TRAILER_BYTES = 2 * Integer.BYTES;
    static final int CHECKSUM_BYTES = Integer.BYTES;

    /** A longer term is cut short, so the index cannot tell it from others that begin alike. */
    static final int LONGEST_TERM = 64;

    static final int LONGEST_INLINE_POSTINGS = 64;

    /** As many as one container of a Roaring bitmap holds. */
    static final int WINDOW_ROWS = 1 << 16;

    private IndexFormat() {}

    static void writeVarint(HeapBytes out, long value) {
        long rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            out.write((int) rest | 0x80);
        }
        out.write((int) rest);
    }

    static long readVarint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    /** Returns the bytes before a checksum, once it has been found right. */
    static ByteBuffer verified(byte[] bytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int length = bytes.length - CHECKSUM_BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, length);
        if ((int) checksum.getValue() != buffer.getInt(length)) {
            throw new IOException("a checksum is wrong");
        }
        return buffer.limit(length);
    }
}
