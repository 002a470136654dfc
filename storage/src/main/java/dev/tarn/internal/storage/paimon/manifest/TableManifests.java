package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.fs.Path;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.manifest.IndexManifestEntrySerializer;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestEntrySerializer;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.manifest.ManifestFileMetaSerializer;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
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

    List<Section> sections(Collection<DataFile> partition) {
        return new Sections(table.get()).of(partition);
    }

    /** Decodes some files, each as a section by itself, keeping their order. */
    public Map<Partition, List<Section>> byPartition(List<ManifestEntry> added) {
        Map<Partition, List<Section>> sections = new LinkedHashMap<>();
        grouped(added)
                .forEach((row, entries) -> sections.put(
                        new Partition(row, partitionType()),
                        Changes.replay(List.of(decode(row, entries))).stream()
                                .map(Section::of)
                                .toList()));
        return sections;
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

    Map<BinaryRow, List<ManifestEntry>> readManifest(ManifestFileMeta manifest) {
        return grouped(readEntries(manifest));
    }

    List<ManifestEntry> readEntries(ManifestFileMeta manifest) {
        List<ManifestEntry> entries = read(
                manifest.fileName(),
                ENTRIES,
                store -> store.manifestFileFactory().create().read(manifest.fileName(), manifest.fileSize()));
        if (entries.size() != manifest.numAddedFiles() + manifest.numDeletedFiles()) {
            throw FileFailures.reading(
                    describe(manifest.fileName()), new IOException("some of its entries are missing"));
        }
        return entries;
    }

    private static Map<BinaryRow, List<ManifestEntry>> grouped(List<ManifestEntry> entries) {
        return entries.stream()
                .collect(Collectors.groupingBy(ManifestEntry::partition, LinkedHashMap::new, Collectors.toList()));
    }

    /** Decodes one partition's entries of a manifest. */
    Changes decode(BinaryRow partition, List<ManifestEntry> entries) {
        FileStorePathFactory paths = table.get().store().pathFactory();
        Path directory = paths.bucketPath(partition, 0).getParent();
        List<Changes.Change> changes = new ArrayList<>(entries.size());
        for (ManifestEntry entry : entries) {
            DataFileMeta meta = entry.file();
            // Paimon's factory spells out the partition again for each bucket, which costs more than all the rest here.
            Path path = entry.bucket() >= 0 && meta.externalPath().isEmpty()
                    ? new Path(
                            directory, FileStorePathFactory.BUCKET_PATH_PREFIX + entry.bucket() + "/" + meta.fileName())
                    : paths.createDataFilePathFactory(partition, entry.bucket()).toPath(meta);
            ByteSource source = files.immutableSource(path, meta.fileSize());
            DataFile added = null;
            if (entry.kind() == FileKind.ADD) {
                TableSchema schema = schema(meta.schemaId());
                added = new DataFile(
                        meta.copyWithoutStats(),
                        schema,
                        entry.bucket(),
                        entry.totalBuckets(),
                        source,
                        FileStatistics.decode(meta, schema));
            } else {
                onRemoved.accept(source);
            }
            changes.add(new Changes.Change(entry.identifier(), added));
        }
        return Changes.of(changes);
    }

    private TableSchema schema(long id) {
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
        try (InputStream in = files.newInputStream(new Path(location, "manifest/" + name))) {
            Optional<List<T>> entries = reader.read(in.readAllBytes());
            return entries.isPresent()
                    ? entries.get()
                    : byPaimon.apply(table.get().store());
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading(describe(name), e);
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
