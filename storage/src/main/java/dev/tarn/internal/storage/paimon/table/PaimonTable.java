package dev.tarn.internal.storage.paimon.table;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.manifest.Coverage;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Listing;
import dev.tarn.internal.storage.paimon.manifest.ManifestCache;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.manifest.Section;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.table.Bucketing;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.lake.Divisible;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import dev.tarn.internal.vector.table.snapshot.SnapshotTable;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.operation.FileStoreScan;
import org.apache.paimon.types.DataField;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/**
 * A Paimon table at one snapshot.
 *
 * @param snapshot null before the first commit
 */
public record PaimonTable(
        TableDefinition definition, @Nullable Snapshot snapshot) implements SnapshotTable {
    private static final int PARTITIONS_AT_ONCE = 128;

    @Override
    public String name() {
        return definition.name();
    }

    @Override
    public TableSchema schema() {
        return definition.schema();
    }

    @Override
    public long estimatedRows() {
        return snapshot == null ? 0 : snapshot.totalRecordCount();
    }

    @Override
    public long snapshotId() {
        return snapshot == null ? 0 : snapshot.id();
    }

    @Override
    public boolean isLatest() {
        return latestId() == snapshotId();
    }

    @Override
    public String directory() {
        return definition.directory();
    }

    @Override
    public boolean isRemote() {
        return definition.files().isRemote();
    }

    @Override
    public long schemaId() {
        return definition.stored().id();
    }

    @Override
    public boolean isAltered() throws IOException {
        return definition.files().exists(definition.paimon().schemaManager().toSchemaPath(schemaId() + 1));
    }

    @Override
    public List<Integer> columnIds() {
        return definition.stored().fields().stream().map(DataField::id).toList();
    }

    private long latestId() {
        return Objects.requireNonNullElse(
                new SnapshotManager(definition.files(), definition.location(), null, null, null).latestSnapshotId(),
                0L);
    }

    @Override
    public boolean hasLostFileToExpiry(Throwable failure) {
        String inside = definition.location().toUri().getPath() + "/";
        return FileFailures.isMissingFile(failure)
                && FileFailures.causes(failure)
                        .anyMatch(cause -> String.valueOf(cause.getMessage()).contains(inside))
                && latestId() > snapshotId();
    }

    /** Returns the files that readers see in a partition, from the manifest cache. Blocks. */
    public List<DataFile> filesIn(BinaryRow partition) {
        return sections(partitionsAmong(Set.of(partition)), Coverage.FILES)
                .flatMap(section -> section.files().stream())
                .toList();
    }

    /** Does the same for all partitions. */
    public List<ByteSource> files() {
        return files(Coverage.FILES).map(DataFile::source).toList();
    }

    @Override
    public Map<List<@Nullable Object>, Long> partitionDigests() {
        return listing().digests();
    }

    @Override
    public String meaningOf(Set<Integer> columns) {
        List<DataField> fields = definition.stored().fields();
        return columns.stream()
                        .map(fields::get)
                        .map(field -> field.id() + " " + field.name() + " "
                                + field.type().asSQLString() + memberIdsOf(field))
                        .toList()
                + (schema().primaryKeys().isEmpty() ? "" : schema().options().toString());
    }

    /** A member that is dropped and added again leaves the type as it was. */
    private static String memberIdsOf(DataField column) {
        return PaimonTypes.memberIds(List.of(column)).values().stream()
                .map(id -> " " + id)
                .collect(Collectors.joining());
    }

    @Override
    public String describe() {
        return snapshot == null
                ? name() + " before its first snapshot"
                : "%s at snapshot %d of %s"
                        .formatted(name(), snapshot.id(), Instant.ofEpochMilli(snapshot.timeMillis()));
    }

    /** Returns whether readers have to merge any records, or to drop some that delete. Blocks. */
    public boolean needsMerge() {
        return sections(listing().partitions(), Coverage.FILES).anyMatch(Section::needsMerge);
    }

    /** Returns whether any record that readers see deletes or retracts. Blocks. */
    public boolean hasRetractions() {
        return files(Coverage.FILES).anyMatch(DataFile::mayHaveRetractions);
    }

    /** Returns what each file that readers see may hold in a column. Blocks. */
    public Stream<ColumnStats> statsOf(int column) {
        return files(new Coverage(null, definition.fieldIds(Stream.of(column))))
                .map(file -> definition.mapping(file).stats(file, column));
    }

    private Stream<DataFile> files(Coverage wanted) {
        return sections(listing().partitions(), wanted).flatMap(section -> section.files().stream());
    }

    /** Loads some partitions at a time, as the stream is read. */
    private Stream<Section> sections(List<Partition> partitions, Coverage wanted) {
        return IntStream.iterate(0, from -> from < partitions.size(), from -> from + PARTITIONS_AT_ONCE)
                .mapToObj(from -> partitions.subList(from, Math.min(partitions.size(), from + PARTITIONS_AT_ONCE)))
                .flatMap(some -> liveFiles(some, wanted).values().stream())
                .flatMap(files -> definition.manifests().sections(files).stream());
    }

    /** Returns the files of those of some partitions that have any, whether readers see them yet or not. Blocks. */
    public Map<BinaryRow, List<DataFile>> liveFilesIn(Set<BinaryRow> wanted) {
        return liveFiles(partitionsAmong(wanted), Coverage.FILES).entrySet().stream()
                .collect(Collectors.toMap(each -> each.getKey().row(), Map.Entry::getValue));
    }

    /** Returns all files by partition, whether readers see them yet or not. Blocks. */
    public Map<Partition, List<DataFile>> liveFiles() {
        return liveFiles(listing().partitions(), Coverage.FILES);
    }

    private Map<Partition, List<DataFile>> liveFiles(List<Partition> partitions, Coverage wanted) {
        List<List<DataFile>> files = Failures.await(cache().files(
                        definition.manifests(),
                        partitions,
                        Collections.nCopies(partitions.size(), wanted),
                        true,
                        new ScanMetrics()));
        Map<Partition, List<DataFile>> byPartition = new LinkedHashMap<>();
        partitions.forEach(partition -> byPartition.put(partition, files.get(byPartition.size())));
        return byPartition;
    }

    private List<Partition> partitionsAmong(Set<BinaryRow> wanted) {
        return listing(definition.manifests().holdingAny(wanted)).partitions().stream()
                .filter(each -> wanted.contains(each.row()))
                .toList();
    }

    Listing listing() {
        return listing(bounds -> true);
    }

    private Listing listing(Predicate<List<ColumnStats>> isNeeded) {
        return Failures.await(cache().list(definition.manifests(), snapshot, isNeeded, new ScanMetrics()));
    }

    private ManifestCache cache() {
        return definition.readers().manifests();
    }

    @Override
    public Map<String, Long> distinctCounts() {
        return snapshot == null || snapshot.statistics() == null
                ? Map.of()
                : definition.distinctCounts(snapshot.statistics());
    }

    /** Paimon's reader can fetch too, but only by reading everything again, and with no filter pushed into it. */
    @Override
    public boolean supportsFetch() {
        Map<String, String> options = schema().options();
        return !PostponedScan.isNeededBy(definition)
                && options.getOrDefault("file.format", "parquet").equalsIgnoreCase("parquet")
                && (schema().primaryKeys().isEmpty()
                        || definition.mergeRule() != null
                        || Boolean.parseBoolean(options.get("deletion-vectors.enabled")));
    }

    /** Equal floating-point keys, such as the two zeros, may lie in different buckets. */
    @Override
    public Optional<Bucketing> bucketing() {
        return Optional.ofNullable(definition.bucketKey())
                .filter(key -> key.columns().stream()
                        .map(definition::type)
                        .noneMatch(type -> type.isNested() || type.layout() == Layout.DOUBLE))
                .map(key -> new Bucketing(
                        key.columns(),
                        List.of(
                                key.function(),
                                key.keyType().getFieldTypes().stream()
                                        .map(type -> type.copy(true))
                                        .toList())));
    }

    @Override
    public Optional<Version> version() {
        return Optional.of(new Version(
                definition.fingerprint(),
                snapshot == null
                        ? List.of()
                        : Arrays.asList(
                                snapshot.baseManifestList(), snapshot.deltaManifestList(), snapshot.indexManifest())));
    }

    @Override
    public boolean supportsPaths() {
        return !PostponedScan.isNeededBy(definition);
    }

    @Override
    public boolean supportsWeight() {
        return !PostponedScan.isNeededBy(definition);
    }

    /** Returns the rows as UPDATE, DELETE and MERGE read them: a log table gains their addresses. */
    public Table asTarget() {
        return schema().primaryKeys().isEmpty() ? new AddressedTable(this) : this;
    }

    @Override
    public CompletableFuture<Scan> scan(ScanRequest request) {
        return PostponedScan.isNeededBy(definition)
                ? PostponedScan.of(this, request)
                : scan(request, Divisible.Share.ALL);
    }

    CompletableFuture<Scan> scan(ScanRequest request, Divisible.Share share) {
        int weight = request.columns().indexOf(ScanRequest.WEIGHT);
        if (weight < 0) {
            return scan(request, share, listing -> SplitWrapper.NONE);
        }
        ScanRequest rows = request.of(request.columns().stream()
                .filter(column -> column != ScanRequest.WEIGHT)
                .toList());
        return scan(rows, share, listing -> new FileSummaries(definition, listing, rows, weight));
    }

    CompletableFuture<Scan> scan(ScanRequest request, Divisible.Share share, Function<Listing, SplitWrapper> wrapper) {
        ManifestCache cache = request.uses(Shortcut.MANIFEST_CACHE) ? cache() : cache().blank();
        return cache.list(
                        definition.manifests(),
                        snapshot,
                        definition.partitionPruner().rangeTest(request),
                        request.metrics())
                .thenCompose(listing ->
                        new ScanPlanner(this, cache, listing, request, share, wrapper.apply(listing)).plan());
    }

    /** Starts Paimon's own listing of this snapshot's files, for work that needs its entries. There must be a snapshot. */
    public FileStoreScan listFiles() {
        return definition.paimon().store().newScan().withSnapshot(requireNonNull(snapshot));
    }
}
