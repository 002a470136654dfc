package dev.tarn.internal.storage.scan;

import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.List;

/** A split that opens another in a way of its own. It has the other's rows and files, but not by itself its affinity. */
public interface ForwardingSplit extends Split {
    Split split();

    @Override
    default ColumnStats stats(int column) {
        return split().stats(column);
    }

    @Override
    default long rowCount() {
        return split().rowCount();
    }

    @Override
    default List<Prefetch.Factory> remoteFiles() {
        return split().remoteFiles();
    }

    @Override
    default boolean isIndexed() {
        return split().isIndexed();
    }

    @Override
    default int maxReaders() {
        return split().maxReaders();
    }
}
