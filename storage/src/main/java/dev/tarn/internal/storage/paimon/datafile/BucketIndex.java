package dev.tarn.internal.storage.paimon.datafile;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.fs.FileMark;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.fs.Path;
import org.apache.paimon.index.HashIndexFile;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.index.IndexPathFactory;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.FileStorePathFactory;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The files that say which keys each dynamic bucket has. A bucket has one, which is its keys' hashes as big-endian ints in no
 * order. Thread-safe; it blocks.
 */
public final class BucketIndex {
    private final FileStoreTable table;
    private final FileStorePathFactory paths;
    private final DataFiles files;
    private final Map<BinaryRow, SortedMap<Integer, IndexFileMeta>> stored = new HashMap<>();

    /** @param base null to start with no keys */
    public BucketIndex(FileStoreTable table, @Nullable Snapshot base, DataFiles files) {
        this.table = table;
        this.paths = table.store().pathFactory();
        this.files = files;
        if (base != null) {
            for (IndexManifestEntry entry : table.store().newIndexFileHandler().scan(base, HashIndexFile.HASH_INDEX)) {
                stored.computeIfAbsent(entry.partition(), first -> new TreeMap<>())
                        .put(entry.bucket(), entry.indexFile());
            }
        }
    }

    public TableSchema schema() {
        return table.schema();
    }

    /** Returns the file of each of a partition's buckets. */
    public SortedMap<Integer, IndexFileMeta> filesOf(BinaryRow partition) {
        return stored.getOrDefault(partition, Collections.emptySortedMap());
    }

    /** Returns a bucket's hashes as one column, each in the low half of a long that has {@code high} in the other. */
    public BatchReader read(BinaryRow partition, int bucket, long high, Arena arena) {
        IndexFileMeta file = requireNonNull(filesOf(partition).get(bucket));
        InputStream in = arena.own(open(partition, bucket, file));
        byte[] bytes = new byte[Batch.MAX_ROWS * Integer.BYTES];
        LongVector hashes = new LongVector(arena);
        return new BatchReader() {
            private long left = file.rowCount();

            @Override
            public Poll poll() {
                int count = (int) Math.min(left, Batch.MAX_ROWS);
                try {
                    if (in.readNBytes(bytes, 0, count * Integer.BYTES) < count * Integer.BYTES) {
                        throw new EOFException("the index file " + file.fileName() + " ends early");
                    }
                } catch (IOException e) {
                    throw files.explain(e);
                }
                ByteBuffer ints = ByteBuffer.wrap(bytes);
                hashes.reset(count);
                for (int i = 0; i < count; i++) {
                    hashes.set(i, high << Integer.SIZE | Integer.toUnsignedLong(ints.getInt()));
                }
                left -= count;
                return count == 0 ? Poll.Done.DONE : new Poll.Ready(Batch.flat(List.of(hashes), count));
            }
        };
    }

    /** Starts a bucket's next file, which has the hashes of the present one too. Closing the arena abandons it. */
    public Writer extend(BinaryRow partition, int bucket, Arena arena) {
        try {
            return new Writer(partition, bucket, arena);
        } catch (IOException e) {
            throw files.explain(e);
        }
    }

    private InputStream open(BinaryRow partition, int bucket, IndexFileMeta file) {
        try {
            return table.fileIO().newInputStream(pathsOf(partition, bucket).toPath(file));
        } catch (IOException e) {
            throw files.explain(e);
        }
    }

    private synchronized IndexPathFactory pathsOf(BinaryRow partition, int bucket) {
        return FileMark.on(paths.indexFileFactory(partition, bucket));
    }

    /** For one thread. */
    public final class Writer {
        private final Path path;
        private final boolean external;
        private final Arena arena;
        private final OutputStream out;
        private final AutoCloseable abandon;
        private final ByteBuffer ints = ByteBuffer.allocate(Batch.MAX_ROWS * Integer.BYTES);
        private long size;

        private Writer(BinaryRow partition, int bucket, Arena arena) throws IOException {
            IndexPathFactory names = pathsOf(partition, bucket);
            this.path = names.newPath();
            this.external = names.isExternalPath();
            this.arena = arena;
            OutputStream opened = files.create(path);
            this.out = opened;
            this.abandon = arena.<AutoCloseable>own(() -> IOUtils.closeQuietly(opened));
            IndexFileMeta present = filesOf(partition).get(bucket);
            if (present != null) {
                try (InputStream in = open(partition, bucket, present)) {
                    size = in.transferTo(out);
                }
            }
        }

        /** Adds the low halves of some longs. */
        public void add(Column hashes, int count) {
            ints.clear();
            for (int row = 0; row < count; row++) {
                ints.putInt((int) hashes.longs().get(hashes.id(row)));
            }
            try {
                out.write(ints.array(), 0, ints.position());
            } catch (IOException e) {
                throw files.explain(e);
            }
            size += ints.position();
        }

        /** The file is on disk only after {@link DataFiles#awaitClosed}. */
        public IndexFileMeta finish() {
            files.closeLater(out);
            arena.disown(abandon);
            return new IndexFileMeta(
                    HashIndexFile.HASH_INDEX,
                    path.getName(),
                    size,
                    size / Integer.BYTES,
                    null,
                    external ? path.toString() : null,
                    null);
        }
    }
}
