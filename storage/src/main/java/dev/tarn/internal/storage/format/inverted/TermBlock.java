package dev.tarn.internal.storage.format.inverted;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Searches a block of an index's dictionary, as {@link IndexFormat} lays it out. */
final class TermBlock {
    private TermBlock() {}

    /**
     * Adds to an entry the postings of a term or, with {@code prefix}, of all that begin with it.
     *
     * <p>The block's terms are never put together. It is enough to know how many bytes of the text the last one matched: a term that shares
     * more than those with it lies below the text as it did, and one that shares fewer lies above.
     */
    static void search(ByteBuffer block, byte[] text, boolean prefix, TermEntry found) {
        int matched = 0;
        for (block.rewind(); block.hasRemaining(); ) {
            int shared = block.get();
            int length = block.get();
            int at = block.position();
            int end = at + length;
            if (shared < matched) {
                return;
            }
            if (shared == matched) {
                for (; at < end && matched < text.length && block.get(at) == text[matched]; at++) {
                    matched++;
                }
                if (at < end && matched < text.length && Byte.compareUnsigned(block.get(at), text[matched]) > 0) {
                    return;
                }
            }
            boolean begins = matched == text.length;
            if (begins && !prefix && shared + length > text.length) {
                return;
            }
            int size = (int) IndexFormat.readVarint(block.position(end));
            if (size > IndexFormat.LONGEST_INLINE_POSTINGS) {
                long offset = IndexFormat.readVarint(block);
                int checksum = block.getInt();
                if (begins) {
                    found.unread().add(new Section(offset, size, checksum));
                }
            } else {
                if (begins) {
                    Postings.decode(block.slice(block.position(), size).order(ByteOrder.LITTLE_ENDIAN), found.inline());
                }
                block.position(block.position() + size);
            }
        }
    }
}
