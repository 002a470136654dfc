package dev.tarn.internal.storage.format.parquet.prune;

import dev.tarn.internal.storage.format.parquet.column.FlatReader;
import dev.tarn.internal.storage.format.parquet.column.Rows;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.page.CacheSlot;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.storage.format.parquet.page.Dictionary;
import dev.tarn.internal.storage.format.parquet.page.PageAdmission;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that have each dictionary id, in one piece of a chunk. It builds itself once searches have gone through the
 * chunk twice, and lives in the block cache, so a lake in arrival order gets faster just by being queried.
 *
 * <p>It is two arrays of ints: where each id's rows begin, and then the rows, by id. For the ids {@code 1 0 1} these are
 * {@code 0 1 3} and {@code 1 0 2}. A key has a few scattered rows, for which a bitmap would be larger and slower.
 */
final class RowIndex {
    private static final int SEARCHES_BEFORE_BUILDING = 2;

    /** Building is one step of a worker. */
    private static final int MAX_ROWS = 1 << 20;

    private final Decoding decoding;
    private final Chunk chunk;
    private final PagePruner.Run piece;
    private final Dictionary dictionary;
    private final CacheSlot cached;
    private final int rows;

    /** One for each id and for NULL, and one that ends the last. */
    private final int starts;

    private @Nullable Buffer image;
    private @Nullable Buffer ids;
    private int idsRead;

    private RowIndex(Decoding decoding, Chunk chunk, PagePruner.Run piece, Dictionary dictionary) {
        this.decoding = decoding;
        this.chunk = chunk;
        this.piece = piece;
        this.dictionary = dictionary;
        this.cached = decoding.arena()
                .own(new CacheSlot(decoding, chunk.leaf(), piece, PageAdmission.admits(decoding, chunk)));
        this.rows = (int) (piece.end() - piece.start());
        this.starts = dictionary.size() + 2;
    }

    /** Returns the index if it is cached or has become worth building, and else null. */
    static @Nullable RowIndex of(Decoding decoding, Chunk chunk, PagePruner.Run piece, Dictionary dictionary) {
        if (!decoding.input().request().uses(Shortcut.ROW_INDEX) || piece.end() - piece.start() > MAX_ROWS) {
            return null;
        }
        RowIndex index = new RowIndex(decoding, chunk, piece, dictionary);
        index.image = index.cached.find(chunk.start());
        if (index.image == null) {
            if (chunk.usage().addSearched(0) < SEARCHES_BEFORE_BUILDING * chunk.rows()
                    || !index.cached.wants(index.bytes())) {
                return null;
            }
            // Should the cache not keep it, it has to be earned again.
            chunk.usage().addSearched(-index.rows);
        }
        decoding.input().request().metrics().add(ScanMetrics.Counter.ROW_INDEXES, 1);
        return index;
    }

    private long bytes() {
        return ((long) starts + rows) * Integer.BYTES;
    }

    /**
     * Returns the rows of some ids, rising, each as its offset in the piece and then its id, 32 bits apiece. Returns null
     * while it waits for the column, which it reads through if the index is yet to be built.
     */
    long @Nullable [] find(int[] wanted, FlatReader reader) {
        if (image == null) {
            image = build(reader);
        }
        Buffer index = image;
        if (index == null) {
            return null;
        }
        LongStream.Builder hits = LongStream.builder();
        for (int id : wanted) {
            for (int at = index.getInt(id); at < index.getInt(id + 1); at++) {
                hits.add((long) index.getInt(starts + at) << Integer.SIZE | id);
            }
        }
        return hits.build().sorted().toArray();
    }

    private @Nullable Buffer build(FlatReader reader) {
        if (ids == null) {
            ids = decoding.scratch().borrowBuffer();
            ids.ensure((long) rows * Integer.BYTES);
        }
        while (idsRead < rows) {
            int count = Math.min(Batch.MAX_ROWS, rows - idsRead);
            Column read = reader.readEncoded(Rows.range(piece.start() + idsRead, count));
            if (read == null) {
                return null;
            }
            boolean hasIds = IdSearch.hasIds(read, dictionary);
            for (int i = 0; i < count; i++) {
                ids.setInt(idsRead++, hasIds ? read.id(i) : dictionary.size());
            }
        }
        Buffer built = sort(ids);
        cached.publish(chunk.start(), built, bytes());
        return built;
    }

    /** A counting sort. Each id's entry first marks the end of its rows, and moves back as they are placed. */
    private Buffer sort(Buffer idOfRow) {
        Buffer built = decoding.scratch().borrowBuffer();
        built.ensure(bytes());
        built.fill(0, (long) starts * Integer.BYTES, (byte) 0);
        for (int row = 0; row < rows; row++) {
            built.setInt(idOfRow.getInt(row), built.getInt(idOfRow.getInt(row)) + 1);
        }
        for (int id = 1; id < starts; id++) {
            built.setInt(id, built.getInt(id) + built.getInt(id - 1));
        }
        for (int row = rows - 1; row >= 0; row--) {
            int at = built.getInt(idOfRow.getInt(row)) - 1;
            built.setInt(idOfRow.getInt(row), at);
            built.setInt(starts + at, row);
        }
        return built;
    }
}
