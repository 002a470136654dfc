package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.Comparator;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;

/**
 * The bounds of many files together, by which their partition can be ruled out or ordered before they are loaded. It has them for
 * times, dates and integers alone, which are the columns that rise from day to day.
 */
final class Envelope implements Statistics {
    private static final int MOST_FIELDS = 16;
    private static final int FIXED_BYTES = 80;

    private final TableSchema schema;
    private final int totalBuckets;
    private final int[] fields;
    private final long[] bounds;

    // A bit for each field.
    private int unbounded;
    private int withNulls;
    private int withValues;

    /** Starts with no files. It may be shared only once all have been added. */
    Envelope(TableSchema schema, int totalBuckets, int[] fields) {
        this.schema = schema;
        this.totalBuckets = totalBuckets;
        this.fields = fields;
        this.bounds = new long[2 * fields.length];
        for (int i = 0; i < fields.length; i++) {
            bounds[2 * i] = Long.MAX_VALUE;
            bounds[2 * i + 1] = Long.MIN_VALUE;
        }
    }

    /** Returns the ids of the fields to keep bounds of. */
    static int[] fieldsOf(TableSchema schema) {
        return schema.fields().stream()
                .filter(field -> rank(field) >= 0 && !schema.partitionKeys().contains(field.name()))
                .sorted(Comparator.comparingInt(Envelope::rank))
                .limit(MOST_FIELDS)
                .mapToInt(DataField::id)
                .toArray();
    }

    private static int rank(DataField field) {
        return switch (field.type().getTypeRoot()) {
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE, DATE -> 0;
            case BIGINT -> 1;
            case INTEGER -> 2;
            default -> -1;
        };
    }

    void add(DataFileMeta file, FileStatistics statistics) {
        for (int i = 0; i < fields.length; i++) {
            ColumnStats stats = statistics.of(file, fields[i]);
            withNulls |= stats.mayHaveNulls() ? 1 << i : 0;
            withValues |= stats.mayHaveValues() ? 1 << i : 0;
            if (stats.min() instanceof Long min && stats.max() instanceof Long max) {
                bounds[2 * i] = Math.min(bounds[2 * i], min);
                bounds[2 * i + 1] = Math.max(bounds[2 * i + 1], max);
            } else if (stats.mayHaveValues()) {
                unbounded |= 1 << i;
            }
        }
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public int totalBuckets() {
        return totalBuckets;
    }

    @Override
    public ColumnStats stats(int field) {
        for (int i = 0; i < fields.length; i++) {
            if (fields[i] == field) {
                boolean values = (withValues & 1 << i) != 0;
                boolean nulls = (withNulls & 1 << i) != 0;
                return values && (unbounded & 1 << i) == 0
                        ? new ColumnStats(bounds[2 * i], bounds[2 * i + 1], nulls, true)
                        : new ColumnStats(null, null, nulls, values);
            }
        }
        return ColumnStats.UNKNOWN;
    }

    long weight() {
        return FIXED_BYTES + (long) Long.BYTES * bounds.length;
    }
}
