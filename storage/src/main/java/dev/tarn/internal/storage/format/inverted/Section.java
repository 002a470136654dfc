package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.cache.PinnedBytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** A part of an index file, as whatever points to it describes it. */
record Section(long offset, int length, int checksum) {
    ByteRange range() {
        return new ByteRange(offset, length);
    }

    /** Copies what was read of it to the heap, and fails unless that is what was written. */
    ByteBuffer verified(PinnedBytes read) throws IOException {
        byte[] bytes = read.toArray();
        CRC32C actual = new CRC32C();
        actual.update(bytes);
        if ((int) actual.getValue() != checksum) {
            throw new IOException("a checksum is wrong");
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
