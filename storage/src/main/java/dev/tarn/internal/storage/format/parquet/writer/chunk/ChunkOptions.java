package dev.tarn.internal.storage.format.parquet.writer.chunk;

import java.util.OptionalDouble;
import org.apache.parquet.format.CompressionCodec;

/**
 * How the chunks of one leaf are encoded.
 *
 * @param dictionaryBytes the size past which a chunk gives up its dictionary; with 0 it tries none
 * @param bloomFilter the rate of false positives, if each chunk is to have a bloom filter
 * @param statisticsBytes the length to which a chunk's bounds are cut, if they are text or binary
 * @param columnIndexBytes the same for a page's bounds
 */
public record ChunkOptions(
        CompressionCodec codec,
        int dictionaryBytes,
        OptionalDouble bloomFilter,
        int statisticsBytes,
        int columnIndexBytes) {
    public static final int DICTIONARY_BYTES = 1 << 20;
    public static final double BLOOM_FILTER_RATE = 0.01;
    public static final int BOUND_BYTES = 64;

    public static ChunkOptions defaults(CompressionCodec codec) {
        return new ChunkOptions(codec, DICTIONARY_BYTES, OptionalDouble.empty(), BOUND_BYTES, BOUND_BYTES);
    }
}
