package dev.tarn.internal.storage.format.parquet.prune;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.cache.PinnedBytes;
import dev.tarn.internal.cache.PinnedRead;
import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.encoding.SplitBlockBloomFilter;
import dev.tarn.internal.storage.format.parquet.meta.BloomLocation;
import dev.tarn.internal.storage.format.parquet.meta.Deferred;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.storage.format.parquet.page.Window;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks a chunk's bloom filter about some values, reading only the one small block that each of them hashes to. */
final class BloomProbe {
    /** Past this many values, one of them is nearly sure to be a false match. */
    private static final int MAX_VALUES = 256;

    private final Decoding decoding;
    private final Deferred<BloomLocation> header;
    private final Window window;
    private final long[] hashes;
    private @Nullable PinnedRead blocks;

    BloomProbe(Decoding decoding, Deferred<BloomLocation> header, Conversion conversion, List<Object> values) {
        this.decoding = decoding;
        this.header = header;
        this.window = decoding.arena().own(new Window(decoding.input(), decoding.arena()));
        this.hashes = values.stream()
                .mapToLong(value -> SplitBlockBloomFilter.hash(plain(conversion, value)))
                .toArray();
    }

    /** Returns whether each value has just one spelling in the file, and we know it. */
    static boolean suits(Conversion conversion, List<Object> values) {
        Leaf leaf = conversion.leaf();
        boolean integers = (leaf.form() == Leaf.Form.SIGNED || leaf.form() == Leaf.Form.UNSIGNED)
                && leaf.type() != Type.Scalar.BOOLEAN
                && conversion.factor() != 0
                && conversion.type().layout() == Layout.LONG;
        return values.size() <= MAX_VALUES && (integers || leaf.form() == Leaf.Form.BYTES);
    }

    /** A value that the file could not hold is spelled as some other value, which can only give a false match. */
    private static byte[] plain(Conversion conversion, Object value) {
        if (value instanceof Bytes bytes) {
            return bytes.array();
        }
        byte[] stored = ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong((Long) value / conversion.factor())
                .array();
        return conversion.leaf().width() == Integer.BYTES ? Arrays.copyOf(stored, Integer.BYTES) : stored;
    }

    /** Returns false only when the chunk holds none of the values. While it waits, it answers true. */
    boolean mightContainAny() {
        BloomLocation location = window.load(header, bytes -> BloomLocation.parse(bytes, header.offset()));
        if (location == null || location.blocks() == 0) {
            return true;
        }
        if (blocks == null) {
            decoding.arena()
                    .reserve(Math.min(
                            (long) hashes.length * BlockCache.BLOCK_SIZE,
                            (long) location.blocks() * BloomLocation.BLOCK_BYTES));
            blocks = decoding.arena()
                    .own(decoding.input()
                            .read(Arrays.stream(hashes)
                                    .map(hash -> SplitBlockBloomFilter.blockOf(hash, location.blocks()))
                                    .mapToObj(block -> new ByteRange(
                                            location.offset() + block * BloomLocation.BLOCK_BYTES,
                                            BloomLocation.BLOCK_BYTES))
                                    .toList()));
        }
        for (int i = 0; i < hashes.length; i++) {
            PinnedBytes block = decoding.input().bytes(blocks, i);
            if (block == null || new SplitBlockBloomFilter(block.toArray()).mightContain(hashes[i])) {
                return true;
            }
        }
        return false;
    }
}
