package dev.tarn.internal.storage.paimon.append;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.storage.format.parquet.ParquetJava;
import dev.tarn.internal.storage.paimon.catalog.Lake;
import dev.tarn.internal.storage.paimon.catalog.StockRows;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.storage.paimon.write.TableEditor;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Values;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.testing.Batches;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.RawFile;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.RowType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes the same random rows with our writer and with Paimon's, and has four readers judge the files. */
class AppendSinkTest {
    private static final List<String> CODECS = List.of("zstd", "snappy", "gzip", "lz4", "lz4_raw", "none");

    @TempDir
    Path directory;

    static IntStream fewSeeds() {
        return IntStream.range(0, 6);
    }

    static IntStream manySeeds() {
        return IntStream.range(6, 30);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("manySeeds")
    void agreesOnManyTables(int seed) throws Exception {
        allReadersAgree(seed);
    }

    @ParameterizedTest
    @MethodSource("fewSeeds")
    void allReadersAgree(int seed) throws Exception {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        String codec = CODECS.get(seed % CODECS.size());
        TableSchema schema = randomSchema(codec, random);
        List<List<Object>> rows =
                RandomRows.of(schema.columns(), 1 + random.nextInt(random.nextInt(4) == 0 ? 20 : 6000), random);
        try (Lake lake = new Lake(directory);
                MemoryBudget budget = new MemoryBudget(random.nextBoolean() ? 4 << 20 : 256 << 20)) {
            lake.warehouse.createTable("default", "ours", schema, null, false, lake.context);
            lake.warehouse.createTable("default", "theirs", schema, null, false, lake.context);
            load(lake, budget, rows, 2, random);
            lake.insert("theirs", rows);

            assertThat(byId(lake.rows("ours"))).as("Tarn").isEqualTo(rows);
            assertThat(byId(StockRows.of(lake.stock("ours")))).as("Paimon").isEqualTo(rows);
            assertThat(byId(rowsOfParquetJava(lake, "ours")))
                    .as("parquet-java")
                    .isEqualTo(byId(rowsOfParquetJava(lake, "theirs")));
            // DuckDB does not read Hadoop's frames.
            if (!codec.equals("lz4")) {
                assertDuckDbAgrees(lake, rows);
            }
            assertThat(footer(files(lake, "ours").get(0)).schema)
                    .isEqualTo(footer(files(lake, "theirs").get(0)).schema);
            assertThat(rowsByBucket(lake, "ours")).isEqualTo(rowsByBucket(lake, "theirs"));
            assertSortedAsDeclared(lake, schema);
            for (int column = 0; column < schema.columns().size(); column++) {
                Object value = rows.get(random.nextInt(rows.size())).get(column);
                assertPruningLosesNothing(lake, rows, column, value instanceof List ? null : value);
            }
        }
    }

    @Test
    void manifestsHaveTheStatisticsThatPaimonsWriterGives() throws Exception {
        // Paimon has no bounds for nanoseconds, and its own way with NaN and the zeros.
        String columns = RandomRows.COLUMNS.replace("f FLOAT; d DOUBLE; ", "").replace("ns TIMESTAMP(9); ", "");
        TableSchema schema = Lake.schema(
                columns,
                "part",
                "",
                "bucket=3",
                "bucket-key=text",
                "fields.big.stats-mode=counts",
                "fields.day.stats-mode=none",
                "fields.code.stats-mode=full");
        Random random = new Random(1);
        try (Lake lake = new Lake(directory)) {
            lake.warehouse.createTable("default", "ours", schema, null, false, lake.context);
            lake.warehouse.createTable("default", "theirs", schema, null, false, lake.context);
            for (int commit = 0; commit < 3; commit++) {
                List<List<Object>> rows = RandomRows.of(schema.columns(), 1000, random);
                load(lake, lake.budget, rows, 2, random);
                lake.insert("theirs", rows);
            }
            assertThat(manifests(lake, "ours")).containsExactlyInAnyOrderElementsOf(manifests(lake, "theirs"));
        }
    }

    /** With little memory, forty buckets share sixteen lanes, and those are sorted in runs. */
    @ParameterizedTest
    @ValueSource(ints = {2 << 20, 256 << 20})
    void paimonReadsEachBucketInTheOrderOfArrival(int memory) throws Exception {
        try (Lake lake = new Lake(directory);
                MemoryBudget budget = new MemoryBudget(memory)) {
            lake.create(
                    "ours", "id BIGINT; note STRING", "", "", "bucket=40", "bucket-key=id", "target-file-row-num=400");
            for (int commit = 0; commit < 2; commit++) {
                load(
                        lake,
                        budget,
                        IntStream.range(commit * 20_000, (commit + 1) * 20_000)
                                .mapToObj(id -> Lake.row(id, "x".repeat(100)))
                                .toList(),
                        1,
                        new Random(commit));
            }
            for (DataSplit split : splits(lake, "ours")) {
                List<Long> ids = new ArrayList<>();
                lake.stock("ours").newRead().createReader(split).forEachRemaining(row -> ids.add(row.getLong(0)));
                assertThat(ids).hasSizeGreaterThan(800).isSorted();
            }
            assertThat(lake.rows("ours")).hasSize(40_000);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "file.format=orc",
                "row-tracking.enabled=true",
                "file-index.bloom-filter.columns=v",
                "parquet.writer.version=v2",
                "parquet.enable.bytestreamsplit=true"
            })
    void leavesToPaimonWhatItWouldIgnore(String option) {
        try (Lake lake = new Lake(directory)) {
            lake.create("t", "v INT", "", "", option);
            try (TableWrite writer = new TableEditor(lake.pin("t")).beginInsert(lake.context)) {
                assertThat(writer.sink().blocks()).isTrue();
            }
        }
    }

    private static TableSchema randomSchema(String codec, Random random) {
        List<String> names = Lake.schema(RandomRows.COLUMNS, "", "").columns().stream()
                .map(TableColumn::name)
                .toList();
        Supplier<String> twoColumns = () -> random.ints(2, names.size())
                .distinct()
                .limit(1 + random.nextInt(2))
                .mapToObj(names::get)
                .collect(Collectors.joining(","));
        List<String> options = new ArrayList<>(List.of("file.compression=" + codec));
        Stream.of(
                        "bucket=3;bucket-key=" + twoColumns.get(),
                        "clustering.columns=" + twoColumns.get(),
                        "parquet.page.row.count.limit=" + (1 + random.nextInt(300)),
                        "parquet.page.size=500",
                        "parquet.block.size=200000;target-file-size=100 kb",
                        "parquet.bloom.filter.enabled=true",
                        "parquet.dictionary.page.size=2000",
                        "target-file-row-num=1500")
                .filter(option -> random.nextBoolean())
                .forEach(option -> options.addAll(List.of(option.split(";", -1))));
        return Lake.schema(
                RandomRows.COLUMNS + RandomRows.nestedColumns(3, random),
                random.nextBoolean() ? "part" : "",
                "",
                options.toArray(String[]::new));
    }

    private static void load(Lake lake, MemoryBudget budget, List<List<Object>> rows, int tasks, Random random) {
        Table table = lake.pin("ours");
        try (TableWrite writer = new TableEditor(table).beginInsert(lake.context(budget, Shortcut.all()));
                Arena arena = lake.budget.newArena()) {
            Sink sink = writer.sink();
            List<Sink.Intake> intakes =
                    Stream.generate(sink::newIntake).limit(tasks).toList();
            List<Column> columns = new ArrayList<>();
            for (Field field : table.schema().fields()) {
                int index = columns.size();
                columns.add(encode(
                        rows.stream().map(row -> row.get(index)).toList(), field.type(), random.nextBoolean(), arena));
            }
            for (int from = 0, count; from < rows.size(); from += count) {
                count = Math.min(rows.size() - from, 1 + random.nextInt(Batch.MAX_ROWS));
                int[] positions = IntStream.range(from, from + count).toArray();
                intakes.get(random.nextInt(tasks)).add(new Batch(columns, 0).select(positions, count));
            }
            intakes.forEach(Sink.Intake::finish);
            Batches.drain(Inline.rounds(sink));
            writer.commit(Map.of());
        }
        assertThat(budget.usedBytes()).isZero();
    }

    private static Column encode(List<Object> values, Type type, boolean asDictionary, Arena arena) {
        Vector vector = Vector.create(type, arena);
        Map<Object, Integer> known = new HashMap<>();
        int[] ids = new int[values.size()];
        for (int row = 0; row < ids.length; row++) {
            if (!asDictionary || !known.containsKey(values.get(row))) {
                known.put(values.get(row), vector.size());
                vector.appendValue(values.get(row));
            }
            ids[row] = known.get(values.get(row));
        }
        if (asDictionary) {
            vector.freeze();
        }
        return new Column(vector, ids);
    }

    private static List<List<Object>> byId(List<List<Object>> rows) {
        return rows.stream()
                .sorted(Comparator.comparing(row -> (Long) row.get(0)))
                .toList();
    }

    private static List<DataSplit> splits(Lake lake, String table) throws Exception {
        return lake.stock(table).newSnapshotReader().read().dataSplits();
    }

    private static List<Path> files(Lake lake, String table) throws Exception {
        return splits(lake, table).stream()
                .flatMap(split -> split.convertToRawFiles().orElseThrow().stream())
                .map(RawFile::path)
                .map(path -> Path.of(path.replaceFirst("^file:", "")))
                .toList();
    }

    private static FileMetaData footer(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        return Util.readFileMetaData(new ByteArrayInputStream(bytes, bytes.length - 8 - length, length));
    }

    private static List<List<Object>> rowsOfParquetJava(Lake lake, String table) throws Exception {
        List<List<Object>> rows = new ArrayList<>();
        for (Path file : files(lake, table)) {
            rows.addAll(ParquetJava.read(file, lake.pin(table).schema().fields()));
        }
        return rows;
    }

    private static Map<List<Object>, Long> rowsByBucket(Lake lake, String table) throws Exception {
        return splits(lake, table).stream()
                .collect(Collectors.groupingBy(
                        split -> List.of(split.partition(), split.bucket(), split.totalBuckets()),
                        Collectors.summingLong(DataSplit::rowCount)));
    }

    private static List<List<Object>> manifests(Lake lake, String table) throws Exception {
        RowType type = lake.stock(table).rowType();
        List<List<Object>> entries = new ArrayList<>();
        for (DataSplit split : splits(lake, table)) {
            for (DataFileMeta file : split.dataFiles()) {
                List<Object> key = List.of(split.partition(), split.bucket(), file.rowCount());
                entries.add(
                        Arrays.asList(key, file.schemaId(), file.level(), file.fileSource(), file.deleteRowCount()));
                SimpleStats stats = file.valueStats();
                for (int i = 0; i < file.valueStatsCols().size(); i++) {
                    DataField field = type.getField(file.valueStatsCols().get(i));
                    entries.add(Arrays.asList(
                            key,
                            field.name(),
                            PaimonValues.get(stats.minValues(), i, field.type()),
                            PaimonValues.get(stats.maxValues(), i, field.type()),
                            stats.nullCounts().getLong(i)));
                }
            }
        }
        return entries;
    }

    /** Paimon gives an INT96 before 1970 a negative time of day, which DuckDB rounds another way. So that column is judged by the rows themselves. */
    private static void assertDuckDbAgrees(Lake lake, List<List<Object>> rows) throws Exception {
        RowType type = lake.stock("ours").rowType();
        String equalRows = type.getFieldNames().stream()
                .filter(name -> !name.equals("ns"))
                .map(name -> "count(*) FILTER (a.%1$s IS NOT DISTINCT FROM b.%1$s) AS %1$s".formatted('"' + name + '"'))
                .collect(Collectors.joining(
                        ", ",
                        "SELECT ",
                        " FROM %s a JOIN %s b USING (id)".formatted(scan(lake, "ours"), scan(lake, "theirs"))));
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement();
                ResultSet counts = statement.executeQuery(equalRows)) {
            counts.next();
            for (int column = 1; column <= counts.getMetaData().getColumnCount(); column++) {
                assertThat(counts.getInt(column))
                        .as("DuckDB on %s", counts.getMetaData().getColumnName(column))
                        .isEqualTo(rows.size());
            }
            try (ResultSet micros = statement.executeQuery("SELECT id, epoch_us(ns) FROM " + scan(lake, "ours"))) {
                while (micros.next()) {
                    Long nanos = (Long) rows.get(micros.getInt(1)).get(type.getFieldIndex("ns"));
                    assertThat(micros.getObject(2)).isEqualTo(nanos == null ? null : Math.floorDiv(nanos, 1000));
                }
            }
        }
    }

