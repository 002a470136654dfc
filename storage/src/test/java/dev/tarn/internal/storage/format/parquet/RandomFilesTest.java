package dev.tarn.internal.storage.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.cache.LocalFile;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.storage.format.parquet.mapping.FileMapping;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import dev.tarn.internal.vector.table.prune.Domain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.roaringbitmap.RoaringBitmap;

/** Whatever the file, the conditions, the deletions and the shortcuts, a scan gives the rows that parquet-java does. */
class RandomFilesTest {
    @TempDir
    Path directory;

    static IntStream fewSeeds() {
        return IntStream.range(0, 25);
    }

    static IntStream manySeeds() {
        return IntStream.range(25, 160);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("manySeeds")
    void agreesOnManyFiles(int seed) throws IOException {
        agreesWithParquetJava(seed);
    }

    @ParameterizedTest
    @MethodSource("fewSeeds")
    void agreesWithParquetJava(int seed) throws IOException {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Path file = RandomFile.write(
                directory.resolve("f.parquet"),
                random,
                1 + random.nextInt(seed % 3 == 0 ? 10_000 : 2000),
                settings -> {});
        try (Reading reading = new Reading()) {
            Table table = reading.open(file);
            List<Field> fields = table.schema().fields();
            List<List<Object>> all = ParquetJava.read(file, fields);
            assertSameRows(reading.rows(table), all);
            for (int round = 0; round < 6; round++) {
                checkScan(reading, file, fields, all, random);
            }
        }
    }

    private static void checkScan(Reading reading, Path file, List<Field> fields, List<List<Object>> all, Random random)
            throws IOException {
        List<DomainCondition> conditions = Stream.generate(() -> condition(all, random))
                .limit(random.nextInt(3))
                .toList();
        RoaringBitmap deleted = new RoaringBitmap();
        random.ints(random.nextBoolean() ? 0 : random.nextInt(all.size()), 0, all.size())
                .forEach(deleted::add);
        List<ColumnSource> sources = fields.stream()
                .<ColumnSource>map(field -> ColumnSource.Stored.byName(field.name(), field.type()))
                .toList();
        Split split = reading.files()
                .split(
                        LocalFile.of(file),
                        new FileMapping(
                                all.size(),
                                sources,
                                column -> ColumnStats.UNKNOWN,
                                request -> CompletableFuture.supplyAsync(() -> deleted)));
        List<Integer> columns = Stream.concat(
                        Stream.of(ScanRequest.ROW_ID),
                        IntStream.range(0, fields.size()).boxed())
                .toList();
        List<List<Object>> expected = IntStream.range(0, all.size())
                .filter(row -> !deleted.contains(row)
                        && conditions.stream().allMatch(condition -> condition.accepts(all.get(row))))
                .mapToObj(row -> Stream.concat(Stream.of((Object) (long) row), all.get(row).stream())
                        .toList())
                .toList();
        Set<Shortcut> some = Shortcut.all();
        some.removeIf(shortcut -> random.nextBoolean());
        // As for a repeated query, so that the later scans meet cached pages.
        Set<Shortcut> keeping = Shortcut.all();
        keeping.remove(Shortcut.PAGE_PROBATION);
        for (Set<Shortcut> shortcuts : List.of(keeping, keeping, some, Set.<Shortcut>of())) {
            ScanRequest.Order order = random.nextBoolean() ? null : new ScanRequest.Order(0, random.nextBoolean());
            Scan scan = new SplitScan(
                    List.of(split),
                    new ScanRequest(columns, List.copyOf(conditions), order, shortcuts, new ScanMetrics()));
            assertSameRows(byRowId(reading.rows(scan)), expected);
            int oneIn = 1 << random.nextInt(9);
            List<List<Object>> fetched =
                    expected.stream().filter(row -> random.nextInt(oneIn) == 0).toList();
            assertSameRows(
                    byRowId(reading.rows(scan.fetch(
                            fetched.stream().mapToLong(row -> (Long) row.get(0)).toArray(), columns))),
                    fetched);
        }
    }

    private static DomainCondition condition(List<List<Object>> all, Random random) {
        int column = random.nextInt(4);
        List<Object> values = Stream.generate(
                        () -> all.get(random.nextInt(all.size())).get(column))
                .limit(1L << random.nextInt(6))
                .filter(Objects::nonNull)
                .toList();
        boolean allowsNull = random.nextInt(5) == 0;
        if (values.isEmpty() || random.nextInt(3) > 0) {
            return new DomainCondition(column, Domain.of(values, allowsNull));
        }
        Object low = random.nextBoolean() ? null : values.get(0);
        Object high = random.nextBoolean() ? null : values.get(values.size() - 1);
        return new DomainCondition(
                column, new Domain.Range(low, random.nextBoolean(), high, random.nextBoolean(), allowsNull));
    }

    private static List<List<Object>> byRowId(List<List<Object>> rows) {
        return rows.stream()
                .sorted(Comparator.comparing(row -> (Long) row.get(0)))
                .toList();
    }

    /** Names the first row that differs, instead of printing thousands. */
    private static void assertSameRows(List<List<Object>> actual, List<List<Object>> expected) {
        for (int row = 0; row < Math.min(actual.size(), expected.size()); row++) {
            if (!actual.get(row).equals(expected.get(row))) {
                assertThat(actual.get(row)).as("row %d", row).isEqualTo(expected.get(row));
            }
        }
        assertThat(actual.size()).isEqualTo(expected.size());
    }
}
