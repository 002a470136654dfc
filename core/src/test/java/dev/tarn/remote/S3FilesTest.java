package dev.tarn.remote;

import static dev.tarn.Probes.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.internal.storage.io.Draft;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.remote.StoreProxy.Fault;
import dev.tarn.remote.StoreProxy.Request;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The file functions and COPY on a real S3 server. In a statement, {@code $} stands for the test's own prefix. */
@Tag("slow")
class S3FilesTest {
    @TempDir
    Path directory;

    private S3Lake lake;
    private FileStore store;
    private Tarn tarn;

    @BeforeEach
    void start() throws IOException {
        lake = new S3Lake();
        store = lake.openStore();
        tarn = open();
    }

    private Tarn open(String... settings) {
        return S3Lake.openAt(directory.resolve("lake").toString(), lake.proxy.endpoint(), settings);
    }

    private void reopen(String... settings) {
        tarn.close();
        tarn = open(settings);
    }

    @AfterEach
    void stop() throws IOException {
        if (lake != null) {
            Probes.assertNothingHeld(tarn);
            tarn.close();
            store.close();
            lake.close();
        }
    }

    private List<String> run(String sql) {
        return Probes.lines(tarn, sql.replace("$", lake.location));
    }

    private void put(String key, String text) {
        Assertions.assertDoesNotThrow(() -> store.put(lake.root.child(key), text));
    }

    private List<String> keys() throws IOException {
        List<String> keys = new ArrayList<>();
        store.walk(lake.root, "", file -> keys.add(file.location().toString().substring(lake.location.length() + 1)));
        return keys.stream().sorted().toList();
    }

