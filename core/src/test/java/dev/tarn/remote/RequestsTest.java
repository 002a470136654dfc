package dev.tarn.remote;

import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Script;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.internal.vector.testing.ChildJvm;
import dev.tarn.remote.StoreProxy.Request;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What queries of a remote table cost, as the store sees it. */
@Tag("slow")
class RequestsTest {
    private static final String REPORT =
            "SELECT kind, count(*), max(a), min(b) FROM log WHERE ts % 3 = 0 GROUP BY kind ORDER BY kind";

    @TempDir
    static Path localWarehouse;

    private static S3Lake lake;
    private static Tarn local;

    @TempDir
    Path cache;

    @BeforeAll
    static void load() throws IOException {
        lake = new S3Lake();
        local = Tarn.open(localWarehouse);
        S3Lake.createLog(local);
        // The files are too large to be read whole with their footers.
        local.execute("""
                CREATE TABLE messages WITH ('bucket' = '2', 'bucket-key' = 'n', 'file.compression' = 'none') AS
                SELECT n, 'Served ' || md5(n || '') || ' for ' || md5(n || 'a') AS line FROM range(80000) AS r(n)""");
        local.execute("CREATE INDEX words ON messages (line) USING INVERTED");
        local.execute("CALL sys.replicate(target => ?, s3_endpoint => ?)", lake.location, lake.proxy.endpoint());
    }

    @AfterEach
    void dropDelay() {
        lake.proxy.delay = Duration.ZERO;
    }

    @AfterAll
    static void stop() throws IOException {
        if (lake != null) {
            local.close();
            lake.close();
        }
    }

    private static List<Request> requestsOfLookup(Tarn tarn, int user) {
        return lake.proxy.during(
                () -> assertThat(S3Lake.firstPage(tarn, user)).hasSize(20).isEqualTo(S3Lake.firstPage(local, user)));
    }

    private static int rounds(List<Request> requests) {
        return requests.stream().mapToInt(Request::round).max().orElse(0);
    }

    @Test
    void aColdLookupTakesFourRoundsAndAWarmOneOnlyTheCheck() {
        try (Tarn tarn = lake.open("query_cache=false")) {
            // This reads the manifests and no data file.
            tarn.execute("SELECT * FROM sys.cached_files");
            S3Lake.firstPage(tarn, -1);
            // Long enough that all requests of one round are made before any is answered.
            lake.proxy.delay = Duration.ofMillis(700);
            List<Request> cold = requestsOfLookup(tarn, 7);
            assertThat(cold)
                    .anyMatch(Request::isForData)
                    .noneMatch(request -> request.target().contains("list-type"));
            assertThat(rounds(cold)).as("%s", cold).isLessThanOrEqualTo(4);

            List<Request> warm = requestsOfLookup(tarn, 7);
            assertThat(warm).noneMatch(Request::isForData);
            assertThat(rounds(warm)).isEqualTo(1);
        }
    }

    /** The manifests and the indexes' footers are warm. No data file has been opened. */
    @Test
    void aRareWordTakesFourRoundsAndOpensOnlyItsOwnFile() {
        String search = "SELECT * FROM messages WHERE line MATCH ? ORDER BY n DESC LIMIT 100";
        String word = lines(local, "SELECT md5('41234')").get(0);
        try (Tarn tarn = lake.open("query_cache=false")) {
            assertThat(lines(tarn, search, "absent")).isEmpty();
            lake.proxy.delay = Duration.ofMillis(700);
            List<Request> cold = lake.proxy.during(
                    () -> assertThat(lines(tarn, search, word)).hasSize(1).isEqualTo(lines(local, search, word)));

            assertThat(rounds(cold)).as("%s", cold).isLessThanOrEqualTo(4);
            List<String> files = cold.stream().map(Request::target).distinct().toList();
            assertThat(files).filteredOn(file -> file.endsWith(".idx")).hasSize(2);
            assertThat(files).filteredOn(file -> file.endsWith(".parquet")).hasSize(1);
        }
    }

    @Test
    void boundedStalenessSparesEvenTheCheck() {
        try (Tarn tarn = lake.open("max_staleness=1h", "query_cache=false")) {
            requestsOfLookup(tarn, 7);
            assertThat(requestsOfLookup(tarn, 7)).isEmpty();
        }
    }

