package dev.tarn.internal.storage.scan;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.List;

/** A piece of a table that can be read alone, usually one file. Immutable, and cheap to make. */
public interface Split {
    /** Returns what is known of a table column without reading anything. */
    ColumnStats stats(int column);

    /** Returns at least the number of rows stored, deleted ones included. Row positions lie below it. */
    long rowCount();

    /** Splits with the same number tend to hold the same keys, as the files of one bucket do. Negative for none. */
    default int affinity() {
        return -1;
    }

    /** Returns how often a scan may open the split. Its readers then divide it through {@link SplitRead#claims}. */
    default int maxReaders() {
        return 1;
    }

    /** Returns whether an index may leave little of it to read, however large it is. */
    default boolean isIndexed() {
        return false;
    }

    /** Returns a way to prefetch for each of its files that is remote. */
    default List<Prefetch.Factory> remoteFiles() {
        return List.of();
    }

    /** Returns a reader of the rows that pass every condition of the request. The arena closes after the reader. */
    BatchReader open(SplitRead read, Arena arena);
}
