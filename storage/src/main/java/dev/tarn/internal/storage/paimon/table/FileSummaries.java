package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Listing;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.manifest.Section;
import dev.tarn.internal.storage.scan.ForwardingSplit;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitRead;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a scan's rows their {@link ScanRequest#WEIGHT}. Where the manifest says exactly how many rows a file has, and the
 * least and greatest of each column wanted, two rows stand in for the file, and it is never opened.
 */
final class FileSummaries implements SplitWrapper {
    private final TableDefinition definition;
    private final Listing listing;
    private final ScanRequest request;
    private final int weightAt;

    /** Takes the request without its weight, and the place that the weight had among its columns. */
    FileSummaries(TableDefinition definition, Listing listing, ScanRequest request, int weightAt) {
        this.weightAt = weightAt;
        this.definition = definition;
        this.listing = listing;
        this.request = request;
    }

    @Override
    public Split wrap(Partition partition, Section section, Split split) {
        if (section.needsMerge()) {
            return new RowByRow(split, weightAt);
        }
        DataFile file = section.files().get(0);
        DeletionRange deletions = listing.deletionsOf(partition, file);
        Long deleted = deletions == null ? Long.valueOf(0) : deletions.cardinality();
        // A deleted row may be the very one that set a bound.
        boolean exactBounds = deletions == null && file.name().endsWith(".parquet");
        if (deleted == null
                || !request.columns().stream()
                        .allMatch(column -> definition.partitionColumns().contains(column)
                                || (exactBounds && isExact(split.stats(column))))) {
            return new RowByRow(split, weightAt);
        }
        request.metrics().add(ScanMetrics.Counter.FILES_SUMMARIZED, 1);
        return new Summary(split, file.rowCount() - deleted, definition, weightAt);
    }

    @Override
    public List<Integer> columns() {
        return request.columns();
    }

    private static Batch weighted(Batch rows, Column weights, int at) {
        List<Column> columns = new ArrayList<>(rows.columns());
        columns.add(at, weights);
        return new Batch(columns, rows.rows());
    }

    /** Bounds of text are cut short, and those of doubles leave out NaN. */
    private static boolean isExact(ColumnStats stats) {
        return !stats.mayHaveValues() || (isWhole(stats.min()) && isWhole(stats.max()));
    }

    private static boolean isWhole(@Nullable Object bound) {
        return bound instanceof Long || bound instanceof BigInteger;
    }

    /** A row of each column's least value, which bears all the weight, and a row of the greatest. */
    private record Summary(Split file, long rows, TableDefinition definition, int weightAt) implements Split {
        @Override
        public ColumnStats stats(int column) {
            return file.stats(column);
        }

        @Override
        public long rowCount() {
            return file.rowCount();
        }

        @Override
        public BatchReader open(SplitRead read, Arena arena) {
            if (rows == 0 || !read.request().conditions().stream().allMatch(condition -> passes(condition, arena))) {
                return BatchReader.of(Batch.EMPTY);
            }
            LongVector weights = new LongVector(arena);
            weights.appendValue(rows);
            weights.appendValue(0L);
            return BatchReader.of(weighted(bounds(read.request().columns(), arena), Column.flat(weights), weightAt));
        }

        private boolean passes(Condition condition, Arena arena) {
            return condition.newFilter(arena).select(bounds(condition.columns(), arena), new int[2]) > 0;
        }

        private Batch bounds(List<Integer> columns, Arena arena) {
            List<Vector> vectors =
                    Vector.createAll(columns.stream().map(definition::type).toList(), arena);
            for (int i = 0; i < columns.size(); i++) {
                ColumnStats stats = stats(columns.get(i));
                vectors.get(i).appendValue(stats.min());
                vectors.get(i).appendValue(stats.max());
            }
            return Batch.flat(vectors, 2);
        }
    }

    /** Each row weighs one. */
    private record RowByRow(Split split, int weightAt) implements ForwardingSplit {
        @Override
        public BatchReader open(SplitRead read, Arena arena) {
            LongVector one = new LongVector(arena);
            one.appendValue(1L);
            BatchReader rows = arena.own(split.open(read, arena));
            return () -> {
                Poll poll = rows.poll();
                return poll instanceof Poll.Ready ready && !ready.batch().isEmpty()
                        ? new Poll.Ready(weighted(ready.batch(), Column.constant(one), weightAt))
                        : poll;
            };
        }
    }
}
