package dev.tarn.internal.storage.paimon.table;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.inverted.IndexPlace;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.manifest.ManifestFormat;
import dev.tarn.internal.storage.paimon.manifest.Statistics;
import dev.tarn.internal.storage.paimon.manifest.TableManifests;
import dev.tarn.internal.storage.paimon.merge.MergeRule;
import dev.tarn.internal.storage.paimon.option.EffectiveOptions;
import dev.tarn.internal.storage.paimon.option.Hadoop;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.StoredDefaults;
import dev.tarn.internal.storage.scan.PartitionPruner;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.CatalogEnvironment;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** A table under one schema, with all that follows from the schema alone. Thread-safe. */
public final class TableDefinition {
    private final String name;
    private final Path location;
    private final TableSchema stored;
    private final EffectiveOptions options;
    private final Readers readers;
    private final CatalogEnvironment keeper;
    private final dev.tarn.internal.vector.table.TableSchema schema;
    private final RowType rowType;
    private final List<Integer> partitionColumns;
    private final PartitionPruner partitionPruner;
    private final @Nullable BucketKey bucketKey;
    private final @Nullable MergeRule mergeRule;
    private final TableManifests manifests;
    private final List<IndexDefinition.Resolved> indexes;
    private final LakeFileIO files;
    private final Map<TableSchema, SchemaMapping> mappings = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .<TableSchema, SchemaMapping>build()
            .asMap();

    private volatile @Nullable FileStoreTable paimon;
    private volatile @Nullable DistinctCounts latestCounts;

    /** Refuses, by name, a table with a feature that we cannot read. */
    public TableDefinition(String name, Path location, TableSchema stored, Readers readers) {
        this(name, location, stored, readers, CatalogEnvironment.empty());
    }

    /** Does the same for a table whose snapshots a server may keep. */
    public TableDefinition(String name, Path location, TableSchema stored, Readers readers, CatalogEnvironment keeper) {
        this(name, location, stored, readers, keeper, stored);
    }

    private TableDefinition(
            String name,
            Path location,
            TableSchema stored,
            Readers readers,
            CatalogEnvironment keeper,
            TableSchema indexed) {
        this.keeper = keeper;
        this.options = new EffectiveOptions(stored.options());
        options.checkReadable(name);
        this.name = name;
        this.location = location;
        this.stored = stored;
        this.readers = readers;
        this.rowType = stored.logicalRowType();
        this.schema = new dev.tarn.internal.vector.table.TableSchema(
                stored.fields().stream().map(PaimonTypes::toColumn).toList(),
                List.copyOf(stored.partitionKeys()),
                List.copyOf(stored.primaryKeys()),
                Collections.unmodifiableMap(OwnOptions.removedFrom(stored.options())));
        this.partitionColumns = columns(stored.partitionKeys());
        this.partitionPruner = new PartitionPruner(
                partitionColumns, partitionColumns.stream().map(this::type).toList());
        this.bucketKey = stored.numBuckets() > 0 && !stored.bucketKeys().isEmpty()
                ? new BucketKey(
                        columns(stored.bucketKeys()),
                        stored.logicalBucketKeyType(),
                        new CoreOptions(stored.options()).bucketFunctionType())
                : null;
        this.mergeRule = findMergeRule();
        this.indexes = IndexDefinition.allOf(indexed, stored);
        this.files = indexes.isEmpty() ? readers.files() : readers.files().beforeDelete(this::removeIndexesOf);
        this.manifests = new TableManifests(location, readers.files(), this::paimon, readers.parquet()::forget);
    }

    public String name() {
        return name;
    }

    /** Returns the same table under another of its schemas. */
    public TableDefinition under(TableSchema other) {
        return new TableDefinition(name, location, other, readers, keeper);
    }

    /** Does the same for reading its history. An index serves a file whenever it was written, so these stay today's. */
    public TableDefinition asOf(TableSchema earlier) {
        return new TableDefinition(
                name,
                location,
                earlier,
                readers,
                keeper,
                Generation.of(earlier).equals(generation()) ? stored : earlier);
    }

