package dev.tarn.internal.storage.paimon.merge;

import static dev.tarn.internal.storage.paimon.catalog.Lake.in;
import static dev.tarn.internal.storage.paimon.catalog.Lake.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.storage.paimon.catalog.Lake;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MergeTest {
    private static final List<Integer> ALL = List.of(0, 1, 2, 3);
    private static final List<List<String>> OPTIONS = List.of(
            List.of(),
            List.of("sequence.field=version"),
            List.of("sequence.field=version,v", "sequence.field.sort-order=descending"),
            List.of("data-file.thin-mode=true"),
            List.of(
                    "target-file-size=4kb",
                    "write-buffer-size=256kb",
                    "write-buffer-spillable=false",
                    "page-size=16kb"));

    private static final List<String> ENGINES = List.of(
            "merge-engine=aggregation fields.version.aggregate-function=sum fields.v.ignore-retract=true",
            "merge-engine=aggregation fields.version.aggregate-function=sum aggregation.remove-record-on-delete=true",
            "merge-engine=aggregation sequence.field=version sequence.field.sort-order=descending fields.v.aggregate-function=last_value",
            "merge-engine=partial-update partial-update.remove-record-on-delete=true data-file.thin-mode=true",
            "merge-engine=partial-update fields.version.sequence-group=v partial-update.remove-record-on-sequence-group=version",
            "merge-engine=partial-update ignore-delete=true target-file-size=4kb",
            "merge-engine=aggregation fields.version.aggregate-function=sum changelog-producer=lookup");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
    void agreesWithPaimonsReader(int seed) throws Exception {
        Random random = new Random(seed);
        try (Lake lake = new Lake(directory)) {
            String[] options = Stream.concat(
                            Stream.of("bucket=2", "write-only=true"), OPTIONS.get(seed % OPTIONS.size()).stream())
                    .toArray(String[]::new);
            lake.create(
                    "t",
                    "k INT NOT NULL; name STRING NOT NULL; version INT; v STRING",
                    "",
                    seed % 2 == 0 ? "k,name" : "name,k",
                    options);
            for (int run = 0; run < 4; run++) {
                lake.stockWrite(
                        "t",
                        Stream.generate(() -> randomChange(random))
                                .limit(1 + random.nextInt(16_000))
                                .toList());
            }
            if (seed > 7) {
                lake.alter("t", SchemaChange.setOption("ignore-delete", "true"));
            }
            Table table = lake.pin("t");
            List<List<Object>> expected = lake.stockRows("t");
            List<Constraint> filters = List.of(
                    in(0, 7, 8, 2999),
                    in(1, "设备-1"),
                    in(3, "v1", null),
                    Constraint.anyOf(List.of(in(0, 5), in(2, 1))),
                    Constraint.anything());
            // The second round finds the merge remembered.
            for (int round = 0; round < 2; round++) {
                for (Constraint filter : filters) {
                    assertThat(new HashSet<>(lake.rows(table, Shortcut.all(), filter)))
                            .isEqualTo(expected.stream()
                                    .filter(row ->
                                            filter.mightMatchStats(column -> ColumnStats.exactly(row.get(column))))
                                    .collect(Collectors.toSet()));
                    assertThat(lake.count(Counter.PAIMON_READER_SPLITS)).isZero();
                }
            }
            assertThat(lake.count(Counter.MERGED_RUNS)).isZero();
            for (Shortcut off : List.of(Shortcut.MERGE_CACHE, Shortcut.VECTORIZED_MERGE)) {
                List<List<Object>> rows = lake.rows(table, EnumSet.complementOf(EnumSet.of(off)));
                assertThat(rows).hasSameSizeAs(expected);
                assertThat(new HashSet<>(rows)).isEqualTo(new HashSet<>(expected));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
    void feedsTheOtherEnginesAsPaimonsReaderDoes(int seed) throws Exception {
        Random random = new Random(seed);
        try (Lake lake = new Lake(directory)) {
            // A table that is compacted as it is written has, with lookups, a key's sum so far in each of its levels.
            String options = "bucket=1 write-only=%s %s".formatted(seed < 6, ENGINES.get(seed));
            lake.create(
                    "t",
                    "k INT NOT NULL; name STRING NOT NULL; version INT; v STRING",
                    "",
                    seed % 2 == 0 ? "k,name" : "name,k",
                    options.split(" "));
            for (int rows : List.of(9000, 1 + random.nextInt(5000), 200)) {
                lake.stockWrite(
                        "t",
                        Stream.generate(() -> randomChange(random)).limit(rows).toList());
            }
            Table table = lake.pin("t");
            List<List<Object>> expected = lake.stockRows("t");
            for (Constraint filter : List.of(in(0, 7, 8, 2990), in(2, 1, null), Constraint.anything())) {
                List<List<Object>> rows = lake.rows(table, Shortcut.all(), filter);
                assertThat(lake.count(Counter.PAIMON_READER_SPLITS)).isZero();
                assertThat(lake.count(Counter.MERGED_RUNS)).isGreaterThan(1);
                assertThat(rows)
                        .isEqualTo(expected.stream()
                                .filter(row -> filter.mightMatchStats(column -> ColumnStats.exactly(row.get(column))))
                                .toList());
            }
            assertThat(lake.rows(table, EnumSet.complementOf(EnumSet.of(Shortcut.VECTORIZED_MERGE))))
                    .isEqualTo(expected);
            assertThat(lake.drain(lake.scan(table, List.of(), Shortcut.all(), Constraint.anything())))
                    .hasSameSizeAs(expected);

            Scan scan = lake.scan(table, List.of(0, ScanRequest.ROW_ID), Shortcut.all(), in(0, 3, 4));
            long[] ids = lake.drain(scan).stream()
                    .mapToLong(row -> (Long) row.get(1))
                    .sorted()
                    .toArray();
            assertThat(lake.drain(scan.fetch(ids, ALL))).isNotEmpty().isEqualTo(lake.rows("t", in(0, 3, 4)));
        }
    }

    @Test
    void decodesForPaimonsMergeWhereOnlyItKnowsTheOrder() throws Exception {
        try (Lake lake = new Lake(directory)) {
            lake.create(
                    "t",
                    "k INT NOT NULL; version DOUBLE; v INT",
                    "",
                    "k",
                    "bucket=1",
                    "write-only=true",
                    "sequence.field=version");
            Random random = new Random(0);
            for (int run = 0; run < 3; run++) {
                lake.stockWrite(
                        "t",
                        IntStream.range(0, 30_000)
                                .filter(key -> random.nextInt(8) > 0)
                                .mapToObj(key -> GenericRow.of(key, random.nextGaussian(), random.nextInt()))
                                .toList());
            }
            List<List<Object>> expected = lake.stockRows("t");
            assertThat(lake.rows("t", Constraint.anything())).isEqualTo(expected);
            assertThat(lake.count(Counter.PAIMON_READER_SPLITS)).isOne();
            List<Object> last = expected.get(expected.size() - 1);
            assertThat(lake.rows("t", in(0, ((Long) last.get(0)).intValue()))).containsExactly(last);
        }
    }

    private static GenericRow randomChange(Random random) {
        return GenericRow.ofKind(
                random.nextInt(5) == 0 ? RowKind.values()[random.nextInt(4)] : RowKind.INSERT,
                random.nextInt(3000) - 5,
                BinaryString.fromString(List.of("", "a", "device-long-1", "device-long-2", "设备-1")
                        .get(random.nextInt(5))),
                random.nextInt(4) == 0 ? null : random.nextInt(3),
                random.nextInt(9) == 0 ? null : BinaryString.fromString("v" + random.nextInt(50)));
    }

    @Test
    void fetchesWinnersByTheirIds() throws Exception {
        try (Lake lake = threeRuns(100)) {
            Scan scan = lake.scan(lake.pin("t"), List.of(0, ScanRequest.ROW_ID), Shortcut.all(), in(0, 3, 4, 5));
            long[] ids = lake.drain(scan).stream()
                    .mapToLong(row -> (Long) row.get(1))
                    .sorted()
                    .toArray();
            assertThat(lake.drain(scan.fetch(ids, ALL)))
                    .containsExactlyInAnyOrder(row(3, 0, 2, 3), row(4, 0, 1, 4), row(5, 0, 0, 5));
        }
    }

    @Test
    void aKeyPrefixSeeks() throws Exception {
        try (Lake lake = threeRuns(300_000)) {
            assertThat(lake.rows("t", in(0, 150_000))).containsExactly(row(150_000, 0, 2, 150_000));
            assertThat(lake.count(Counter.MERGED_RUNS)).isEqualTo(3);
            assertThat(lake.count(Counter.PAGES_KEPT) * 5).isLessThan(lake.count(Counter.PAGES_TOTAL));
        }
    }

    /** Run r holds every key that r + 1 divides. */
    private Lake threeRuns(int keys) throws Exception {
        Lake lake = new Lake(directory);
        lake.create(
                "t", "k INT NOT NULL; part INT NOT NULL; run INT; v INT", "", "k,part", "bucket=1", "write-only=true");
        for (int run : List.of(0, 1, 2)) {
            lake.stockWrite(
                    "t",
                    IntStream.range(0, keys)
                            .filter(key -> key % (run + 1) == 0)
                            .mapToObj(key -> GenericRow.of(key, 0, run, key))
                            .toList());
        }
        return lake;
    }
}
