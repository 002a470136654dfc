package dev.tarn.internal.storage.paimon.table;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.io.FileFailures;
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
import dev.tarn.internal.vector.table.prune.ColumnStats;
import dev.tarn.internal.vector.table.snapshot.SnapshotTable;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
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
        return files(partition::equals);
    }

    /** Does the same for all partitions. */
    public List<ByteSource> files() {
        return files(any -> true).stream().map(DataFile::source).toList();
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
        return sections(any -> true).anyMatch(Section::needsMerge);
    }

    /** Returns whether any record that readers see deletes or retracts. Blocks. */
    public boolean hasRetractions() {
        return files(any -> true).stream()
                .anyMatch(file -> file.meta().deleteRowCount().orElse(1L) > 0);
    }

    /** Returns what each file that readers see may hold in a column. Blocks. */
    public Stream<ColumnStats> statsOf(int column) {
        return files(any -> true).stream().map(file -> definition.mapping(file).stats(file, column));
    }

    private List<DataFile> files(Predicate<BinaryRow> partitions) {
        return sections(partitions).flatMap(section -> section.files().stream()).toList();
    }

    private Stream<Section> sections(Predicate<BinaryRow> wanted) {
        return Failures.await(definition
                        .readers()
                        .manifests()
                        .sections(definition.manifests(), partitions(wanted), new ScanMetrics()))
                .stream()
                .flatMap(List::stream);
    }

    /** Returns the files of those of some partitions that have any, whether readers see them yet or not. Blocks. */
    public Map<BinaryRow, List<DataFile>> liveFilesIn(Set<BinaryRow> wanted) {
        List<Partition> found = partitions(wanted::contains);
        List<List<DataFile>> files = Failures.await(
                definition.readers().manifests().liveFiles(definition.manifests(), found, new ScanMetrics()));
        return IntStream.range(0, found.size())
                .boxed()
                .collect(Collectors.toMap(each -> found.get(each).row(), files::get));
    }

    /** Returns all files by partition, whether readers see them yet or not. Blocks. */
    public Map<Partition, List<DataFile>> liveFiles() {
        List<Partition> all = partitions(any -> true);
        List<List<DataFile>> files = Failures.await(
                definition.readers().manifests().liveFiles(definition.manifests(), all, new ScanMetrics()));
        return IntStream.range(0, all.size()).boxed().collect(Collectors.toMap(all::get, files::get));
    }

    private List<Partition> partitions(Predicate<BinaryRow> wanted) {
        return listing().partitions().stream()
                .filter(each -> wanted.test(each.row()))
                .toList();
    }

    private Listing listing() {
        return Failures.await(
                definition.readers().manifests().list(definition.manifests(), snapshot, new ScanMetrics()));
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
        if (PostponedScan.isNeededBy(definition)) {
            return PostponedScan.of(this, request);
        }
        int weight = request.columns().indexOf(ScanRequest.WEIGHT);
        if (weight < 0) {
            return scan(request, listing -> SplitWrapper.NONE);
        }
        ScanRequest rows = request.of(request.columns().stream()
                .filter(column -> column != ScanRequest.WEIGHT)
                .toList());
        return scan(rows, listing -> new FileSummaries(definition, listing, rows, weight));
    }

    CompletableFuture<Scan> scan(ScanRequest request, Function<Listing, SplitWrapper> wrapper) {
        ManifestCache shared = definition.readers().manifests();
        ManifestCache cache = request.uses(Shortcut.MANIFEST_CACHE) ? shared : shared.blank();
        ScanMetrics metrics = request.metrics();
        return cache.list(definition.manifests(), snapshot, metrics).thenCompose(listing -> {
            List<Partition> kept = definition.partitionPruner().prune(listing.partitions(), Partition::values, request);
            metrics.add(ScanMetrics.Counter.PARTITIONS_KEPT, kept.size());
            metrics.add(
                    ScanMetrics.Counter.PARTITIONS_TOTAL, listing.partitions().size());
            metrics.add(ScanMetrics.Counter.BUCKETS_TOTAL, listing.buckets());
            metrics.add(ScanMetrics.Counter.FILES_TOTAL, listing.files());
            metrics.add(ScanMetrics.Counter.TABLE_BYTES, listing.bytes());
            return cache.sections(definition.manifests(), kept, metrics)
                    .thenApply(sections ->
                            new SplitPlanner(this, listing, request, wrapper.apply(listing)).plan(kept, sections));
        });
    }

    /** Starts Paimon's own listing of this snapshot's files, for work that needs its entries. There must be a snapshot. */
    public FileStoreScan listFiles() {
        return definition.paimon().store().newScan().withSnapshot(requireNonNull(snapshot));
    }
}
