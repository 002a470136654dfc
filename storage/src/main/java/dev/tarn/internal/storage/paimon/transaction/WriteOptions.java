package dev.tarn.internal.storage.paimon.transaction;

import dev.tarn.internal.storage.paimon.schema.MergeOptions;
import java.util.HashMap;
import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.TableSchema;

/** The settings that fit Paimon's writer, made for a machine of its own, into a guest. {@code WriterHeap} adds the sizes of its buffers. */
public final class WriteOptions {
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

    /** Paimon commits no changelog with an overwrite, and would leave the files of one behind. */
    public static Map<String, String> forOverwriting(TableSchema schema) {
        Map<String, String> options = forAdding(schema);
        if (new CoreOptions(schema.options()).changelogProducer() == CoreOptions.ChangelogProducer.INPUT) {
            options.put(CoreOptions.CHANGELOG_PRODUCER.key(), CoreOptions.ChangelogProducer.NONE.toString());
        }
        return options;
    }

    public static Map<String, String> forCompacting(TableSchema schema, Bucket bucket) {
        Map<String, String> options = bounded(schema);
        if (bucket.total() > 0) {
            options.put(CoreOptions.BUCKET.key(), Integer.toString(bucket.total()));
        }
        options.put(CoreOptions.WRITE_ONLY.key(), "false");
        options.put(CoreOptions.LOOKUP_COMPACT.key(), "radical");
        return options;
    }

    private static Map<String, String> bounded(TableSchema schema) {
        Map<String, String> options = new HashMap<>();
        options.put(CoreOptions.ASYNC_FILE_WRITE.key(), "false");
        // Files are sorted by key, so a lookup needs only one page of each column.
        if (!schema.primaryKeys().isEmpty() && !schema.options().containsKey(PAGE_ROWS)) {
            options.put(PAGE_ROWS, "1024");
        }
        return options;
    }
}
