package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** A data file as its manifest describes it: one row of some {@link Entries}. Thread-safe. */
public final class DataFile implements Statistics {
    private final Entries entries;
    private final int row;
    private final PartitionDirectory directory;

    // Made on first use. Threads that race make equal ones.
    private volatile @Nullable DataFileMeta meta;
    private volatile @Nullable ByteSource source;

    DataFile(Entries entries, int row, PartitionDirectory directory) {
        this.entries = entries;
        this.row = row;
        this.directory = directory;
    }

    /** Returns Paimon's description, without the value statistics. It takes far longer to make than any one part. */
    public DataFileMeta meta() {
        DataFileMeta known = meta;
        if (known == null) {
            known = FileFields.join(IntStream.range(0, FileFields.COUNT)
                    .<@Nullable Object>mapToObj(field -> entries.get(row, field))
                    .iterator());
            meta = known;
        }
        return known;
    }

    public ByteSource source() {
        ByteSource known = source;
        if (known == null) {
            Object external = entries.get(row, FileFields.EXTERNAL_PATH);
            known = directory.source(bucket(), name(), external == null ? null : external.toString(), size());
            source = known;
        }
        return known;
    }

    public String name() {
        return String.valueOf(entries.get(row, FileFields.NAME));
    }

    public long size() {
        return entries.getLong(row, FileFields.SIZE);
    }

    public long rowCount() {
        return entries.getLong(row, FileFields.ROW_COUNT);
    }

    public int level() {
        return (int) entries.getLong(row, FileFields.LEVEL);
    }

    public int bucket() {
        return entries.bucket(row);
    }

    /** Returns whether any record may delete or retract. Old versions of Paimon did not count them. */
    public boolean mayHaveRetractions() {
        return !(entries.get(row, FileFields.DELETE_ROW_COUNT) instanceof Long count) || count > 0;
    }

    /** Returns whether it has an index of Paimon's in its entry, or any file beside it, which may be one. */
    public boolean mayHaveFileIndex() {
        return entries.get(row, FileFields.EMBEDDED_INDEX) instanceof Bytes
                || (entries.get(row, FileFields.EXTRA_FILES) instanceof InternalArray names && names.size() > 0);
    }

    @Override
    public int totalBuckets() {
        return entries.totalBuckets(row);
    }

    @Override
    public TableSchema schema() {
        return entries.schema(row);
    }

    /** Knows only the columns that were asked for with the file. */
    @Override
    public ColumnStats stats(int field) {
        return entries.stats(row, field);
    }

    /** Returns what Paimon tells the files of a partition apart by. */
    private List<@Nullable Object> identifier() {
        return Arrays.asList(
                bucket(),
                level(),
                entries.get(row, FileFields.NAME),
                entries.get(row, FileFields.EXTRA_FILES),
                entries.get(row, FileFields.EMBEDDED_INDEX),
                entries.get(row, FileFields.EXTERNAL_PATH));
    }

    /** Returns the files of some buckets that are left after a partition's manifests, in the order in which they were added. */
    static List<DataFile> replay(List<Entries> manifests, Coverage wanted, PartitionDirectory directory) {
        List<DataFile> all = new ArrayList<>();
        boolean anyRemoved = false;
        for (Entries entries : manifests) {
            anyRemoved |= entries.hasRemovals();
            for (int row = 0; row < entries.count(); row++) {
                if (wanted.has(entries.bucket(row))) {
                    all.add(new DataFile(entries, row, directory));
                }
            }
        }
        return anyRemoved ? withoutRemoved(all) : all;
    }

    private static List<DataFile> withoutRemoved(List<DataFile> changes) {
        Map<List<@Nullable Object>, DataFile> live = new LinkedHashMap<>();
        for (DataFile file : changes) {
            if (file.entries.isRemoval(file.row)) {
                live.remove(file.identifier());
            } else {
                live.put(file.identifier(), file);
            }
        }
        return List.copyOf(live.values());
    }
}
