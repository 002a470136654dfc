package dev.tarn.internal.storage.format.parquet.writer.encode;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Compresses the pages of one file. Only Snappy and LZ4, which have no streams in Parquet, need a large page whole on the heap. */
public final class Compressor implements AutoCloseable {
    /** Hadoop's reader takes no block larger than its buffer. */
    private static final int HADOOP_FRAME_BYTES = 64 << 10;

    private static final int ZSTD_STREAM_FROM = 2 << 20;

    private final int zstdLevel;
    private final HeapBytes input;
    private final HeapBytes block;
    private final PageBytes compressed;
    private @Nullable ZstdCompressCtx zstd;

    /** A compressed page, which is valid until the next is made. */
    public record Page(PageBytes bytes, int checksum) {}

    public Compressor(int zstdLevel, HeapBytes input, Arena arena) {
        this.zstdLevel = zstdLevel;
        this.input = input;
        this.block = new HeapBytes(arena);
        this.compressed = new PageBytes(arena);
    }

    /** Compresses some parts, of {@code size} bytes in all, as one page. */
    public Page compress(CompressionCodec codec, List<PageBytes> parts, int size) throws IOException {
        CheckedOutputStream out = new CheckedOutputStream(compressed.cleared(), new CRC32());
        if (codec == CompressionCodec.UNCOMPRESSED) {
            stream(parts, out);
        } else if (codec == CompressionCodec.GZIP) {
            stream(parts, new GZIPOutputStream(out, 8192));
        } else if (codec == CompressionCodec.ZSTD && size >= ZSTD_STREAM_FROM) {
            stream(parts, new ZstdOutputStreamNoFinalizer(out, zstdLevel));
        } else {
            input.truncate(0);
            parts.forEach(part -> input.write(part.buffer(), 0, (int) part.size()));
            compressBlock(codec);
            out.write(block.array(), 0, block.size());
        }
        return new Page(compressed, (int) out.getChecksum().getValue());
    }

    private void stream(List<PageBytes> parts, OutputStream codec) throws IOException {
        try (codec) {
            for (PageBytes part : parts) {
                part.copyTo(codec, input);
            }
        }
    }

    private void compressBlock(CompressionCodec codec) throws IOException {
        block.truncate(0);
        switch (codec) {
            case ZSTD -> zstd();
            case SNAPPY -> {
                block.extend(Snappy.maxCompressedLength(input.size()));
                block.truncate(Snappy.compress(input.array(), 0, input.size(), block.array(), 0));
            }
            case LZ4_RAW -> lz4(0, input.size());
            case LZ4 -> hadoopFrames();
            default -> throw new IllegalArgumentException("cannot compress with " + codec);
        }
    }

    private void zstd() {
        if (zstd == null) {
            zstd = new ZstdCompressCtx().setLevel(zstdLevel);
        }
        block.extend(Math.toIntExact(Zstd.compressBound(input.size())));
        block.truncate(zstd.compressByteArray(block.array(), 0, block.size(), input.array(), 0, input.size()));
    }

    private void hadoopFrames() {
        for (int from = 0; from < input.size(); from += HADOOP_FRAME_BYTES) {
            int length = Math.min(HADOOP_FRAME_BYTES, input.size() - from);
            block.writeInt(Integer.reverseBytes(length));
            int header = block.extend(Integer.BYTES);
            block.setInt(header, Integer.reverseBytes(lz4(from, length)));
        }
    }

    private int lz4(int from, int length) {
        LZ4Compressor lz4 = LZ4Factory.safeInstance().fastCompressor();
        int at = block.extend(lz4.maxCompressedLength(length));
        int written = lz4.compress(input.array(), from, length, block.array(), at);
        block.truncate(at + written);
        return written;
    }

    @Override
    public void close() {
        if (zstd != null) {
            zstd.close();
        }
    }
}
