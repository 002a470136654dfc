package dev.tarn.internal.storage.format.parquet.page;

import com.github.luben.zstd.Zstd;
import dev.tarn.internal.cache.PinnedBytes;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Decompresses only the start of a zstd frame.
 *
 * <p>A frame is a header and then blocks, each of which gives at most 128 KiB and refers only to those before it (RFC 8878). So its first
 * blocks are a frame too, once the last of them is marked as such, under a header that promises no size.
 */
final class ZstdPrefix {
    static final int BLOCK_BYTES = 128 << 10;

    private static final int MAGIC = 0xFD2FB528;
    private static final int SINGLE_SEGMENT = 0x20;

    /** The flags for a checksum, which a part cannot meet, and a dictionary. */
    private static final int NEEDS_WHOLE = 0x07;

    private static final int SMALLEST_WINDOW_LOG = 10;
    private static final int HEADER_BYTES = 6;
    private static final int BLOCK_HEADER_BYTES = 3;
    private static final int LAST_BLOCK = 1;
    private static final int REPEATED_BYTE = 1;

    private ZstdPrefix() {}

    /**
     * Decompresses so many blocks, and returns how many bytes they gave, or -1 if the frame cannot be cut there.
     *
     * @param size that of the whole content, for which the target has room
     */
    static long decompress(PinnedBytes frame, int blocks, Buffer into, long at, int size, Buffer scratch) {
        int first = frame.length() < HEADER_BYTES ? -1 : firstBlock(frame);
        long last = first;
        long end = first;
        for (int block = 0; block < blocks; block++) {
            int header = first < 0 || end + BLOCK_HEADER_BYTES > frame.length()
                    ? LAST_BLOCK
                    : read(frame, end, BLOCK_HEADER_BYTES);
            last = end;
            end += BLOCK_HEADER_BYTES + (((header >>> 1) & 3) == REPEATED_BYTE ? 1 : header >>> 3);
            if ((header & LAST_BLOCK) != 0 || end > frame.length()) {
                return -1;
            }
        }
        long length = HEADER_BYTES + end - first;
        scratch.ensure(length);
        int windowLog = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(size, BLOCK_BYTES) - 1);
        scratch.setInt(0, MAGIC);
        scratch.putByteAt(4, (byte) 0);
        scratch.putByteAt(5, (byte) ((windowLog - SMALLEST_WINDOW_LOG) << 3));
        frame.copyToAddress(first, scratch.addressOf(HEADER_BYTES, end - first), end - first);
        long flags = HEADER_BYTES + last - first;
        scratch.putByteAt(flags, (byte) (scratch.byteAt(flags) | LAST_BLOCK));
        long written = Zstd.decompressUnsafe(into.addressOf(at, size), size, scratch.addressOf(0, length), length);
        return Zstd.isError(written) ? -1 : written;
    }

    /** Returns the length of the frame's header, or -1 if it is not one that may be replaced. */
    private static int firstBlock(PinnedBytes frame) {
        int descriptor = read(frame, Integer.BYTES, 1);
        if (read(frame, 0, Integer.BYTES) != MAGIC || (descriptor & NEEDS_WHOLE) != 0) {
            return -1;
        }
        int sizeFlag = descriptor >>> 6;
        int single = (descriptor & SINGLE_SEGMENT) == 0 ? 0 : 1;
        return HEADER_BYTES - single + (sizeFlag == 0 ? single : 1 << sizeFlag);
    }

    private static int read(PinnedBytes frame, long offset, int length) {
        byte[] bytes = new byte[Integer.BYTES];
        frame.copyTo(offset, bytes, 0, length);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt();
    }
}
