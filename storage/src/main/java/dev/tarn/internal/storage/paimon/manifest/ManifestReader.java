package dev.tarn.internal.storage.paimon.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.ObjectSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one kind of manifest without Avro's library, which loads 600 classes and a second Jackson. Paimon's serializer gives each
 * row its meaning. A file with another codec or with fields that we do not know is left to Paimon. Thread-safe.
 */
final class ManifestReader<T> {
    private static final byte[] MAGIC = {'O', 'b', 'j', 1};
    private static final int MARKER_BYTES = 16;

    private final RowType rowType;
    private final Supplier<ObjectSerializer<T>> serializers;
    private volatile @Nullable Layout latest;

    /** A table's manifests nearly all have the same schema, and its text is longer than most of them. */
    private record Layout(String schema, @Nullable AvroDecoder decoder) {}

    @SuppressWarnings("ArrayRecordComponent") // Blocks are never compared.
    private record Block(long rows, int start, int length) {}

    ManifestReader(RowType rowType, Supplier<ObjectSerializer<T>> serializers) {
        this.rowType = rowType;
        this.serializers = serializers;
    }

    /**
     * Returns a file's entries, or nothing if it is one for Paimon to read.
     *
     * @throws IOException if it is cut off, even then: Avro would take that for its end, and silently lose entries
     */
    Optional<List<T>> read(byte[] file) throws IOException {
        List<T> entries = new ArrayList<>();
        return read(file, null, (entry, block) -> entries.add(entry)) ? Optional.of(entries) : Optional.empty();
    }

    /** Does the same an entry at a time, with the number of its block, and only in the {@code wanted} blocks if that is not null. */
    boolean read(byte[] file, @Nullable BitSet wanted, ObjIntConsumer<T> consumer) throws IOException {
        AvroInput in = new AvroInput(file);
        if (!Arrays.equals(in.readFixed(MAGIC.length), MAGIC)) {
            return false;
        }
        Map<String, byte[]> header = header(in);
        List<Block> blocks = blocks(in);
        String codec = new String(header.getOrDefault("avro.codec", "null".getBytes(UTF_8)), UTF_8);
        boolean compressed = codec.equals("zstandard");
        byte[] schema = header.get("avro.schema");
        AvroDecoder decoder =
                schema != null && (compressed || codec.equals("null")) ? decoder(new String(schema, UTF_8)) : null;
        if (decoder == null) {
            return false;
        }
        if (wanted != null && wanted.length() > blocks.size()) {
            throw new EOFException("it is truncated");
        }
        ObjectSerializer<T> serializer = serializers.get();
        for (int number = 0; number < blocks.size(); number++) {
            if (wanted == null || wanted.get(number)) {
                Block block = blocks.get(number);
                AvroInput rows = new AvroInput(contents(file, block, compressed));
                for (long i = 0; i < block.rows(); i++) {
                    consumer.accept(serializer.fromRow((InternalRow) requireNonNull(decoder.read(rows))), number);
                }
                if (!rows.isAtEnd()) {
                    throw new IOException("a block has more than its entries");
                }
            }
        }
        return true;
    }

    private static Map<String, byte[]> header(AvroInput in) throws IOException {
        Map<String, byte[]> header = new HashMap<>();
        for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
            for (long i = 0; i < count; i++) {
                header.put(new String(in.readBytes(), UTF_8), in.readBytes());
            }
        }
        return header;
    }

    /** The marker that ends the header also ends each block. */
    private static List<Block> blocks(AvroInput in) throws IOException {
        byte[] marker = in.readFixed(MARKER_BYTES);
        List<Block> blocks = new ArrayList<>();
        while (!in.isAtEnd()) {
            long rows = in.readLong();
            long length = in.readLong();
            blocks.add(new Block(rows, in.skip(length), (int) length));
            if (!Arrays.equals(in.readFixed(MARKER_BYTES), marker)) {
                throw new IOException("a block does not end with its marker");
            }
        }
        return blocks;
    }

    private @Nullable AvroDecoder decoder(String schema) throws IOException {
        Layout layout = latest;
        if (layout == null || !layout.schema().equals(schema)) {
            layout = new Layout(schema, AvroDecoder.of(MetadataJson.tree(schema), rowType));
            latest = layout;
        }
        return layout.decoder();
    }

    /** A zstd frame does not say how large its content is. */
    private static byte[] contents(byte[] file, Block block, boolean compressed) throws IOException {
        InputStream stored = new ByteArrayInputStream(file, block.start(), block.length());
        try (InputStream in =
                compressed ? new ZstdInputStreamNoFinalizer(stored, RecyclingBufferPool.INSTANCE) : stored) {
            return in.readAllBytes();
        }
    }
}