    @Test
    void theProfileCountsWhatTheStoreSees() {
        try (Tarn tarn = lake.open()) {
            List<Profile> profile = new ArrayList<>();
            List<Request> seen = lake.proxy.during(() -> profile.add(Probes.profile(tarn, REPORT)));
            Profile.Scan scan = profile.get(0).scans().get(0);
            assertThat(scan.requests())
                    .isEqualTo(seen.stream().filter(Request::isForData).count())
                    .isBetween(4L, 12L);
            assertThat(scan.bytesFromSource()).isBetween(scan.tableBytes() / 2, scan.tableBytes() * 11 / 10);
            assertThat(profile.get(0).toString()).contains("remote: " + scan.requests() + " requests");
        }
    }

    @Test
    void afterARestartTheDiskTierAnswersWhatCacheSelectRead() {
        try (Tarn tarn = lake.open("cache_dir=" + cache)) {
            assertThat(lines(tarn, "CACHE SELECT * FROM log"))
                    .singleElement()
                    .asString()
                    .startsWith("80000 | ");
            tarn.execute("CACHE SELECT * FROM devices");
            assertThat(lines(tarn, "CACHE SELECT * FROM log")).containsExactly("80000 | 0 | 0");
        }
        try (Tarn tarn = lake.open("cache_dir=" + cache)) {
            assertThat(requestsOfLookup(tarn, 99))
                    .noneMatch(
                            request -> request.isForData() || request.target().contains("/manifest/manifest-"));
            assertThat(lake.proxy.during(() -> assertThat(lines(tarn, REPORT)).isEqualTo(lines(local, REPORT))))
                    .noneMatch(Request::isForData);
            assertThat(
                            lines(
                                    tarn,
                                    "SELECT count(*) FROM sys.cached_files WHERE table_name = 'default.log' AND disk_bytes > 0.9 * file_bytes"))
                    .containsExactly("4");
            assertThat(lines(tarn, "SELECT hits > 0, errors FROM sys.caches WHERE cache = 'disk'"))
                    .containsExactly("true | 0");
        }
    }

    @Test
    void aWaitForTheDiskTierFetchesNothingAhead() {
        String top = "SELECT ts, a FROM log WHERE kind = 3 ORDER BY ts DESC LIMIT 3";
        try (Tarn tarn = lake.open("cache_dir=" + cache, "cache_memory=0", "query_cache=false")) {
            tarn.execute("CACHE SELECT * FROM log");
            // This run reads the footers, each with the end of its file.
            assertThat(lines(tarn, top)).isEqualTo(lines(local, top));
            Profile.Scan scan = Probes.profile(tarn, top).scans().get(0);
            assertThat(scan.requests()).isZero();
            assertThat(scan.bytesFromDisk()).isBetween(1L, scan.tableBytes() / 2);
        }
    }

    @Test
    void aDamagedCacheFileChangesNoRow() throws IOException {
        try (Tarn tarn = lake.open("cache_dir=" + cache, "cache_disk=32MB", "cache_memory=0")) {
            tarn.execute("CACHE SELECT * FROM log");
            Path file = cache.toFile().listFiles()[0].toPath();
            byte[] bytes = Files.readAllBytes(file);
            new Random(1).ints(2000, 0, bytes.length).forEach(at -> bytes[at] ^= 0x10);
            Files.write(file, bytes);
            assertThat(lines(tarn, REPORT)).isEqualTo(lines(local, REPORT));
            assertThat(lines(tarn, "SELECT errors > 0 FROM sys.caches WHERE cache = 'disk'"))
                    .containsExactly("true");
            Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
            requestsOfLookup(tarn, 1);
            Files.delete(file);
            requestsOfLookup(tarn, 2);
        }
    }