    @ParameterizedTest
    @CsvSource({"parquet, parquet", "csv, csv", "csv, csv.gz", "json, jsonl"})
    void whatWasWrittenIsReadBackThroughAFailingStore(String format, String suffix) {
        String rows = "SELECT n, md5(n || '') || 'x' AS v, 'é ' || (n % 3) AS k FROM range(60000) AS r(n)";
        String digest = "SELECT k, count(*), sum(n), max(v) FROM %s GROUP BY k ORDER BY k";
        lake.proxy.failOneInTen(5);
        run("COPY (%s) TO '$/one.%s'".formatted(rows, suffix));
        run("COPY (%s) TO '$/many.%s' (PARTITION_BY k)".formatted(rows, suffix));

        List<String> expected = run(digest.formatted("(" + rows + ")"));
        for (String path :
                List.of("one." + suffix, "many." + suffix, "many." + suffix + "/", "m*/**", "many.*/k=*/data_?.*")) {
            assertThat(run(digest.formatted("read_%s('$/%s')".formatted(format, path))))
                    .as(path)
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            d/a.csv            | d/a.csv      | 1
            d/[a].csv          | d/           | 3
            d/*.csv            | d/           | 3 1 2
            d/{b,z}.csv        | d/           | 2
            d/ds=[0-9]/*.csv   | d/ds=        | 6
            d/ds=2/**          | d/ds=2/      | 7
            d/**/[ac].csv      | d/           | 1 6
            d/é +%41*          | d/é +%41     | 8
            """)
    void aPatternIsListedOnceFromItsFixedStart(String pattern, String prefix, String expected) {
        List<String> names = List.of(
                "d/a.csv",
                "d/b.csv",
                "d/[a].csv",
                "d/.a.csv",
                "d2/a.csv",
                "d/ds=1/c.csv",
                "d/ds=2/hh=3/d.txt",
                "d/é +%41?.txt");
        names.forEach(name -> put(name, "n\n" + (names.indexOf(name) + 1) + "\n"));

        List<Request> requests = lake.proxy.during(() ->
                assertThat(run("SELECT n FROM read_csv('$/" + pattern + "')")).containsExactly(expected.split(" ")));

        assertThat(requests.stream().filter(Request::isListing).map(Request::prefix))
                .isEqualTo(prefix.equals(pattern) ? List.of() : List.of(lake.prefix + "/" + prefix));
    }

    @Test
    void directoriesAreColumnsThatSpareFiles() {
        run("COPY (SELECT n, n % 4 AS k FROM range(8) AS r(n)) TO '$/t' (FORMAT parquet, PARTITION_BY k)");
        put("t/_SUCCESS", "");
        run("COPY (SELECT 100 AS n) TO '%s/local.parquet'".formatted(directory));

        assertThat(run("SELECT n FROM read_parquet('$/t') WHERE k = 1 ORDER BY n"))
                .containsExactly("1", "5");
        assertThat(run("SELECT k, sum(n) FROM read_parquet(['$/t/k=2/*', '%s/local.parquet']) GROUP BY k ORDER BY k"
                        .formatted(directory)))
                .containsExactly("2 | 8", "NULL | 100");
        assertThat(failure(ErrorKind.NOT_FOUND, () -> run("SELECT * FROM read_parquet('$/t/k=9')")))
                .hasMessageEndingWith("No file matches '%s/t/k=9'.", lake.location);
        assertThat(failure(ErrorKind.IO, () -> run("SELECT * FROM read_parquet('s3://missing/t')")))
                .hasMessageContaining("no bucket 'missing'");
    }

    @Test
    void aTablesDirectoryIsNeitherReadNorOverwritten() {
        try (Tarn remote = lake.open()) {
            remote.execute("CREATE TABLE t AS SELECT 1 AS n");
        }
        for (String path : List.of("$", "$/default.db/t/bucket-0")) {
            failure(ErrorKind.UNSUPPORTED, () -> run("SELECT * FROM read_parquet('" + path + "')"));
            failure(
                    ErrorKind.UNSUPPORTED,
                    () -> run("COPY (SELECT 1 AS n, 1 AS k) TO '" + path + "' (PARTITION_BY k, OVERWRITE)"));
        }
        assertThat(run("SELECT * FROM read_parquet('$/**/*.parquet')")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void cachedBytesServeOnlyTheVersionThatTheyAreOf(String format) {
        String cache = "cache_dir=" + directory.resolve("cache");
        String read = "SELECT n FROM read_%s('$/a.%s')".formatted(format, format);
        reopen(cache);
        try (Tarn other = open()) {
            for (int n = 1; n <= 3; n++) {
                other.execute("COPY (SELECT %d AS n) TO '%s/a.%s'".formatted(n, lake.location, format));
                assertThat(run(read)).containsExactly("" + n);
                assertThat(lake.proxy.during(() -> run(read)))
                        .map(Request::method)
                        .containsExactly("HEAD");
                if (n == 2) {
                    reopen(cache);
                }
            }
        }
    }

    @Test
    void anObjectThatChangesWhileItIsReadFailsTheStatementAndSpoilsNoCache() {
        put("a.csv", "n\n1\n");
        AtomicBoolean replaced = new AtomicBoolean();
        lake.proxy.faults = request -> {
            if (request.method().equals("GET") && !replaced.getAndSet(true)) {
                put("a.csv", "n\n2\n");
            }
            return Fault.NONE;
        };
        reopen("cache_memory=16MB");
        assertThat(failure(ErrorKind.IO, () -> run("SELECT n FROM read_csv('$/a.csv')")))
                .hasMessageContaining("a.csv changed while it was being read");
        put("a.csv", "n\n1\n");
        assertThat(run("SELECT n FROM read_csv('$/a.csv')")).containsExactly("1");
    }

    @Test
    void everyMemberOfAGzipFileIsRead() throws IOException {
        try (Draft draft = store.draft(lake.root.child("a.jsonl.gz"))) {
            for (int n = 0; n < 5000; n++) {
                try (OutputStream member = new GZIPOutputStream(draft.out())) {
                    member.write(("{\"n\": " + n + "}\n").getBytes(StandardCharsets.UTF_8));
                }
            }
            draft.publish();
        }
        assertThat(run("SELECT count(DISTINCT n) FROM read_json('$/a.jsonl.gz')"))
                .containsExactly("5000");
    }

    @Test
    void badRowsAreSetAsideInTheStore() {
        put("in/a.csv", "n\n1\nmany\n");
        String load = "SELECT n FROM read_csv('$/in', types = {'n': 'INT'}, rejects_file = '$/%s')";
        assertThat(run(load.formatted("bad.csv"))).containsExactly("1");
        assertThat(run("SELECT file, line, value FROM read_csv('$/bad.csv')"))
                .containsExactly(lake.location + "/in/a.csv | 3 | many");
        failure(ErrorKind.INVALID_STATEMENT, () -> run(load.formatted("in/a.csv")));
    }

    @Test
    void aFailedCopyKeepsTheObjectThatWasThere() throws IOException {
        put("a.csv", "n\n1\n");
        failure(
                ErrorKind.OUT_OF_RANGE,
                () -> run("COPY (SELECT CAST(n * 100000 AS INT) FROM range(100000) AS r(n)) TO '$/a.csv'"));
        lake.proxy.faults = request -> request.target().contains("partNumber=2") ? Fault.DENIED : Fault.NONE;
        String large = "COPY (SELECT n, repeat('x', 1000) AS v FROM range(20000) AS r(n)) TO '$/a.csv'";
        assertThat(lake.proxy.during(() -> failure(ErrorKind.IO, () -> run(large))))
                .anyMatch(S3FilesTest::isAbort);
        assertThat(keys()).containsExactly("a.csv");
        assertThat(run("SELECT n FROM read_csv('$/a.csv')")).containsExactly("1");

        lake.proxy.faults = request -> Fault.NONE;
        run(large);
        assertThat(run("SELECT count(DISTINCT n) FROM read_csv('$/a.c*')")).containsExactly("20000");
    }

    private static boolean isAbort(Request request) {
        return request.method().equals("DELETE") && request.target().contains("uploadId");
    }

    @ParameterizedTest
    @ValueSource(strings = {"OVERWRITE", "OVERWRITE_OR_IGNORE"})
    void whicheverWriteIsRefusedTheDirectoryIsAsItWas(String mode) throws IOException {
        run("COPY (SELECT n, n AS k FROM range(2) AS r(n)) TO '$/t' (PARTITION_BY k)");
        List<String> before = keys();
        String copy = "COPY (SELECT n + 10 AS n, n AS k FROM range(1, 3) AS r(n)) TO '$/t' (PARTITION_BY k, %s)"
                .formatted(mode);
        // Each new file takes three requests, each backup two, and a removal one.
        int writes = mode.equals("OVERWRITE") ? 11 : 8;
        AtomicInteger untilRefusal = new AtomicInteger();
        lake.proxy.faults = request -> !request.method().matches("GET|HEAD") && untilRefusal.decrementAndGet() == 0
                ? Fault.DENIED
                : Fault.NONE;

        for (int write = 1; write <= writes; write++) {
            untilRefusal.set(write);
            assertThat(failure(ErrorKind.IO, () -> run(copy))).hasMessageContaining("AccessDenied");
            assertThat(keys()).isEqualTo(before);
            assertThat(run("SELECT k, n FROM read_csv('$/t/*/*')")).containsExactly("0 | 0", "1 | 1");
        }
        List<Request> requests = lake.proxy.during(() -> run(copy));
        assertThat(requests).filteredOn(S3FilesTest::isAbort).hasSize(mode.equals("OVERWRITE") ? 2 : 1);
        assertThat(run("SELECT n FROM read_csv('$/t') WHERE k > 0")).containsExactly("11", "12");
        assertThat(keys()).hasSize(mode.equals("OVERWRITE") ? 2 : 3);
        failure(ErrorKind.ALREADY_EXISTS, () -> run(copy.replace(", " + mode, "")));
    }

    @Test
    void nothingOutsideAnAllowedPrefixIsEvenAskedFor() {
        put("open/a.csv", "n\n1\n");
        put("open-not/a.csv", "n\n2\n");
        reopen("allowed_directories=" + lake.location + "/open/, " + directory);
        String sibling = lake.location.replace(SeaweedFs.BUCKET, SeaweedFs.BUCKET + "2");
        List<String> outside = List.of(
                "$/open-not/a.csv",
                "$/open*/a.csv",
                "$/open?not/a.csv",
                "$/{open,open-not}/a.csv",
                "$/open/../open-not/a.csv",
                "$/open/..\\open-not/a.csv",
                "$/open/*/../../open-not/a.csv",
                "$/**/a.csv",
                sibling + "/open/a.csv",
                "s3://*/" + lake.prefix + "/open/a.csv");
        for (String path : outside) {
            List<Request> requests = lake.proxy.during(() -> List.of(
                            "SELECT * FROM read_csv('@')",
                            "SELECT * FROM read_parquet(['$/open/a.csv', '@'])",
                            "SELECT * FROM read_json('$/open/a.csv', rejects_file = '@')",
                            "COPY (SELECT 1) TO '@'",
                            "COPY (SELECT 1 AS n, 1 AS k) TO '@' (PARTITION_BY k)")
                    .forEach(sql -> failure(ErrorKind.NOT_ALLOWED, () -> run(sql.replace("@", path)))));
            assertThat(requests).as(path).isEmpty();
        }
        failure(ErrorKind.NOT_ALLOWED, () -> run("COPY (SELECT 1) TO '$/open' (FORMAT csv)"));
        failure(ErrorKind.NOT_FOUND, () -> run("SELECT * FROM read_csv('$/open/%2e%2e/open-not/a.csv')"));

        run("COPY (SELECT n, '../..' AS k FROM read_csv('$/open')) TO '$/open' (PARTITION_BY k, APPEND)");
        assertThat(run("SELECT n, k FROM read_csv('$/open/*/*')")).containsExactly("1 | ../..");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3://me:dummy@bucket/a.csv | INVALID_STATEMENT | no credentials
            s3://me:dummy/dummy@bucket/a.csv | INVALID_STATEMENT | no credentials
            $/a.csv?s3_secret_access_key=dummy | INVALID_STATEMENT | query
            $/a.csv?X-Amz-Signature=dummy | INVALID_STATEMENT | query
            unknown://me:dummy@store/a.csv | UNSUPPORTED | s3://bucket/key
            $/denied.csv | IO | Check the keys
            """)
    void whatIsWrongIsNamedWithoutSecrets(String path, ErrorKind kind, String cause) {
        lake.proxy.faults = request -> request.target().contains("denied") ? Fault.DENIED : Fault.NONE;
        for (String sql : List.of("SELECT * FROM read_csv('@')", "COPY (SELECT 1) TO '@' (FORMAT csv)")) {
            StringWriter trace = new StringWriter();
            failure(kind, () -> run(sql.replace("@", path))).printStackTrace(new PrintWriter(trace));
            assertThat(trace.toString()).contains(cause).doesNotContain("dummy", SeaweedFs.SECRET_KEY);
        }
    }
}