    public boolean isKeptByServer() {
        return keeper.supportsVersionManagement();
    }

    /** Refuses something that would go behind the back of a server that keeps the table. */
    public void checkNoServerKeeps(String action) {
        if (isKeptByServer()) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "%s is not supported on table %s, because it is in a REST catalog.".formatted(action, name));
        }
    }

    public Path location() {
        return location;
    }

    /** Returns what tells this table from all others, in any warehouse. */
    public String directory() {
        return location.toString();
    }

    Fingerprint fingerprint() {
        return new Fingerprint(location, stored);
    }

    public TableSchema stored() {
        return stored;
    }

    public List<IndexDefinition.Resolved> indexes() {
        return indexes;
    }

    public Generation generation() {
        return Generation.of(stored);
    }

    /** Returns the table under the last schema of the generation that a snapshot is of, which may be an earlier one. Blocks. */
    public TableDefinition inGenerationOf(Snapshot snapshot) {
        return snapshot.id() >= generation().firstSnapshot()
                ? this
                : under(Generation.schemaFor(snapshot, stored, paimon().schemaManager()::schema));
    }

    EffectiveOptions options() {
        return options;
    }

    /** A data file that is deleted through this takes its index files along, whether by our code or by Paimon's. */
    public LakeFileIO files() {
        return files;
    }

    private void removeIndexesOf(Path file) {
        if (!file.getName().endsWith(".parquet")) {
            return;
        }
        String indexFile = IndexPlace.nameFor(file, partitionColumns.size());
        for (IndexDefinition.Resolved index : indexes) {
            try {
                readers.indexes().remove(location, index.id(), indexFile);
            } catch (IOException e) {
                // It is an orphan now, which clean-up removes.
            }
        }
    }

    public TableLocks locks() {
        return new TableLocks(files(), location);
    }

    /** Returns the table as it is now. The snapshot is read first, so that the schema is as new as any of its files. Blocks. */
    public PaimonTable latest() {
        Snapshot snapshot = paimon().snapshotManager().latestSnapshot();
        SchemaManager schemas = paimon().schemaManager();
        TableSchema current = schemas.latest()
                .map(listed -> Generation.schemaFor(snapshot, listed, schemas::schema))
                .orElseThrow(() -> new TarnException(
                        ErrorKind.NOT_FOUND, "Table %s has been dropped or renamed.".formatted(name)));
        return new PaimonTable(current.toString().equals(stored.toString()) ? this : under(current), snapshot);
    }

    /** Returns Paimon's own object for the table, over a file system of the caller's choice and with some options changed. */
    public FileStoreTable open(FileIO files, Map<String, String> overrides) {
        Hadoop.requireToOpen(name, stored);
        Map<String, String> shown = EffectiveOptions.forPaimon(stored.options());
        shown.putAll(overrides);
        // Paimon lets a table with 'sequence.snapshot-ordering' be compacted only by a job that says so.
        Options job = new Options();
        if (overrides.containsKey(CoreOptions.WRITE_ONLY.key())) {
            job.set(CoreOptions.WRITE_ONLY.key(), overrides.get(CoreOptions.WRITE_ONLY.key()));
        }
        FileStoreTable table = FileStoreTableFactory.create(
                files, location, StoredDefaults.hiddenIn(stored).copy(shown), job, keeper);
        ManifestFormat.check(name, table);
        return table;
    }

    /** Made on first use, and so on an I/O thread: it loads much of Paimon. */
    public FileStoreTable paimon() {
        FileStoreTable table = paimon;
        if (table == null) {
            try {
                table = open(files, Map.of());
            } catch (TarnException e) {
                throw e;
            } catch (RuntimeException e) {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED, "Cannot read table %s: %s".formatted(name, FileFailures.reason(e)), e);
            }
            paimon = table;
        }
        return table;
    }

    dev.tarn.internal.vector.table.TableSchema schema() {
        return schema;
    }

    /** Reads a statistics file, unless it was the last one read. */
    Map<String, Long> distinctCounts(String file) {
        DistinctCounts counts = latestCounts;
        if (counts == null || !counts.file().equals(file)) {
            counts = DistinctCounts.read(this, file);
            latestCounts = counts;
        }
        return counts.byColumn();
    }

    RowType rowType() {
        return rowType;
    }

    public Readers readers() {
        return readers;
    }

    public TableManifests manifests() {
        // Opening the table refuses manifests of another format by name, before they are taken for damaged.
        if (ManifestFormat.isInDoubt(stored.options())) {
            paimon();
        }
        return manifests;
    }

    PartitionPruner partitionPruner() {
        return partitionPruner;
    }

    List<Integer> partitionColumns() {
        return partitionColumns;
    }

    /** Returns the ids of those among some columns that have statistics in manifests. */
    Set<Integer> fieldIds(Stream<Integer> columns) {
        return columns.filter(column -> column >= 0
                        && column < rowType.getFieldCount()
                        && !partitionColumns.contains(column)
                        && !type(column).isNested())
                .map(column -> stored.fields().get(column).id())
                .collect(Collectors.toUnmodifiableSet());
    }

    Type type(int column) {
        return schema.columns().get(column).type();
    }

    List<Integer> columns(List<String> names) {
        return names.stream().map(rowType::getFieldIndex).toList();
    }

    /** Returns whether a column shows only values that some file holds. Most merge engines make others, such as sums. */
    boolean keepsStoredValues(int column) {
        return column < rowType.getFieldCount()
                && (stored.primaryKeys().isEmpty() || mergeRule != null || isKeyOrPartition(column));
    }

    boolean isKeyOrPartition(int column) {
        return partitionColumns.contains(column)
                || stored.primaryKeys().contains(rowType.getFields().get(column).name());
    }

    /** Returns null unless we can merge the table's runs ourselves. */
    @Nullable
    MergeRule mergeRule() {
        return mergeRule;
    }

    private @Nullable MergeRule findMergeRule() {
        if (stored.primaryKeys().isEmpty() || !options.allowOurMerge()) {
            return null;
        }
        CoreOptions core = new CoreOptions(stored.options());
        List<Integer> keys = columns(stored.trimmedPrimaryKeys());
        List<Integer> sequence = columns(core.sequenceField());
        // Paimon orders NaN, the two zeros and nested values in its own way.
        boolean ordersAlike = Stream.concat(keys.stream(), sequence.stream())
                .map(this::type)
                .noneMatch(type -> type.isNested() || type.layout() == Layout.DOUBLE);
        return ordersAlike
                ? new MergeRule(
                        keys,
                        partitionColumns,
                        sequence,
                        core.sequenceFieldSortOrderIsAscending(),
                        core.ignoreDelete(),
                        rowType.getFieldCount())
                : null;
    }

    /** Returns how the files written with some schema are read today. */
    SchemaMapping mapping(Statistics file) {
        return mappings.computeIfAbsent(file.schema(), written -> new SchemaMapping(written, this));
    }

    /** Returns null unless a row's bucket follows from its values. */
    @Nullable
    BucketKey bucketKey() {
        return bucketKey;
    }

    record BucketKey(List<Integer> columns, RowType keyType, CoreOptions.BucketFunctionType function) {}

    /** Tells a table, under one schema, from all others that are or were. */
    record Fingerprint(Path location, TableSchema schema) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Fingerprint that
                    && location.equals(that.location)
                    && schema.id() == that.schema.id()
                    && schema.equals(that.schema);
        }

        @Override
        public int hashCode() {
            return location.hashCode();
        }

        /** Jobs store a digest of this. Queries do not ask for it, since writing a schema loads Paimon's object mapper. */
        @Override
        public String toString() {
            return UUID.nameUUIDFromBytes((location + " " + schema).getBytes(StandardCharsets.UTF_8))
                    .toString();
        }
    }
}
