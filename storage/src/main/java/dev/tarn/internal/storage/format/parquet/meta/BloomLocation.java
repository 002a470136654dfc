package dev.tarn.internal.storage.format.parquet.meta;

import org.apache.parquet.format.BloomFilterHeader;

/** Where the blocks of a chunk's bloom filter lie. A filter of a kind that we do not know has none. */
public record BloomLocation(long offset, int blocks) {
    public static final int BLOCK_BYTES = 32;
    static final int MAX_HEADER_BYTES = 64;

    public static BloomLocation parse(byte[] bytes, long headerOffset) {
        BloomFilterHeader header = new BloomFilterHeader();
        int length = Thrift.parse(bytes, 0, header);
        Damage.check(
                header.numBytes >= 0 && header.numBytes % BLOCK_BYTES == 0, "its bloom filter has an impossible size");
        boolean known =
                header.algorithm.isSetBLOCK() && header.hash.isSetXXHASH() && header.compression.isSetUNCOMPRESSED();
        return new BloomLocation(headerOffset + length, known ? header.numBytes / BLOCK_BYTES : 0);
    }
}