    @Test
    void sixteenThreadsOnColdDataFetchItOnce() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(16);
        try (Tarn tarn = lake.open()) {
            lake.proxy.delay = Duration.ofMillis(50);
            lake.proxy.requests.clear();
            Callable<List<String>> query = () -> lines(tarn, "SELECT device FROM devices WHERE usr = 'u5' ORDER BY 1");
            for (Future<List<String>> rows : threads.invokeAll(Collections.nCopies(16, query))) {
                assertThat(rows.get()).containsExactly("d1005", "d5");
            }
            assertThat(lake.proxy.requests).filteredOn(Request::isForData).hasSize(1);
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void whatWasJustWrittenOrCompactedNeedsNoRequest() {
        try (Tarn tarn = lake.open("cache_dir=" + cache)) {
            List<Request> seen = lake.proxy.during(() -> {
                tarn.execute("CREATE TABLE fresh AS SELECT 1 AS k");
                tarn.execute("INSERT INTO fresh VALUES (2)");
                tarn.execute("CALL sys.compact('fresh')");
                assertThat(lines(tarn, "SELECT k FROM fresh ORDER BY k")).containsExactly("1", "2");
            });
            assertThat(seen)
                    .filteredOn(Request::isForData)
                    .extracting(Request::method)
                    .contains("PUT")
                    .doesNotContain("GET", "HEAD");
        }
    }

    @Test
    void twoProcessesShareOneSmallCacheDirectory() throws Exception {
        String script = (REPORT + ";").repeat(10);
        String[] settings = {"cache_dir=" + cache, "cache_disk=4MB", "cache_memory=0", "query_cache=false"};
        try (ChildJvm one = lake.elsewhere(script, settings);
                ChildJvm other = lake.elsewhere(script, settings)) {
            assertThat((one.output() + other.output()).lines().filter(line -> line.startsWith("= ")))
                    .hasSize(20)
                    .containsOnly("= " + lines(local, REPORT));
        }
        assertThat(Arrays.stream(cache.toFile().listFiles())
                        .mapToLong(File::length)
                        .sum())
                .isBetween(1_000_000L, 4_000_000L);
    }

    @Test
    void prefetchingChangesNoRow() {
        Random random = new Random(4);
        for (String setting : List.of("disable=prefetch", "cache_memory=0", "memory_limit=32MiB")) {
            try (Tarn tarn = lake.open(setting)) {
                random.ints(5, 0, 1000).forEach(user -> requestsOfLookup(tarn, user));
                assertThat(lines(tarn, REPORT)).isEqualTo(lines(local, REPORT));
                assertThat(lines(tarn, "SELECT a FROM log LIMIT 3")).hasSize(3);
                Probes.assertNothingHeld(tarn);
            }
        }
    }

    @Test
    void warmCachesSeeEveryChangeAndRereadNoManifest() {
        try (Tarn tarn = lake.open();
                Tarn other = lake.open()) {
            other.execute("CREATE TABLE t AS SELECT 1 AS k");
            expect(tarn, 3, "1");
            other.execute("INSERT INTO t VALUES (2)");
            expect(tarn, 3, "1", "2");
            other.execute("ALTER TABLE t ADD v INT FIRST");
            expect(tarn, 0, "NULL | 1", "NULL | 2");
            // The new table has the same columns, and a snapshot and a schema with the same numbers.
            Script.of(
                            "DROP TABLE t; CREATE TABLE t (k INT); ALTER TABLE t ADD v INT FIRST; INSERT INTO t VALUES (7, 7); INSERT INTO t VALUES (8, 8)")
                    .statements()
                    .forEach(other::execute);
            expect(tarn, 4, "7 | 7", "8 | 8");
            other.execute("CALL sys.rollback_to('t', 1)");
            other.execute("INSERT INTO t VALUES (9, 9)");
            expect(tarn, 3, "7 | 7", "9 | 9");
            other.execute("DROP TABLE t");
            Probes.failure(ErrorKind.NOT_FOUND, () -> tarn.execute("SELECT * FROM t"));
        }
    }

    private static void expect(Tarn tarn, int manifestsRead, String... rows) {
        assertThat(lake.proxy.during(
                        () -> assertThat(lines(tarn, "SELECT * FROM t")).containsExactlyInAnyOrder(rows)))
                .filteredOn(request -> request.target().contains("/manifest/"))
                .hasSize(manifestsRead);
        assertThat(Probes.profile(tarn, "SELECT * FROM t").root().orElseThrow().name())
                .isEqualTo("Cached result");
    }
}
