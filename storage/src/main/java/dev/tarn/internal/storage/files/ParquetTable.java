package dev.tarn.internal.storage.files;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.format.parquet.ParquetFiles;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.format.parquet.mapping.Deletions;
import dev.tarn.internal.storage.format.parquet.mapping.FileMapping;
import dev.tarn.internal.storage.format.text.NamedOptions;
import dev.tarn.internal.storage.io.glob.PathPartitions;
import dev.tarn.internal.storage.io.resolve.InputFile;
import dev.tarn.internal.storage.io.resolve.StatementFiles;
import dev.tarn.internal.storage.scan.PartitionPruner;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.DeclaredColumns;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that matched a path when the table was opened, as they were then. */
public final class ParquetTable implements Table {
    private static final String HIVE_PARTITIONING = "hive_partitioning";
    private static final String INT96_PRECISION = "int96_precision";

    private final String name;
    private final ParquetFiles parquet;
    private final TableSchema schema;
    private final List<Partition> partitions = new ArrayList<>();
    private final PartitionPruner pruner;

    private record DataFile(ByteSource source, long rows) {}

    private record Partition(List<@Nullable Object> values, List<ColumnSource> columns, List<DataFile> files) {}

    /**
     * Lists the files and reads their footers, which blocks.
     *
     * @param keyTypes the types that the statement gives to columns of directories
     * @param zone in which such a value is read, if it is a zoned time without an offset
     */
    public static ParquetTable open(
            List<String> paths,
            Map<String, String> options,
            DeclaredColumns keyTypes,
            ZoneId zone,
            StatementFiles files,
            ParquetFiles parquet) {
        NamedOptions named =
                new NamedOptions("read_parquet", List.of(HIVE_PARTITIONING, "hive_types", INT96_PRECISION), options);
        boolean partitioned = named.flag(HIVE_PARTITIONING).orElse(true);
        Optional<Integer> int96Precision = named.get(INT96_PRECISION, Map.of("6", 6, "9", 9)::get, "6 or 9");
        String name = StatementFiles.describe(paths);
        List<InputFile> found = files.find(paths);
        List<Field> keys = new PathPartitions(
                        partitioned ? found.stream().map(InputFile::directories).toList() : List.of())
                .fields().stream()
                        .map(key -> new Field(
                                key.name(), keyTypes.typeOf(0, key.name()).orElse(key.type())))
                        .toList();
        keyTypes.check(Field.names(keys), "the directories of " + name);
        return new ParquetTable(name, found, keys, zone, int96Precision, parquet);
    }

    private ParquetTable(
            String name,
            List<InputFile> paths,
            List<Field> keys,
            ZoneId zone,
            Optional<Integer> int96Precision,
            ParquetFiles parquet) {
        this.name = name;
        this.parquet = parquet;
        SchemaUnion union = new SchemaUnion();
        List<DataFile> files = new ArrayList<>();
        parquet.forEachFooter(paths.stream().map(ParquetTable::currentVersion).toList(), (source, footer) -> {
            union.add(source.name(), (Type.RowOf) footer.root().type(int96Precision.orElse(footer.int96Precision())));
            files.add(new DataFile(source, footer.rows()));
        });
        List<Field> fields = new ArrayList<>(union.fields());
        List<Integer> keyColumns = new ArrayList<>();
        for (Field key : keys) {
            keyColumns.add(place(key, fields));
        }
        this.schema = TableSchema.of(fields);
        this.pruner = new PartitionPruner(keyColumns, Field.types(keys));

        List<ColumnSource> stored = fields.stream()
                .map(field -> ColumnSource.Stored.byName(field.name(), field.type()))
                .<ColumnSource>map(column -> int96Precision.isPresent() ? column : column.asPresumed())
                .toList();
        Map<List<@Nullable Object>, List<DataFile>> grouped = new LinkedHashMap<>();
        for (int i = 0; i < paths.size(); i++) {
            grouped.computeIfAbsent(valuesOf(keys, paths.get(i), zone), unused -> new ArrayList<>())
                    .add(files.get(i));
        }
        grouped.forEach((values, members) -> {
            List<ColumnSource> columns = new ArrayList<>(stored);
            for (int key = 0; key < values.size(); key++) {
                columns.set(
                        keyColumns.get(key),
                        new ColumnSource.Constant(keys.get(key).type(), values.get(key)));
            }
            partitions.add(new Partition(values, columns, members));
        });
    }

    private static List<@Nullable Object> valuesOf(List<Field> keys, InputFile file, ZoneId zone) {
        return keys.stream()
                .<@Nullable Object>map(key -> PathPartitions.value(file.directories(), key, file.toString(), zone))
                .toList();
    }

    private static ByteSource currentVersion(InputFile file) {
        try {
            return file.source();
        } catch (IOException e) {
            throw Failures.translate(e);
        }
    }

    /** Puts a partition column in the place of a stored one of its name, else last, and returns where. */
    private static int place(Field key, List<Field> fields) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name().equalsIgnoreCase(key.name())) {
                fields.set(i, key);
                return i;
            }
        }
        fields.add(key);
        return fields.size() - 1;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public long estimatedRows() {
        return files().mapToLong(DataFile::rows).sum();
    }

    private Stream<DataFile> files() {
        return partitions.stream().flatMap(partition -> partition.files().stream());
    }

    @Override
    public boolean supportsFetch() {
        return true;
    }

    @Override
    public boolean supportsPaths() {
        return true;
    }

    @Override
    public CompletableFuture<Scan> scan(ScanRequest request) {
        List<Partition> kept = pruner.prune(partitions, Partition::values, request);
        Constraint constraint = request.constraintFor(Shortcut.FILE_PRUNING);
        List<Split> splits = kept.stream()
                .flatMap(partition -> {
                    List<ColumnSource> columns = new ArrayList<>(partition.columns());
                    request.paths().forEach(path -> columns.add(new ColumnSource.Part(path)));
                    return partition.files().stream().map(file -> split(file, columns));
                })
                .filter(split -> constraint.mightMatchStats(split::stats))
                .toList();
        ScanMetrics metrics = request.metrics();
        metrics.add(Counter.PARTITIONS_TOTAL, partitions.size());
        metrics.add(Counter.PARTITIONS_KEPT, kept.size());
        metrics.add(Counter.FILES_TOTAL, files().count());
        metrics.add(Counter.FILES_KEPT, splits.size());
        metrics.add(
                Counter.TABLE_BYTES,
                files().mapToLong(file -> file.source().size()).sum());
        return CompletableFuture.completedFuture(new SplitScan(splits, request));
    }

    private Split split(DataFile file, List<ColumnSource> columns) {
        return parquet.split(
                file.source(),
                new FileMapping(
                        file.rows(),
                        columns,
                        column -> parquet.knownStats(file.source(), columns, column),
                        Deletions.NONE));
    }
}
