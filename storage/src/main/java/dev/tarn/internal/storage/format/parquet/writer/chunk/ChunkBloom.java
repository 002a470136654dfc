package dev.tarn.internal.storage.format.parquet.writer.chunk;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.encoding.SplitBlockBloomFilter;
import dev.tarn.internal.storage.format.parquet.writer.encode.PageBytes;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;

/** Collects the hashes of a chunk's values, if it is to have a bloom filter, so that the filter can be fitted to their number. */
public final class ChunkBloom {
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
                hashes.append(SplitBlockBloomFilter.hash(
                        format.plain().spell(requireNonNull(values.getValue(ids[i])), scratch)));
            }
        }
    }

    boolean isEmpty() {
        return hashes.size() == 0;
    }

    public void writeTo(OutputStream file) throws IOException {
        int bytes = SplitBlockBloomFilter.bytesFor(
                hashes.size(), format.options().bloomFilter().orElseThrow());
        arena.reserveHeap(bytes);
        byte[] blocks = new byte[bytes];
        SplitBlockBloomFilter filter = new SplitBlockBloomFilter(blocks);
        for (int i = 0; i < hashes.size(); i++) {
            filter.add(hashes.get(i));
        }
        Util.writeBloomFilterHeader(
                new BloomFilterHeader(
                        bytes,
                        BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
                        BloomFilterHash.XXHASH(new XxHash()),
                        BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
                file);
        file.write(blocks);
    }
}
