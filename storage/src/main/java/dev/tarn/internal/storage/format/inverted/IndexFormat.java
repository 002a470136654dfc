package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.storage.format.parquet.writer.encode.HeapBytes;
import dev.tarn.internal.vector.data.type.Bytes;
import java.nio.ByteBuffer;

/**
 * The layout of an index file, which says for each term of one column which rows of one data file have it.
 *
 * <pre>
 * file      (postings | block)*  footer  footer's checksum: 4  footer's length: 4  "TIX"  version: 1
 * block     entry*, in the order of their terms
 * entry     bytes shared with the term before: 1  other bytes: 1  those bytes  length of postings: varint  postings or pointer
 * pointer   offset: varint  checksum: 4
 * postings  (distance from the row before: varint | 0  words: varint  bits: 8 each)*
 * </pre>
 *
 * <p>The blocks make up the dictionary. Short postings lie in their entry, so a rare term costs one read. The row before the first is -1. Bits
 * begin at the multiple of 64 that precedes the row before them, and never cross a multiple of {@link #WINDOW_ROWS}. Numbers are
 * little-endian. {@link IndexFooter} lays out the footer.
 *
 * <p>A section's CRC-32C lies with the pointer to it, and not beside its bytes. So a footer vouches for all that is reached from it, even when
 * it has been cached and the file replaced by one that is sound in itself.
 */
final class IndexFormat {
    static final int VERSION = 1;
    static final int MAGIC = 'T' | 'I' << 8 | 'X' << 16 | VERSION << 24;
    static final int TRAILER_BYTES = 3 * Integer.BYTES;

    /** The term of a NULL. No word has or begins with it. */
    static final Bytes NULL_TERM = Bytes.utf8(" ");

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
}
