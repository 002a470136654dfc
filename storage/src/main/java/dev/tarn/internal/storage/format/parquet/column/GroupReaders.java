package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.vector.data.batch.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The readers of one row group. Each column is read once for a batch, however many ask for it. */
public final class GroupReaders {
    private final Decoding decoding;
    private final RowGroup group;
    private final Map<FileColumn, Shared> byColumn = new HashMap<>();
    private final List<Shared> all = new ArrayList<>();

    /** A reader that remembers its batch. All who ask must ask for the rows that the batch has left. */
    public static final class Shared implements ColumnReader {
        private final ColumnReader reader;
        private @Nullable Column loaded;

        private Shared(ColumnReader reader) {
            this.reader = reader;
        }

        /** Returns the reader behind this, which remembers nothing. */
        public ColumnReader reader() {
            return reader;
        }

        /** Takes the batch's values, which have been read some other way. */
        public void supply(Column values) {
            loaded = values;
        }

        @Override
        public @Nullable Column read(Rows rows) {
            if (loaded == null) {
                loaded = reader.read(rows);
            }
            return loaded;
        }
    }

    public GroupReaders(Decoding decoding, RowGroup group) {
        this.decoding = decoding;
        this.group = group;
    }

    public Decoding decoding() {
        return decoding;
    }

    public RowGroup group() {
        return group;
    }

    public Shared shared(FileColumn column) {
        FileColumn here = column.in(group);
        Shared known = byColumn.get(here);
        if (known == null) {
            known = share(here.newReader(this));
            byColumn.put(here, known);
        }
        return known;
    }

    public Shared share(ColumnReader reader) {
        Shared shared = new Shared(reader);
        all.add(shared);
        return shared;
    }

    public void startBatch() {
        for (Shared shared : all) {
            shared.loaded = null;
        }
    }

    /** Keeps the batch's rows at some positions. */
    public void keep(int[] positions, int count) {
        for (Shared shared : all) {
            shared.loaded = shared.loaded == null ? null : shared.loaded.select(positions, count);
        }
    }
}
