package dev.tarn.internal.vector.table;

import java.util.Map;

/**
 * A table that shows another's rows in a way of its own. It has the other's name and statistics, but by itself none of its capabilities,
 * since a changed scan may break any of them.
 */
public interface ForwardingTable extends Table {
    Table source();

    @Override
    default String name() {
        return source().name();
    }

    @Override
    default long estimatedRows() {
        return source().estimatedRows();
    }

    @Override
    default Map<String, Long> distinctCounts() {
        return source().distinctCounts();
    }
}
