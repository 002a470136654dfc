package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.paimon.schema.Clustering;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;

/** Tells which of a log table's files are known to be sorted by its clustering columns. For one thread. */
final class FileOrder {
    private final FileStoreTable table;
    private final List<Integer> wanted;
    private final Map<Long, List<Integer>> bySchema = new HashMap<>();

    /** @param sorts whether the writer at hand can sort; if not, no file is found lacking */
    FileOrder(FileStoreTable table, boolean sorts) {
        this.table = table;
        this.wanted = sorts ? sortFields(table.schema()) : List.of();
    }

    /** Returns whether the table is clustered, and a file's rows may not be in that order. Blocks. */
    boolean isLacking(DataFileMeta file) {
        return !wanted.isEmpty()
                && (file.level() < LogRewrite.CLUSTERED_LEVEL
                        || !wanted.equals(bySchema.computeIfAbsent(
                                file.schemaId(),
                                id -> sortFields(table.schemaManager().schema(id)))));
    }

    private static List<Integer> sortFields(TableSchema schema) {
        return Clustering.sortColumns(schema).stream()
                .map(column -> schema.fields().get(column).id())
                .toList();
    }
}
