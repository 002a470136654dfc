package dev.tarn.internal.storage.paimon.purge;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.paimon.KeyValueFileStore;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.mergetree.SortedRun;
import org.apache.paimon.mergetree.compact.IntervalPartition;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;

/**
 * Finds the data files of a snapshot that may hold more than its rows. Manifests alone decide that.
 *
 * <p>A file does if it has a deletion vector, or a column or a member of a ROW that has been dropped. In a primary-key table
 * it also does if it has delete records, or if its range of keys overlaps another's, since a key may then have an older
 * record. Deletion vectors mark each such record when its successor leaves level 0, so there only that level is in doubt.
 */
final class ErasedData {
    private final TableDefinition table;
    private final Map<Long, Boolean> droppedBySchema = new HashMap<>();
    private final Set<String> withOldRows = new HashSet<>();

    private ErasedData(TableDefinition table) {
        this.table = table;
    }

    /** Blocks. */
    static List<ManifestEntry> filesOf(PaimonTable table) {
        return table.snapshot() == null ? List.of() : new ErasedData(table.definition()).find(table);
    }

    private List<ManifestEntry> find(PaimonTable pinned) {
        LiveIndexes.of(table, pinned.snapshot()).stream()
                .map(entry -> entry.indexFile().dvRanges())
                .filter(Objects::nonNull)
                .forEach(vectors -> withOldRows.addAll(vectors.keySet()));
        List<ManifestEntry> live = pinned.listFiles().dropStats().plan().files();
        if (!table.stored().primaryKeys().isEmpty()) {
            live.stream()
                    .collect(groupingBy(Bucket::of, mapping(ManifestEntry::file, toList())))
                    .values()
                    .forEach(this::noteOldRecords);
        }
        return live.stream()
                .filter(entry -> withOldRows.contains(entry.fileName())
                        || droppedBySchema.computeIfAbsent(entry.file().schemaId(), this::hasDroppedFields))
                .toList();
    }

    private void noteOldRecords(List<DataFileMeta> bucket) {
        FileStoreTable paimon = table.paimon();
        Comparator<InternalRow> keyOrder = ((KeyValueFileStore) paimon.store()).newKeyComparator();
        for (List<SortedRun> runs : new IntervalPartition(bucket, keyOrder).partition()) {
            List<DataFileMeta> section =
                    runs.stream().flatMap(run -> run.files().stream()).toList();
            boolean marked = paimon.coreOptions().deletionVectorsEnabled()
                    && section.stream().allMatch(file -> file.level() > 0);
            // Old versions of Paimon did not count delete records.
            if ((runs.size() > 1 && !marked)
                    || section.stream().anyMatch(file -> file.deleteRowCount().orElse(1L) > 0)) {
                section.forEach(file -> withOldRows.add(file.fileName()));
            }
        }
    }

    private boolean hasDroppedFields(long schema) {
        return schema < table.stored().id()
                && !fieldIds(table.stored())
                        .containsAll(fieldIds(table.paimon().schemaManager().schema(schema)));
    }

    private static Set<Integer> fieldIds(TableSchema schema) {
        Set<Integer> ids = new HashSet<>();
        schema.logicalRowType().collectFieldIds(ids);
        return ids;
    }
}
