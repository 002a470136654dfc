package dev.tarn.internal.storage.paimon.keyed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.internal.storage.paimon.append.RandomRows;
import dev.tarn.internal.storage.paimon.catalog.Lake;
import dev.tarn.internal.storage.paimon.catalog.StockRows;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.write.TableEditor;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.TableWrite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.index.HashIndexFile;
import org.apache.paimon.index.IndexFileHandler;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.FixedBucketRowKeyExtractor;
import org.apache.paimon.table.sink.RowPartitionKeyExtractor;
import org.apache.paimon.table.source.DataSplit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes the same rows with our sink and with Paimon's writer, and has Paimon compare what they made. */
class KeyedSinkTest {
    private static final List<String> ORDERED = List.of(
            "flag", "tiny", "small", "num", "big", "d9", "d18", "d19", "d38", "day", "clock", "ms", "us", "ns",
            "instant", "text", "code", "bytes");

    private static final List<String> ENGINES = List.of(
            "merge-engine=deduplicate",
            "changelog-producer=input",
            "deletion-vectors.enabled=true",
            "merge-engine=partial-update",
            "merge-engine=first-row",
            "merge-engine=aggregation;fields.id.aggregate-function=sum;fields.default-aggregate-function=last_value");

    @TempDir
    Path directory;

    static IntStream fewSeeds() {
        return IntStream.range(0, 3);
    }

