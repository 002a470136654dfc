package dev.tarn.internal.storage.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.HashMap;
import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.TableSchema;

/** Which tables we write, and the settings that fit Paimon's writer, made for a machine of its own, into a guest. */
final class WriteOptions {
    private static final long BUFFER_BYTES = 32 << 20;

    private WriteOptions() {}

    static void checkWritable(String table, TableSchema schema) {
        if (!schema.primaryKeys().isEmpty() && schema.numBuckets() <= 0) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "Table %s has a primary key, and Tarn writes such tables only with a fixed number of buckets. Create it WITH ('bucket' = '4'), or another number."
                            .formatted(table));
        }
    }

    /** Rows for all buckets share one buffer, which spills, so that only one file is being encoded at a time. */
    static Map<String, String> forAdding(TableSchema schema) {
        Map<String, String> options = bounded(schema);
        options.put(CoreOptions.WRITE_ONLY.key(), "true");
        options.put(CoreOptions.WRITE_BUFFER_SPILLABLE.key(), "true");
        options.put(CoreOptions.WRITE_MAX_WRITERS_TO_SPILL.key(), "1");
        return options;
    }

    static Map<String, String> forCompacting(TableSchema schema) {
        Map<String, String> options = bounded(schema);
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
        // A row group is held in heap until it is complete.
        if (schema.options().keySet().stream()
                .noneMatch(key ->
                        key.endsWith("block-size") || key.endsWith("block.size") || key.endsWith("stripe.size"))) {
            options.put(CoreOptions.FILE_BLOCK_SIZE.key(), Long.toString(BUFFER_BYTES));
        }
        return options;
    }
}
