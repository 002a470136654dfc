package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.fs.PaimonPaths;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.fs.Path;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.manifest.IndexManifestEntrySerializer;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestEntrySerializer;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.manifest.ManifestFileMetaSerializer;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.IntType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.FileStorePathFactory;
import org.jspecify.annotations.Nullable;

/** Reads the manifests of one table under one schema. Thread-safe. Making one reads nothing, and its methods block. */
public final class TableManifests {
    private static final long PREFETCHED_BYTES = 32 << 20;

    static final ManifestReader<ManifestFileMeta> LISTS =
            new ManifestReader<>(versioned(ManifestFileMeta.SCHEMA), ManifestFileMetaSerializer::new);
    static final ManifestReader<ManifestEntry> ENTRIES =
            new ManifestReader<>(versioned(ManifestEntry.SCHEMA), ManifestEntrySerializer::new);
    static final ManifestReader<IndexManifestEntry> INDEXES =
            new ManifestReader<>(IndexManifestEntry.MANIFEST_ROW_TYPE, IndexManifestEntrySerializer::new);

    private final Path location;
    private final LakeFileIO files;
    private final Supplier<FileStoreTable> table;
    private final Map<Long, TableSchema> schemas = new ConcurrentHashMap<>();

    private final Consumer<ByteSource> onRemoved;

    private volatile @Nullable Sections sections;

    /** Shows {@code onRemoved} each file that a manifest is seen to remove. */
    public TableManifests(
            Path location, LakeFileIO files, Supplier<FileStoreTable> table, Consumer<ByteSource> onRemoved) {
        this.onRemoved = onRemoved;
        this.location = location;
        this.files = files;
        this.table = table;
    }

    Path location() {
        return location;
    }

    RowType partitionType() {
        return table.get().schema().logicalPartitionType();
    }

    List<@Nullable Object> valuesOf(BinaryRow partition) {
        RowType type = partitionType();
        return IntStream.range(0, type.getFieldCount())
                .<@Nullable Object>mapToObj(i -> PaimonValues.get(partition, i, type.getTypeAt(i)))
                .toList();
    }

    /** Returns the test for {@link ManifestCache#list} by which some partitions are wanted. */
    public Predicate<List<ColumnStats>> holdingAny(Collection<BinaryRow> partitions) {
        List<List<@Nullable Object>> wanted =
                partitions.stream().map(this::valuesOf).toList();
        return bounds -> wanted.stream().anyMatch(values -> Manifest.mayHold(bounds, values));
    }

    PartitionDirectory directoryOf(BinaryRow partition) {
        return new PartitionDirectory(
                files,
                PaimonPaths.locate(table.get()
                        .store()
                        .pathFactory()
                        .bucketPath(partition, 0)
                        .getParent()));
    }

    /** Covers all files, with the statistics of every column that the table has. */
    Coverage everything() {
        return new Coverage(
                null,
                table.get().schema().fields().stream().map(DataField::id).collect(Collectors.toUnmodifiableSet()));
    }

    void onRemoved(ByteSource file) {
        onRemoved.accept(file);
    }

    /** Groups a partition's live files as readers see them, by rising bucket. It reads nothing. */
    public List<Section> sections(List<DataFile> partition) {
        Sections known = sections;
        if (known == null) {
            known = new Sections(table.get());
            sections = known;
        }
        return known.of(partition);
    }

    /** Decodes some files, each as a section by itself, keeping their order. */
    public Map<Partition, List<Section>> byPartition(List<ManifestEntry> added) {
        Coverage all = everything();
        FileStatistics statistics = new FileStatistics(this::schema);
        Map<BinaryRow, Entries.Builder> builders = new LinkedHashMap<>();
        added.forEach(
                entry -> builders.computeIfAbsent(entry.partition(), first -> new Entries.Builder(all, statistics))
                        .add(entry));
        Map<Partition, List<Section>> byPartition = new LinkedHashMap<>();
        builders.forEach((row, entries) -> byPartition.put(
                new Partition(row, valuesOf(row)),
                DataFile.replay(List.of(entries.build()), all, directoryOf(row)).stream()
                        .map(Section::of)
                        .toList()));
        return byPartition;
    }

    /** Returns the manifests of a snapshot's data files, oldest first. */
    public List<ManifestFileMeta> readLists(Snapshot snapshot) {
        return Stream.concat(
                        readList(snapshot.baseManifestList(), snapshot.baseManifestListSize()).stream(),
                        readList(snapshot.deltaManifestList(), snapshot.deltaManifestListSize()).stream())
                .toList();
    }