    static IntStream manySeeds() {
        return IntStream.range(3, 3 + Integer.getInteger("tarn.tables", 21));
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("manySeeds")
    void agreesOnManyTables(int seed) throws Exception {
        bothWritersGiveTheSameTable(seed);
    }

    /** In the last commit the writers change places, so each goes on from the other's files. */
    @ParameterizedTest
    @MethodSource("fewSeeds")
    void bothWritersGiveTheSameTable(int seed) throws Exception {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        TableSchema schema = randomSchema(ENGINES.get(seed % ENGINES.size()), random);
        try (Lake lake = new Lake(directory);
                MemoryBudget budget = new MemoryBudget(random.nextBoolean() ? 8 << 20 : 256 << 20)) {
            lake.warehouse.createTable("default", "ours", schema, null, false, lake.context);
            lake.warehouse.createTable("default", "theirs", schema, null, false, lake.context);
            List<List<Object>> all =
                    RandomRows.of(lake.pin("ours").schema().columns(), 2 + random.nextInt(4000), random);
            for (int commit = 0; commit < 3; commit++) {
                List<List<Object>> rows = random.ints(all.size() / 2, 0, all.size())
                        .mapToObj(all::get)
                        .toList();
                insert(lake, "ours", rows, commit < 2 ? budget : null);
                insert(lake, "theirs", rows, commit < 2 ? null : budget);

                Map<List<Object>, Long> expected = counted(StockRows.of(lake.stock("theirs")));
                assertThat(counted(StockRows.of(lake.stock("ours"))))
                        .as("%s", schema)
                        .isEqualTo(expected);
                assertThat(counted(lake.rows("ours"))).as("%s", schema).isEqualTo(expected);
                assertThat(counted(changelog(lake, "ours"))).isEqualTo(counted(changelog(lake, "theirs")));
                assertKeysAreInTheirBuckets(lake.stock("ours"));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"data-file.thin-mode=false", "data-file.thin-mode=true"})
    void manifestsSayWhatPaimonsWriterWould(String mode) throws Exception {
        try (Lake lake = new Lake(directory)) {
            List<List<Object>> rows = IntStream.range(0, 300)
                    .mapToObj(i -> Lake.row(
                            i % 2,
                            i % 9 == 0 ? null : "v" + i,
                            "é".repeat(i % 7 * 40),
                            i % 50,
                            i % 4 == 0 ? "-d" : "+I"))
                    .toList();
            for (String table : List.of("ours", "theirs")) {
                lake.create(
                        table,
                        "p INT; v STRING; name STRING; k BIGINT; kind STRING",
                        "p",
                        "name,p,k",
                        "bucket=2",
                        "rowkind.field=kind",
                        "metadata.stats-mode=truncate(2)",
                        "fields.kind.stats-mode=none",
                        mode);
                insert(lake, table, rows, table.equals("ours") ? lake.budget : null);
            }
            assertThat(manifests(lake, "ours"))
                    .hasSize(4)
                    .containsExactlyInAnyOrderElementsOf(manifests(lake, "theirs"));
        }
    }

    @Test
    void refusesARowKindThatIsNone() {
        try (Lake lake = new Lake(directory)) {
            lake.create("t", "k INT; kind STRING", "", "k", "rowkind.field=kind");
            assertThatThrownBy(() -> lake.insert("t", List.of(Lake.row(1, "+I"), Lake.row(2, "+D"))))
                    .hasMessage("Column 'kind' is the table's 'rowkind.field', and must be +I, -U, +U or -D, not '+D'");
            assertThat(lake.rows("t")).isEmpty();
        }
    }

    /** The memory holds a fraction of the rows, of their runs' buffers and of their hashes. */
    @ParameterizedTest
    @ValueSource(strings = {"bucket=1", "dynamic-bucket.target-row-num=50000"})
    void aWriteMuchLargerThanMemoryIsOneRunInEachBucket(String buckets) throws Exception {
        int keys = 60_000;
        try (Lake lake = new Lake(directory);
                MemoryBudget budget = new MemoryBudget(4 << 20)) {
            lake.create("t", "k STRING; v INT; filler STRING", "", "k", buckets, "write-only=true");
            insert(
                    lake,
                    "t",
                    IntStream.range(0, 2 * keys)
                            .mapToObj(i -> Lake.row("same prefix " + i * 7919L % keys, i, "x".repeat(50)))
                            .toList(),
                    budget);

            FileStoreTable table = lake.stock("t");
            assertThat(StockRows.of(table).stream()
                            .map(row -> (Long) row.get(1))
                            .sorted()
                            .toList())
                    .isEqualTo(LongStream.range(keys, 2 * keys).boxed().toList());
            List<ManifestEntry> files = table.store().newScan().plan().files();
            assertThat(files.stream()
                            .mapToLong(entry -> entry.file().rowCount())
                            .sum())
                    .isEqualTo(keys);
            assertThat(files.stream().filter(entry -> entry.bucket() == 0))
                    .as("parts, for the two workers")
                    .hasSizeGreaterThan(1);
            assertKeysAreInTheirBuckets(table);
        }
    }

    private static TableSchema randomSchema(String engine, Random random) {
        List<String> columns = new ArrayList<>(ORDERED);
        Collections.shuffle(columns, random);
        List<String> keys = new ArrayList<>(columns.subList(0, 1 + random.nextInt(3)));
        List<String> options = new ArrayList<>(List.of(engine));
        options.add(List.of(
                        "bucket=3",
                        "bucket=2;bucket-key=" + keys.get(0),
                        "dynamic-bucket.target-row-num=200",
                        "dynamic-bucket.target-row-num=9;dynamic-bucket.max-buckets=3")
                .get(random.nextInt(4)));
        if (!engine.matches("merge-engine=(?!deduplicate).*") && random.nextBoolean()) {
            options.add("sequence.field=%s,%s".formatted(columns.get(3), columns.get(4)));
            options.add("sequence.field.sort-order=" + (random.nextBoolean() ? "ascending" : "descending"));
        }
        Stream.of("data-file.thin-mode=true", "target-file-row-num=300", "file.compression=snappy")
                .filter(option -> random.nextBoolean())
                .forEach(options::add);
        boolean partitioned = random.nextBoolean();
        if (partitioned) {
            keys.add(random.nextInt(keys.size() + 1), "part");
        }
        return Lake.schema(
                RandomRows.COLUMNS + RandomRows.nestedColumns(1, random),
                partitioned ? "part" : "",
                String.join(",", keys),
                String.join(";", options).split(";", -1));
    }

    /** @param budget that of our sink, or null for Paimon's writer */
    private static void insert(Lake lake, String table, List<List<Object>> rows, MemoryBudget budget) {
        Set<Shortcut> shortcuts = EnumSet.copyOf(Shortcut.all());
        if (budget == null) {
            shortcuts.remove(Shortcut.VECTORIZED_WRITE);
        }
        PaimonTable pinned = lake.pin("default", table);
        assertThat(KeyedSink.covers(pinned.definition().stored())).isTrue();
        try (TableWrite write =
                new TableEditor(pinned).beginInsert(lake.context(budget == null ? lake.budget : budget, shortcuts))) {
            lake.write(write, pinned.schema(), rows);
            write.commit(Map.of());
        }
        assertThat(budget == null ? 0 : budget.usedBytes()).isZero();
    }

    private static Map<List<Object>, Long> counted(List<List<Object>> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }

    private static List<List<Object>> changelog(Lake lake, String name) throws Exception {
        FileStoreTable table = lake.stock(name);
        Snapshot latest = table.latestSnapshot().orElseThrow();
        return table.coreOptions().changelogProducer() == CoreOptions.ChangelogProducer.INPUT
                ? StockRows.of(table.copy(Map.of(
                        "incremental-between", "0," + latest.id(), "incremental-between-scan-mode", "changelog")))
                : List.of();
    }

    /** A dynamic bucket's index has the hashes of just its keys, once each, and no hash is in two buckets. */
    private static void assertKeysAreInTheirBuckets(FileStoreTable table) throws IOException {
        RowPartitionKeyExtractor keys = new RowPartitionKeyExtractor(table.schema());
        Map<List<Object>, Set<Integer>> hashes = new HashMap<>();
        for (DataSplit split : table.newSnapshotReader().read().dataSplits()) {
            if (table.bucketMode() == BucketMode.HASH_FIXED) {
                FixedBucketRowKeyExtractor buckets = new FixedBucketRowKeyExtractor(table.schema());
                table.newRead().createReader(split).forEachRemaining(row -> {
                    buckets.setRecord(row);
                    assertThat(buckets.bucket()).isEqualTo(split.bucket());
                });
            } else {
                Set<Integer> own =
                        hashes.computeIfAbsent(List.of(split.partition(), split.bucket()), first -> new HashSet<>());
                table.newRead()
                        .createReader(split)
                        .forEachRemaining(
                                row -> own.add(keys.trimmedPrimaryKey(row).hashCode()));
            }
        }
        IndexFileHandler indexes = table.store().newIndexFileHandler();
        Set<List<Object>> seen = new HashSet<>();
        for (IndexManifestEntry entry : indexes.scan(HashIndexFile.HASH_INDEX)) {
            List<Integer> stored =
                    indexes.hashIndex(entry.partition(), entry.bucket()).readList(entry.indexFile());
            assertThat(new HashSet<>(stored)).isEqualTo(hashes.remove(List.of(entry.partition(), entry.bucket())));
            assertThat(stored)
                    .hasSize((int) entry.indexFile().rowCount())
                    .allMatch(hash -> seen.add(List.of(entry.partition(), hash)));
            int most = table.coreOptions().dynamicBucketMaxBuckets();
            assertThat(
                            most > 0
                                    ? entry.bucket() < most
                                    : stored.size() <= table.coreOptions().dynamicBucketTargetRowNum())
                    .isTrue();
        }
        assertThat(hashes).isEmpty();
    }

    private static List<List<Object>> manifests(Lake lake, String table) throws Exception {
        return lake.stock(table).store().newScan().plan().files().stream()
                .map(entry -> Arrays.<Object>asList(
                        entry.partition(),
                        entry.bucket(),
                        entry.totalBuckets(),
                        entry.level(),
                        entry.minKey(),
                        entry.maxKey(),
                        entry.file().rowCount(),
                        entry.file().deleteRowCount(),
                        entry.file().keyStats(),
                        entry.file().valueStats(),
                        entry.file().valueStatsCols(),
                        entry.file().fileSource(),
                        entry.file().maxSequenceNumber()))
                .toList();
    }
}
