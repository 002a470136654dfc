package dev.tarn.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.Ingest;
import dev.tarn.Page;
import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Tarn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@link ReleaseWriter} had each release store is understood whole by this build. */
@ParameterizedClass
@MethodSource("releases")
class StoredReleaseTest {
    private static final Path RELEASES = Path.of(System.getProperty("tarn.root"), "core/src/test/resources/releases");

    @Parameter
    String release;

    @TempDir
    Path directory;

    private ReleaseLake lake;

    static List<String> releases() throws IOException {
        try (Stream<Path> archives = Files.list(RELEASES)) {
            return archives.map(archive -> archive.getFileName().toString()).toList();
        }
    }

    @BeforeEach
    void unpack() throws IOException {
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(RELEASES.resolve(release)))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = directory.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
        lake = new ReleaseLake(directory, ReleaseLake.START.plusSeconds(60));
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void tablesAndViewsHaveTheirRows() {
        assertThat(lake.lines("SELECT * FROM named_kinds WHERE id = 1"))
                .containsExactly("1 | false | name éé | NULL | 0.25 | 1.0 | 1.00 | 1.00000000000000000000 | 2026-03-01"
                        + " | 01:02:03.004 | 2026-03-01 01:02:03.000004 | 2026-03-01 01:02:03.000000004"
                        + " | 2026-03-01 01:02:03+08 | ab | [1, NULL] | {k=1} | {'x': 1, 'y': z}");
        assertThat(lake.lines("SELECT * FROM prices ORDER BY 1")).containsExactly("milk | 2", "tea | 4");
        assertThat(lake.lines("SELECT sum(price) FROM prices VERSION AS OF 'opening'"))
                .containsExactly("6");
        assertThat(lake.lines("SELECT cost FROM priced WHERE ds = 'tue'")).containsExactly("12");
    }

    @Test
    void replacedTableKeepsItsDefaultAndLetsTheOldFilesExpire() {
        Path table = directory.resolve("warehouse/default.db/rebuilt");
        assumeTrue(Files.exists(table), "this release cannot replace a table");
        assertThat(table.resolve("bucket-0")).isNotEmptyDirectory();

        lake.execute("INSERT INTO rebuilt (id) VALUES (2); CALL sys.expire_snapshots('rebuilt', retain_max => 1)");
        assertThat(lake.lines("SELECT * FROM rebuilt ORDER BY id")).containsExactly("1 | sun", "2 | mon");
        assertThat(table.resolve("bucket-0")).isEmptyDirectory();
    }

    /** A scan would hide an index that is no longer understood, so the plan must show it at work. */
    @Test
    void indexesAnswerWithoutBeingRebuilt() {
        assumeTrue(Files.exists(directory.resolve("warehouse/default.db/lines")), "this release has no indexes");
        Map.of(
                        "line MATCH 'a1234'",
                        1,
                        "line MATCH 'paid'",
                        10000,
                        "line MATCH_ALL 'échec 败'",
                        99,
                        "line NOT MATCH 'paid'",
                        99,
                        "labels['host'] MATCH '2'",
                        6666,
                        "client.os MATCH '4'",
                        4000,
                        "body['tags'][1] MATCH 't6'",
                        2857)
                .forEach((condition, rows) -> {
                    assertThat(String.join("\n", lake.lines("EXPLAIN ANALYZE SELECT n FROM lines WHERE " + condition)))
                            .contains(String.format(Locale.ROOT, "inverted index: kept %,d of 20,000 rows", rows));
                    assertThat(lake.lines("SELECT n FROM lines WHERE " + condition))
                            .hasSize(rows);
                });
        assertThat(lake.lines("SHOW INDEX FROM lines"))
                .hasSize(4)
                .last()
                .asString()
                .matches("words . line .* for support");
    }

    @Test
    void bitmapIsStillABitmap() {
        lake.execute("INSERT INTO audiences VALUES ('staff', to_bitmap(2))");
        assertThat(lake.lines("SELECT typeof(devices), devices FROM audiences"))
                .containsExactly("BITMAP | 1,2,5000000000");
    }

    @Test
    void materializedViewIsFreshWhereItWas() {
        String query = "SELECT ds, sum(cost) FROM priced GROUP BY ds ORDER BY ds";
        assertThat(lake.lines("EXPLAIN " + query))
                .contains("Answered from materialized view default.takings, but for 1 stale partition.");
        assertThat(lake.lines(query)).containsExactly("mon | 8", "tue | 12", "wed | 10");
        assertThat(lake.tarn.execute("REFRESH MATERIALIZED VIEW takings")).isEqualTo(1);
    }

    @Test
    void jobsKeepTheirDefinitionsAndHistory() {
        assertThat(lake.lines("SELECT name, state, schedule, checks FROM sys.jobs ORDER BY 1"))
                .containsExactly(
                        "pulse | paused | CRON '* * * * * *' TIME ZONE 'UTC' | {lucky=s <> 13}",
                        "summary | active | EVERY 20 SECOND TIME ZONE 'UTC' | {positive=id > 0}");
        lake.execute("RESUME JOB pulse");
        lake.runAt(62, "pulse");
        assertThat(lake.lines("""
                SELECT outcome, count(*), count(DISTINCT tick), min(second(tick)) FROM sys.job_runs
                WHERE job = 'pulse' GROUP BY 1 ORDER BY 1""")).containsExactly("blocked | 1 | 1 | 13", "succeeded | 61 | 61 | 0");
    }

