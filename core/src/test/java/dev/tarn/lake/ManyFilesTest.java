package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Profile;
import dev.tarn.Result;
import dev.tarn.Row;
import dev.tarn.Tarn;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table with many partitions and manifests, of which a query reads and plans only what it needs. */
@Tag("slow")
class ManyFilesTest {
    private static final int DAYS = 150;
    private static final int BUCKETS = 16;
    private static final String LOOKUP = "SELECT id FROM log WHERE device = 7";

    @TempDir
    static Path directory;

    /** Each commit's manifest covers some days. Removed files, NULLs, a rescale and a widened column lie among them. */
    @BeforeAll
    static void write() {
        try (Tarn tarn = Tarn.open(directory)) {
            tarn.execute("""
                    CREATE TABLE log (day INT, device INT, at INT, id BIGINT, note VARCHAR) PARTITIONED BY (day)
                    WITH ('bucket' = '%d', 'bucket-key' = 'device', 'write-only' = 'true')""".formatted(BUCKETS));
            for (int first = 0; first < DAYS; first += 50) {
                for (int half = 0; half < 2; half++) {
                    tarn.execute("""
                            INSERT INTO log SELECT day, device, NULLIF(day * 1000 + %1$d * 500 + device, 60007), (day * 2 + %1$d) * 100 + device, 'n' || (day + device) %% 40
                            FROM range(%2$d, %2$d + 50) AS d(day), range(100) AS v(device)""".formatted(half, first));
                }
            }
            tarn.execute("DELETE FROM log WHERE day = 20 AND device < 50");
            tarn.execute("ALTER TABLE log SET ('bucket' = '5')");
            tarn.execute("ALTER TABLE log ALTER COLUMN at TYPE BIGINT");
            tarn.execute("INSERT INTO log VALUES (NULL, 7, 70500, -1, NULL), (-1, 7, 10, -2, 'late')");
        }
    }

    @Test
    void oneDayReadsOnlyItsManifests() {
        try (Tarn tarn = open().open()) {
            Profile.Scan scan = scan(tarn, LOOKUP + " AND day = 120", 2);

            // Two lists, and the day's two manifests for their partitions and then for its entries.
            assertThat(scan.manifestsRead()).isEqualTo(6);
            assertThat(scan(tarn, "SELECT id FROM log WHERE device = 8 AND day = 120", 2)
                            .manifestsRead())
                    .isZero();
            assertThat(scan.files().total())
                    .isEqualTo(scan(tarn, LOOKUP, 2 * DAYS).files().total());
        }
    }

    @Test
    void aFirstPagePlansOnlyTheNewestDays() {
        try (Tarn tarn = open().set("disable", "bucket_pruning").open()) {
            assertThat(scan(tarn, LOOKUP + " ORDER BY at DESC LIMIT 3", 3)
                            .partitions()
                            .kept())
                    .isBetween(2L, 30L);
        }
    }

    @Test
    void aRangeOfTimesRulesOutPartitions() {
        try (Tarn tarn = open().open()) {
            assertThat(scan(tarn, LOOKUP + " AND at BETWEEN 100000 AND 101999", 4)
                            .partitions()
                            .kept())
                    .isEqualTo(2);
        }
    }

    @Test
    void anOldSnapshotAndTheLatestAreBothKept() {
        String old = "SELECT id FROM log FOR VERSION AS OF 6 WHERE device = 7 AND day = 20";
        try (Tarn tarn = open().open()) {
            for (int round = 0; round < 3; round++) {
                long read = scan(tarn, LOOKUP + " AND day = 20", 0).manifestsRead()
                        + scan(tarn, old, 2).manifestsRead();
                assertThat(read > 0).as("round %d reads", round).isEqualTo(round == 0);
            }
        }
    }

    @Test
    void aTopNIsStillJoinedBucketByBucket() {
        String sql = "SELECT a.id, b.day FROM wide a JOIN wide b USING (id) ORDER BY a.id DESC LIMIT 1";
        try (Tarn tarn = open().open()) {
            tarn.execute(
                    "CREATE TABLE wide PARTITIONED BY (day) WITH ('bucket' = '16', 'bucket-key' = 'id') AS SELECT id, id // 3000 AS day FROM range(120000) AS r(id)");

            assertThat(rows(tarn, "EXPLAIN " + sql)).anyMatch(line -> line.contains("bucket by bucket"));
            assertThat(rows(tarn, sql)).singleElement().asString().contains("119999", "39");
        }
    }

    @Test
    void rowsAreTheSameWithoutTheShortcutsAndInLittleHeap() {
        Random random = new Random(20);
        try (Tarn plain = open().set("disable", "lazy_planning,partition_pruning,file_pruning,file_summaries")
                        .open();
                Tarn usual = Tarn.open(directory);
                Tarn small = Tarn.builder(directory).set("heap_limit", "8MiB").open()) {
            for (int i = 0; i < 25; i++) {
                String sql = query(random, i);
                List<String> expected = rows(plain, sql);
                assertThat(rows(usual, sql)).as(sql).isEqualTo(expected);
                assertThat(rows(small, sql)).as(sql).isEqualTo(expected);
                try (Tarn cold = Tarn.open(directory)) {
                    assertThat(rows(cold, sql)).as(sql).isEqualTo(expected);
                }
            }
        }
    }

    private static String query(Random random, int number) {
        int day = random.nextInt(DAYS);
        String where =
                pick(random, "true", "device = 7", "device IN (7, %d)".formatted(random.nextInt(100)), "note = 'n3'")
                        + " AND "
                        + pick(
                                random,
                                "true",
                                "day IN (20, %d)".formatted(day),
                                "day < " + day,
                                "(day IS NULL OR day > %d)".formatted(day),
                                "at > " + day * 1000,
                                "at IS NULL");
        return switch (number % 4) {
            case 0 -> "SELECT count(*), max(at), sum(id) FROM log WHERE " + where;
            case 1 -> "SELECT day, count(*), min(at) FROM log WHERE %s GROUP BY day ORDER BY day".formatted(where);
            default ->
                "SELECT * FROM log WHERE %s ORDER BY %s %s, id LIMIT %s"
                        .formatted(
                                where,
                                pick(random, "at", "at", "day", "note"),
                                pick(random, "ASC", "DESC", "DESC NULLS FIRST"),
                                pick(random, "1", "50", "3000"));
        };
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static Tarn.Builder open() {
        return Tarn.builder(directory).set("query_cache", false);
    }

    private static List<String> rows(Tarn tarn, String sql) {
        try (Result result = tarn.query(sql)) {
            return result.stream().map(Row::toString).toList();
        }
    }

    private static Profile.Scan scan(Tarn tarn, String sql, int rows) {
        try (Result result = tarn.query(sql)) {
            assertThat(result.stream()).hasSize(rows);
            return result.profile().scans().get(0);
        }
    }
}