    private static String scan(Lake lake, String table) throws Exception {
        return files(lake, table).stream()
                .map(Path::toString)
                .collect(Collectors.joining("', '", "read_parquet(['", "'], hive_partitioning = false)"));
    }

    private static void assertSortedAsDeclared(Lake lake, TableSchema schema) throws Exception {
        for (Path file : files(lake, "ours")) {
            List<SortingColumn> keys = footer(file).row_groups.get(0).sorting_columns;
            assertThat(keys != null).isEqualTo(schema.options().containsKey("clustering.columns"));
            Comparator<List<Object>> order = (a, b) -> 0;
            for (SortingColumn key : keys == null ? List.<SortingColumn>of() : keys) {
                order = order.thenComparing(row -> row.get(key.column_idx), Comparator.nullsFirst(Values::compare));
            }
            assertThat(ParquetJava.read(file, schema.fields())).isSortedAccordingTo(order);
        }
    }

    /** Both engines prune by bucket, manifest, row group, bloom filter and page. */
    private static void assertPruningLosesNothing(Lake lake, List<List<Object>> rows, int column, Object value)
            throws Exception {
        List<Object> wanted = rows.stream()
                .filter(row -> Objects.equals(row.get(column), value))
                .map(row -> row.get(0))
                .toList();
        List<Object> ours = lake
                .drain(lake.scan(lake.pin("ours"), List.of(0), Shortcut.all(), Lake.in(column, new Object[] {value})))
                .stream()
                .map(row -> row.get(0))
                .toList();
        // Tarn takes the two zeros for equal, and Paimon does not.
        assertThat(new HashSet<>(ours).containsAll(wanted))
                .as("Tarn finds %s in column %d", value, column)
                .isTrue();

        RowType type = lake.stock("ours").rowType();
        PredicateBuilder where = new PredicateBuilder(type);
        ReadBuilder read = lake.stock("ours")
                .newReadBuilder()
                .withProjection(IntStream.of(0, column).distinct().toArray())
                .withFilter(
                        value == null
                                ? where.isNull(column)
                                : where.equal(column, PaimonValues.toPaimon(value, type.getTypeAt(column))));
        Set<Object> theirs = new HashSet<>();
        read.newRead().createReader(read.newScan().plan()).forEachRemaining(row -> theirs.add(row.getLong(0)));
        assertThat(theirs.containsAll(wanted))
                .as("Paimon finds %s in column %d", value, column)
                .isTrue();
    }
}
