package dev.tarn.internal.storage.format.parquet.page;

import com.github.luben.zstd.Zstd;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.cache.PinnedBytes;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;

/** Decompresses pages. Native codecs are given only ranges that have been checked. */
final class Codecs {
    private static final String BROKEN = "a page cannot be decompressed";

    private Codecs() {}

    /** Writes exactly {@code size} bytes at {@code at}, for which the target has room. */
    static void decompress(
            CompressionCodec codec, PinnedBytes from, Buffer into, long at, int size, Decoding decoding) {
        if (size == 0) {
            return;
        }
        long target = into.addressOf(at, size);
        try {
            switch (codec) {
                case UNCOMPRESSED -> {
                    Damage.check(from.length() == size, "a page's sizes disagree");
                    from.copyToAddress(0, target, size);
                }
                // Paimon bundles an older zstd-jni, and either copy may be the one loaded. Both have this call.
                case ZSTD ->
                    Damage.check(
                            Zstd.decompressUnsafe(target, size, contiguous(from, decoding), from.length()) == size,
                            BROKEN);
                case SNAPPY -> {
                    long source = contiguous(from, decoding);
                    // Snappy writes as much as the stream's own header says.
                    Damage.check(Snappy.uncompressedLength(source, from.length()) == size, BROKEN);
                    Snappy.rawUncompress(source, from.length(), target);
                }
                case GZIP, LZ4, LZ4_RAW -> throughHeap(codec, from, into, at, size, decoding.arena());
                default ->
                    throw new TarnException(
                            ErrorKind.UNSUPPORTED,
                            "it is compressed with " + codec + ". Write it again with ZSTD, SNAPPY, GZIP or LZ4.");
            }
        } catch (IOException | LZ4Exception e) {
            throw new Damage(BROKEN, e);
        }
    }

    private static long contiguous(PinnedBytes bytes, Decoding decoding) {
        OptionalLong inPlace = bytes.address();
        if (inPlace.isPresent()) {
            return inPlace.getAsLong();
        }
        Buffer copy = decoding.scratch().transientBytes();
        copy.ensure(bytes.length() + 1);
        long address = copy.addressOf(0, bytes.length());
        bytes.copyToAddress(0, address, bytes.length());
        return address;
    }

    private static void throughHeap(
            CompressionCodec codec, PinnedBytes from, Buffer into, long at, int size, Arena arena) throws IOException {
        long heap = from.length() + size;
        arena.reserveHeap(heap);
        try {
            byte[] compressed = from.toArray();
            byte[] plain = new byte[size];
            if (codec == CompressionCodec.GZIP) {
                try (InputStream stream = new GZIPInputStream(new ByteArrayInputStream(compressed), 8192)) {
                    // Reading on to the end makes the stream verify its checksum.
                    Damage.check(stream.readNBytes(plain, 0, size) == size && stream.read() < 0, BROKEN);
                }
            } else if (codec == CompressionCodec.LZ4_RAW || !isHadoopFramed(compressed, plain)) {
                Damage.check(lz4().decompress(compressed, plain) == size, BROKEN);
            }
            into.write(at, plain, 0, size);
        } finally {
            arena.releaseHeap(heap);
        }
    }

    /**
     * Decompresses Hadoop's frames: a plain length, then blocks that are each led by their compressed length. Returns
     * false if the bytes are not such frames, since some writers put a bare block under the same codec name.
     */
    private static boolean isHadoopFramed(byte[] compressed, byte[] plain) {
        ByteBuffer input = ByteBuffer.wrap(compressed);
        int written = 0;
        long frameEnd = 0;
        try {
            while (written < plain.length) {
                if (written == frameEnd) {
                    frameEnd += input.getInt();
                }
                int length = input.getInt();
                if (frameEnd <= written || frameEnd > plain.length || length <= 0 || length > input.remaining()) {
                    return false;
                }
                written += lz4().decompress(
                                compressed, input.position(), length, plain, written, (int) frameEnd - written);
                input.position(input.position() + length);
            }
            return true;
        } catch (BufferUnderflowException | LZ4Exception notFrames) {
            return false;
        }
    }

    private static LZ4SafeDecompressor lz4() {
        return LZ4Factory.safeInstance().safeDecompressor();
    }
}
