package dev.tarn.internal.cache;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The header of a slot on disk, which has room for eight adjacent blocks of one source.
 *
 * @param number which eight blocks of the source these are
 * @param usedAt about when it was last used, in milliseconds since 1970; 0 in an empty slot
 * @param kept whether a lookup has used it
 * @param checksums of each block, and 0 for one that is absent
 */
@SuppressWarnings("ArrayRecordComponent")
record Extent(Fingerprint source, long number, long usedAt, boolean kept, int[] checksums) {
    static final int BLOCKS = 8;
    static final int BYTES = BLOCKS * BlockCache.BLOCK_SIZE;
    static final int HEADER_BYTES = 4 * Long.BYTES + BLOCKS * Integer.BYTES;

    static Extent parse(ByteBuffer header) {
        Fingerprint source = new Fingerprint(header.getLong(), header.getLong());
        long number = header.getLong();
        long stamp = header.getLong();
        int[] checksums = new int[BLOCKS];
        Arrays.setAll(checksums, block -> header.getInt());
        return new Extent(source, number, stamp >>> 1, (stamp & 1) != 0, checksums);
    }

    ByteBuffer encode() {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES)
                .putLong(source.high())
                .putLong(source.low())
                .putLong(number)
                .putLong(usedAt << 1 | (kept ? 1 : 0));
        Arrays.stream(checksums).forEach(header::putInt);
        return header.flip();
    }

    boolean is(Fingerprint other, long otherNumber) {
        return number == otherNumber && source.equals(other);
    }

    boolean isEmpty() {
        return usedAt == 0;
    }

    Extent usedAgain(long now, boolean byLookup) {
        return new Extent(source, number, now, kept || byLookup, checksums);
    }

    long blocksHeld() {
        return Arrays.stream(checksums).filter(checksum -> checksum != 0).count();
    }

    /** Covers where the block belongs too, so that a sound block in the wrong place fails. */
    int checksumOf(int block, ByteBuffer bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(ByteBuffer.allocate(3 * Long.BYTES)
                .putLong(source.high())
                .putLong(source.low())
                .putLong(number * BLOCKS + block)
                .flip());
        checksum.update(bytes.duplicate());
        int value = (int) checksum.getValue();
        return value == 0 ? 1 : value;
    }
}
