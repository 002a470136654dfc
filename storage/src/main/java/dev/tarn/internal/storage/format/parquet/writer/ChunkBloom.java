package dev.tarn.internal.storage.format.parquet.writer;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.column.values.bloomfilter.HashFunction;
import org.apache.parquet.column.values.bloomfilter.XxHash;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;

/** Collects the hashes of a chunk's values, if it is to have a bloom filter, so that the filter can be fitted to their number. */
final class ChunkBloom {
    private static final HashFunction HASH = new XxHash();

    private final ColumnFormat format;
    private final PageBytes scratch;
    private final Arena arena;
    private final LongVector hashes;

    ChunkBloom(ColumnFormat format, PageBytes scratch, Arena arena) {
        this.format = format;
        this.scratch = scratch;
        this.arena = arena;
        this.hashes = new LongVector(arena);
    }

    /** Takes the values with some of these ids, none of them NULL. */
    void add(Vector values, int[] ids, int from, int to) {
        if (format.options().bloomFilter().isEmpty() || format.isBoolean()) {
            return;
        }
        for (int i = from; i < to; i++) {
            if (i == from || values.compare(ids[i], values, ids[i - 1]) != 0) {
                hashes.append(HASH.hashBytes(format.plain().spell(requireNonNull(values.getValue(ids[i])), scratch)));
            }
        }
    }

    boolean isEmpty() {
        return hashes.size() == 0;
    }

    void writeTo(OutputStream file) throws IOException {
        int bytes = BlockSplitBloomFilter.optimalNumOfBits(
                        hashes.size(), format.options().bloomFilter().orElseThrow())
                / Byte.SIZE;
        arena.reserveHeap(2L * bytes);
        BloomFilter filter = new BlockSplitBloomFilter(bytes);
        for (int i = 0; i < hashes.size(); i++) {
            filter.insertHash(hashes.get(i));
        }

        Util.writeBloomFilterHeader(
                new BloomFilterHeader(
                        filter.getBitsetSize(),
                        BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
                        BloomFilterHash.XXHASH(new org.apache.parquet.format.XxHash()),
                        BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
                file);
        filter.writeTo(file);
    }
}
