package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.vector.table.prune.ColumnStats;
import org.apache.paimon.schema.TableSchema;

/** What is known of the rows in one file or several, which were written under one schema. */
public interface Statistics {
    TableSchema schema();

    /** Returns how many buckets their partition had then. */
    int totalBuckets();

    /** Takes the id of a field, and answers in the type that it has in that schema. */
    ColumnStats stats(int field);
}