    public List<ManifestFileMeta> readList(String name, @Nullable Long size) {
        if (size != null) {
            prefetch(name, size);
        }
        return read(name, LISTS, store -> store.manifestListFactory().create().read(name, size));
    }

    /** Returns what one commit added and removed. */
    public List<ManifestEntry> readDelta(Snapshot snapshot) {
        List<ManifestFileMeta> manifests = readList(snapshot.deltaManifestList(), snapshot.deltaManifestListSize());
        prefetch(manifests);
        return manifests.stream()
                .flatMap(manifest -> readEntries(manifest).stream())
                .toList();
    }

    /** Starts to fetch the first of some manifests, which are decoded only a few at a time. Does not block. */
    void prefetch(Collection<ManifestFileMeta> manifests) {
        long bytes = 0;
        for (ManifestFileMeta manifest : manifests) {
            bytes += manifest.fileSize();
            if (bytes <= PREFETCHED_BYTES) {
                prefetch(manifest.fileName(), manifest.fileSize());
            }
        }
    }

    private void prefetch(String name, long size) {
        files.prefetch(new Path(location, "manifest/" + name), size);
    }

    List<ManifestEntry> readEntries(ManifestFileMeta manifest) {
        List<ManifestEntry> entries = new ArrayList<>();
        readEntries(manifest, null, (entry, block) -> entries.add(entry));
        return entries;
    }

    /** Hands over the entries of some blocks, or for null of all, each with its block's number. A manifest that Paimon must read is one block. */
    void readEntries(ManifestFileMeta manifest, @Nullable BitSet blocks, ObjIntConsumer<ManifestEntry> consumer) {
        String name = manifest.fileName();
        LongAdder seen = new LongAdder();
        ObjIntConsumer<ManifestEntry> counting = (entry, block) -> {
            seen.increment();
            consumer.accept(entry, block);
        };
        try {
            if (!ENTRIES.read(bytesOf(name), blocks, counting)) {
                table.get()
                        .store()
                        .manifestFileFactory()
                        .create()
                        .read(name, manifest.fileSize())
                        .forEach(entry -> counting.accept(entry, 0));
            }
            if (blocks == null && seen.sum() != manifest.numAddedFiles() + manifest.numDeletedFiles()) {
                throw new IOException("some of its entries are missing");
            }
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading(describe(name), e);
        }
    }

    TableSchema schema(long id) {
        try {
            return schemas.computeIfAbsent(
                    id,
                    unused -> id == table.get().schema().id()
                            ? table.get().schema()
                            : table.get().schemaManager().schema(id));
        } catch (RuntimeException e) {
            throw FileFailures.reading(location + "/schema/schema-" + id, e);
        }
    }

    public List<IndexManifestEntry> readIndex(String indexManifest) {
        return read(
                indexManifest,
                INDEXES,
                store -> store.indexManifestFileFactory().create().read(indexManifest));
    }

    /** Returns the deletion vectors that an index manifest lists. */
    Map<Listing.FileName, DeletionRange> readDeletions(String indexManifest) {
        FileStorePathFactory paths = table.get().store().pathFactory();
        Map<Listing.FileName, DeletionRange> ranges = new HashMap<>();
        for (IndexManifestEntry entry : readIndex(indexManifest)) {
            IndexFileMeta index = entry.indexFile();
            if (entry.kind() == FileKind.ADD && index.dvRanges() != null) {
                Path path = paths.indexFileFactory(entry.partition(), entry.bucket())
                        .toPath(index);
                ByteSource source = files.immutableSource(path, index.fileSize());
                index.dvRanges()
                        .forEach((file, vector) -> ranges.put(
                                new Listing.FileName(entry.partition(), entry.bucket(), file),
                                new DeletionRange(
                                        path, source, vector.offset(), vector.length(), vector.cardinality())));
            }
        }
        return ranges;
    }

    private <T> List<T> read(
            String name, ManifestReader<T> reader, Function<org.apache.paimon.FileStore<?>, List<T>> byPaimon) {
        try {
            Optional<List<T>> entries = reader.read(bytesOf(name));
            return entries.isPresent()
                    ? entries.get()
                    : byPaimon.apply(table.get().store());
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading(describe(name), e);
        }
    }

    private byte[] bytesOf(String name) throws IOException {
        try (InputStream in = files.newInputStream(new Path(location, "manifest/" + name))) {
            return in.readAllBytes();
        }
    }

    /** Paimon stores each entry behind the version of its form. */
    private static RowType versioned(RowType entry) {
        RowType.Builder stored = RowType.builder().field("_VERSION", new IntType(false));
        entry.getFields().forEach(field -> stored.field(field.name(), field.type()));
        return stored.build();
    }

    private String describe(String name) {
        return location + "/manifest/" + name;
    }
}