    /** Its third tick was committed but not recorded. A new order has all ticks compared with their stored digests. */
    @Test
    void jobRedoesOnlyTheTickWhoseRowsChanged() {
        lake.execute("INSERT INTO orders VALUES ('2026-03-01 10:00:30', 1), ('2026-03-01 10:01:10', 2)");
        lake.runAt(80, "summary");
        assertThat(lake.lines("SELECT strftime(tick, '%M:%S'), cause, rows FROM sys.job_runs WHERE job = 'summary'"))
                .containsExactly(
                        "00:20 | schedule | 2",
                        "00:40 | schedule | 1",
                        "01:00 | schedule | 1",
                        "01:20 | schedule | 1",
                        "00:40 | compensation | 2");
        assertThat(lake.lines("SELECT id FROM sales ORDER BY tick, id")).containsExactly("1", "2", "1", "4", "5", "2");
    }

    /** The last position of {@code crashed} is only in its snapshot. */
    @Test
    void writersResume() {
        try (Ingest settled = lake.tarn.ingest("settled").into("clicks").start();
                Ingest crashed = lake.tarn.ingest("crashed").into("clicks").start()) {
            assertThat(settled.position("queue")).isEqualTo(7);
            assertThat(crashed.position("queue")).isEqualTo(12);
            crashed.appendAt("queue", 11, 11);
            crashed.appendAt("queue", 12, 12);
        }
        try (Ingest follower =
                lake.tarn.ingest("follower").follow("clicks").into("copies").start()) {
            follower.checkpoint();
        }
        assertThat(lake.lines("SELECT id FROM copies ORDER BY id")).containsExactly("6", "10", "11", "12");
    }

    @Test
    void healthKnowsTheLastCheckpointAndCompaction() {
        assertThat(lake.lines("SELECT commit_lag_ms >= 0, compaction_ms >= 0 FROM clicks$health"))
                .containsExactly("true | true");
    }

    /** Row 3 was deleted after the first page. */
    @Test
    void tokenGivesTheNextPage() throws IOException {
        Page second = lake.page(Files.readString(directory.resolve("page-token")));
        Page third = lake.page(second.nextToken().orElseThrow());
        assertThat(second.rows()).extracting(row -> row.get("id")).containsExactly(3, 4);
        assertThat(third.rows()).extracting(row -> row.get("id")).containsExactly(5);
    }

    @Test
    void replicaTakesTheNextCopy() {
        lake.execute("INSERT INTO prices VALUES ('rice', 7)");
        lake.replicate();
        try (Tarn replica = Tarn.open(directory.resolve("replica"))) {
            assertThat(Probes.lines(replica, "SELECT item FROM prices ORDER BY 1"))
                    .containsExactly("milk", "rice", "tea");
        }
    }

    @Test
    void purgeReachesItsTablesAndViews() {
        lake.execute("DELETE FROM purchases WHERE ds = 'mon'");
        assertThat(directory.resolve("warehouse/default.db/purchases/ds=mon")).exists();
        assertThat(lake.lines("CALL sys.purge('purchases', ignore_replicas => true)"))
                .hasSize(2);
        assertThat(directory.resolve("warehouse/default.db/purchases/ds=mon")).doesNotExist();
        assertThat(lake.lines("SELECT * FROM takings ORDER BY ds")).containsExactly("tue | 12", "wed | 10");
    }

    @Test
    void diskTierServesItsBlocks() {
        Profile.Scan scan = Probes.profile(lake.tarn, "SELECT id FROM far.db.visits")
                .scans()
                .get(0);
        assertThat(scan.requests()).isZero();
        assertThat(lake.lines("SELECT hits > 0, errors FROM sys.caches WHERE cache = 'disk'"))
                .containsExactly("true | 0");
        assertThat(lake.lines("SELECT id FROM far.db.visits")).containsExactly("7");
    }

    @Test
    void leaseProtectsWhatWasWrittenSinceItWasTakenUntilItLapses() throws IOException {
        Path lease = lake.writeLeases().get(0);
        long taken = Long.parseLong(Files.readString(lease).replaceAll(".*\"since\":(\\d+).*", "$1"));
        Path bucket = directory.resolve("remote/db.db/visits/bucket-0");
        Path before = Files.createFile(bucket.resolve("data-before.parquet"));
        Path since = Files.createFile(bucket.resolve("data-since.parquet"));
        Files.setLastModifiedTime(before, FileTime.fromMillis(taken - 60_000));
        Files.setLastModifiedTime(since, FileTime.fromMillis(taken + 1_000));
        String cleanUp = "CALL sys.remove_orphan_files('far.db.visits', older_than => now())";

        Files.setLastModifiedTime(lease, FileTime.from(Instant.now()));
        lake.execute(cleanUp);
        assertThat(before).doesNotExist();
        assertThat(since).exists();

        Files.setLastModifiedTime(lease, FileTime.from(Instant.now().minus(Duration.ofHours(1))));
        lake.execute(cleanUp);
        assertThat(since).doesNotExist();
    }

    @Test
    void unfinishedDropIsFinishedByTheNextCreate() {
        assertThat(directory.resolve("objects/default.db/doomed/snapshot")).isNotEmptyDirectory();
        try (Tarn tarn = lake.objectStore(path -> false)) {
            tarn.execute("CREATE TABLE doomed (name STRING)");
            assertThat(Probes.lines(tarn, "SELECT count(*) FROM doomed")).containsExactly("0");
        }
    }
}
