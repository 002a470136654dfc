package dev.tarn.internal.storage.transaction;

import dev.tarn.internal.storage.schema.MergeOptions;
import java.util.HashMap;
import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.TableSchema;

/** The settings that fit Paimon's writer, made for a machine of its own, into a guest. */
public final class WriteOptions {
    private static final long BUFFER_BYTES = 32 << 20;
    private static final String PAGE_ROWS = "parquet.page.row.count.limit";

    private WriteOptions() {}

    /** Rows for all buckets share one buffer, which spills, so that only one file is being encoded at a time. */
    public static Map<String, String> forAdding(TableSchema schema) {
        Map<String, String> options = bounded(schema);
        options.putAll(MergeOptions.failingOnOverflow(schema));
        options.put(CoreOptions.WRITE_ONLY.key(), "true");
        options.put(CoreOptions.WRITE_BUFFER_SPILLABLE.key(), "true");
        options.put(CoreOptions.WRITE_MAX_WRITERS_TO_SPILL.key(), "1");
        return options;
    }

    public static Map<String, String> forCompacting(TableSchema schema, Bucket bucket) {
        Map<String, String> options = bounded(schema);
        if (bucket.total() > 0) {
            options.put(CoreOptions.BUCKET.key(), Integer.toString(bucket.total()));
        }
        options.put(CoreOptions.WRITE_ONLY.key(), "false");
        options.put(CoreOptions.LOOKUP_COMPACT.key(), "radical");
        options.put(CoreOptions.LOOKUP_CACHE_MAX_MEMORY_SIZE.key(), Long.toString(BUFFER_BYTES));
        return options;
    }

    private static Map<String, String> bounded(TableSchema schema) {
        Map<String, String> options = new HashMap<>();
        options.put(CoreOptions.ASYNC_FILE_WRITE.key(), "false");
        options.put(CoreOptions.WRITE_BUFFER_SIZE.key(), Long.toString(2 * BUFFER_BYTES));
        options.put(CoreOptions.PAGE_SIZE.key(), "16 kb");
        options.put(CoreOptions.SORT_SPILL_BUFFER_SIZE.key(), Long.toString(BUFFER_BYTES));
        // Files are sorted by key, so a lookup needs only one page of each column.
        if (!schema.primaryKeys().isEmpty() && !schema.options().containsKey(PAGE_ROWS)) {
            options.put(PAGE_ROWS, "1024");
        }
        // A row group is held in heap until it is complete.
        if (schema.options().keySet().stream()
                .noneMatch(key ->
                        key.endsWith("block-size") || key.endsWith("block.size") || key.endsWith("stripe.size"))) {
            options.put(CoreOptions.FILE_BLOCK_SIZE.key(), Long.toString(BUFFER_BYTES));
        }
        return options;
    }
}
