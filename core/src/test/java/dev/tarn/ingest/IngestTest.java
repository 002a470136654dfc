package dev.tarn.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampMilliVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IngestTest {
    private static final String LOG =
            "CREATE TABLE t (id BIGINT NOT NULL, device VARCHAR(20), ts TIMESTAMP(3)) WITH ('bucket' = '2', 'bucket-key' = 'device')";

    @TempDir
    Path warehouse;

    private Tarn tarn;

    @BeforeEach
    void open() {
        tarn = Tarn.builder(warehouse)
                .set("memory_limit", "32MiB")
                .set("maintenance_interval", "off")
                .open();
        tarn.execute(LOG);
    }

    @AfterEach
    void close() {
        Probes.assertNothingHeld(tarn);
        tarn.close();
    }

    private Ingest.Builder writer() {
        return tarn.ingest("w").set("freshness", "1h");
    }

    private List<String> lines(String sql) {
        return Probes.lines(tarn, sql);
    }

    @Test
    void rowsShowAtACheckpointAndAReplayAddsNothing() {
        try (Ingest ingest = writer().into("t").start()) {
            assertThat(ingest.position("a")).isZero();
            ingest.appendAt("a", 0, 1, "d1", LocalDateTime.of(2026, 3, 1, 8, 0));
            ingest.appendJsonAt("a", 5, "{\"ID\": 2, \"ts\": \"25/12/2026 10:00\", \"other\": 1}");
            ingest.appendAt("b", 7, 3L, null, "2026-03-01");
            assertThat(lines("SELECT * FROM t")).isEmpty();
            assertThat(ingest.positions()).isEmpty();
            ingest.checkpoint();
            assertThat(ingest.positions()).isEqualTo(Map.of("a", 6L, "b", 8L));
            assertThat(ingest.status().rowsWritten()).isEqualTo(3);
        }
        tarn.execute("INSERT INTO t (id) VALUES (4)");
        tarn.execute("CALL sys.expire_snapshots('t', 1)");
        try (Ingest ingest = tarn.ingest("W").into("default.T").start()) {
            assertThat(ingest.position("a")).isEqualTo(6);
            assertThat(ingest.appendAt("a", 5, 2, null, null)).isFalse();
            assertThat(ingest.appendAt("a", 6, 5, null, null)).isTrue();
            assertThat(ingest.appendAt("a", 6, 5, null, null)).isFalse();
        }
        assertThat(lines("SELECT * FROM t ORDER BY id"))
                .containsExactly(
                        "1 | d1 | 2026-03-01 08:00:00",
                        "2 | NULL | 2026-12-25 10:00:00",
                        "3 | NULL | 2026-03-01 00:00:00",
                        "4 | NULL | NULL",
                        "5 | NULL | NULL");
        assertThat(lines("SELECT * FROM t$writers")).containsExactly("w | 2 | a | 7", "w | 2 | b | 8");
        assertThat(lines("SELECT commit_lag_ms >= 0 FROM t$health")).containsExactly("true");
        assertThat(lines("SELECT * FROM t$consumers")).isEmpty();
    }

    @Test
    void aPositionMovesPastOffsetsThatHoldNoRow() {
        try (Ingest ingest = writer().into("t").start()) {
            ingest.skipTo("idle", 0);
            ingest.skipTo("s", 7);
            ingest.skipTo("s", 3);
            assertThat(ingest.appendAt("s", 6, 1, "d", null)).isFalse();
            Probes.failure(ErrorKind.OUT_OF_RANGE, () -> ingest.skipTo("s", -1));
            assertThat(ingest.positions()).isEmpty();
        }
        try (Ingest ingest = writer().into("t").start()) {
            assertThat(ingest.positions()).isEqualTo(Map.of("idle", 0L, "s", 7L));
        }
        assertThat(lines("SELECT * FROM t")).isEmpty();
    }

    @Test
    void freshnessAloneMakesCheckpoints() {
        try (Ingest ingest = tarn.ingest("w")
                .into("t")
                .set("freshness", Duration.ofMillis(200))
                .start()) {
            ingest.append(1, "d", null);
            Probes.await("a checkpoint", () -> ingest.status().checkpoints() == 1);
            assertThat(lines("SELECT id FROM t")).containsExactly("1");
            assertThat(ingest.status().warnings())
                    .anyMatch(text -> text.contains("short of the target of 256.0 MiB") && text.contains("freshness"));
        }
    }

    @Test
    void checkpointsStretchToTheTargetFileSize() {
        tarn.execute("ALTER TABLE t SET ('target-file-size' = '100 kb')");
        Random random = new Random(1);
        try (Ingest ingest = writer().into("t").start()) {
            for (int id = 0; ingest.status().checkpoints() < 7; id++) {
                ingest.append(id, Long.toHexString(random.nextLong()), null);
            }
            assertThat(ingest.status().warnings()).isEmpty();
        }
        assertThat(lines("SELECT median_file_bytes BETWEEN 75000 AND 102400 FROM t$health"))
                .containsExactly("true");
    }

    @Test
    void manyThreadsAppendMoreThanMemoryHolds() {
        tarn.execute("CREATE TABLE wide (id INT, body STRING)");
        String body = "x".repeat(1000);
        try (Ingest ingest =
                writer().into("wide").set("checkpoint_size", "40MiB").start()) {
            IntStream.range(0, 4)
                    .mapToObj(thread -> CompletableFuture.runAsync(
                            () -> IntStream.range(0, 25_000)
                                    .forEach(i -> ingest.appendAt("thread " + thread, i, thread * 25_000 + i, body)),
                            work -> new Thread(work).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
            assertThat(ingest.status().checkpoints())
                    .as("appenders waited for the writer")
                    .isPositive();
        }
        assertThat(lines("SELECT count(*), count(DISTINCT id), sum(length(body)) FROM wide"))
                .containsExactly("100000 | 100000 | 100000000");
    }

    @Test
    void aPipelineFiltersAndJoinsTheDimensionAsItIsNow() {
        tarn.execute("CREATE TABLE cities (ip STRING PRIMARY KEY, city STRING)");
        tarn.execute("INSERT INTO cities VALUES ('1', 'Oslo')");
        try (Ingest ingest = writer().columns("n INT, agent STRING, ip STRING")
                .pipeline(
                        "INSERT INTO t (id, device) SELECT n, city FROM incoming LEFT JOIN cities USING (ip) WHERE agent NOT LIKE '%bot%'")
                .start()) {
            ingest.appendAt("s", 0, 1, "phone", "1");
            ingest.checkpoint();
            tarn.execute("UPDATE cities SET city = 'Bergen'");
            tarn.execute("ALTER TABLE t ADD COLUMN note STRING");
            ingest.appendAt("s", 1, 2, "phone", "1");
            ingest.checkpoint();
            ingest.appendAt("s", 2, 3, "a bot", "1");
        }
        assertThat(lines("SELECT id, device FROM t ORDER BY 1")).containsExactly("1 | Oslo", "2 | Bergen");
        assertThat(lines("SELECT position FROM t$writers")).containsExactly("3");
    }

    @Test
    void theLastRowOfAKeyWins() {
        tarn.execute(
                "CREATE TABLE last (k INT PRIMARY KEY, n INT) WITH ('bucket' = '2', 'deletion-vectors.enabled' = 'true')");
        try (Ingest ingest = writer().into("last").start()) {
            IntStream.range(0, 30_000).forEach(n -> ingest.appendAt("s", n, n % 3, n));
        }
        assertThat(lines("SELECT n FROM last ORDER BY k")).containsExactly("29997", "29998", "29999");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, ip, city FROM incoming LEFT JOIN cities USING (ip);",
                "SELECT i.*, city FROM cities c, incoming i WHERE c.ip = i.ip -- the latest",
                "BY NAME FROM cities JOIN incoming USING (ip)",
                "SELECT k, ip, (SELECT max(city) FROM cities c WHERE c.ip = i.ip) FROM incoming i"
            })
    void theLastRowOfAKeyWinsAfterAJoin(String query) {
        tarn.execute("CREATE TABLE cities AS SELECT n AS ip, 'c' || n AS city FROM range(20000) AS r(n)");
        tarn.execute("CREATE TABLE last (k INT PRIMARY KEY, ip BIGINT, city STRING)");
        try (Ingest ingest = writer().columns("k INT, ip BIGINT")
                .pipeline("INSERT INTO last " + query)
                .start()) {
            IntStream.range(0, 5000).forEach(n -> ingest.append(n % 2, 5000 - n));
        }
        assertThat(lines("SELECT * FROM last ORDER BY k")).containsExactly("0 | 2 | c2", "1 | 1 | c1");
    }

    @Test
    void arrowBatchesOfEveryTypeComeBackAsTheyWent() throws IOException {
        String values = """
                SELECT range::INT AS i, range::TINYINT AS b, range % 2 = 0 AS flag, (range / 3)::FLOAT AS f, range / 7 AS d,
                  (range * 1.25)::DECIMAL(30, 2) AS m, nullif('首页' || range, '首页3') AS s, encode('x' || range) AS bytes,
                  DATE '2026-03-01' + range::INT AS day, TIME '10:11:12.013' AS clock, TIMESTAMP '1969-03-01 10:00:00.000001' AS ts,
                  '2026-03-01 10:00:00+08:00'::TIMESTAMPTZ AS instant, [range, NULL] AS list, map(['k'], [[range]]) AS pairs,
                  CAST(ROW(range, ['x']) AS ROW(a BIGINT, b ARRAY<STRING>)) AS struct
                FROM range(100)""";
        tarn.execute("CREATE TABLE every AS " + values + " LIMIT 0");
        try (Ingest ingest = writer().into("every").start();
                ArrowReader batches = tarn.query(values).batches()) {
            batches.loadNextBatch();
            try (VectorSchemaRoot half = batches.getVectorSchemaRoot().slice(0, 40)) {
                assertThat(ingest.appendBatchAt("s", 0, half)).isEqualTo(40);
            }
            assertThat(ingest.appendBatchAt("s", 0, batches.getVectorSchemaRoot()))
                    .isEqualTo(60);
        }
        assertThat(lines("SELECT * FROM every ORDER BY i")).isEqualTo(lines(values));
    }

    @Test
    void arrowVectorsFillColumnsByName() {
        try (RootAllocator allocator = new RootAllocator();
                IntVector ids = new IntVector("ID", allocator);
                TimeStampMilliVector times = new TimeStampMilliVector("ts", allocator);
                IntVector stray = new IntVector("devise", allocator);
                Ingest ingest = writer().into("t").start()) {
            ids.setSafe(0, 7);
            times.setSafe(0, 1500);
            VectorSchemaRoot batch = VectorSchemaRoot.of(times, ids);
            batch.setRowCount(2);
            assertThat(Probes.failure(ErrorKind.CONSTRAINT, () -> ingest.appendBatch(batch)))
                    .hasMessageContaining("only up to its row 1");
            assertThat(Probes.failure(ErrorKind.NOT_FOUND, () -> ingest.appendBatch(VectorSchemaRoot.of(stray))))
                    .hasMessageContaining("Did you mean 'device'?");
        }
        assertThat(lines("SELECT * FROM t")).containsExactly("7 | NULL | 1970-01-01 00:00:01.5");
    }

    @Test
    void aBadRowIsRefusedAndHarmsNoOther() {
        try (Ingest ingest = writer().into("t").start()) {
            ingest.appendAt("s", 2, 1, "d", null);
            assertThat(Probes.failure(ErrorKind.INVALID_DATA, () -> ingest.append("one", "d", null)))
                    .hasMessageContaining("Column id");
            assertThat(Probes.failure(ErrorKind.INVALID_DATA, () -> ingest.append(1)))
                    .hasMessageContaining("id, device, ts");
            Probes.failure(ErrorKind.CONSTRAINT, () -> ingest.append(null, "d", null));
            Probes.failure(ErrorKind.CONSTRAINT, () -> ingest.append(2, "d".repeat(21), null));
            Probes.failure(ErrorKind.MISUSE, () -> ingest.appendAt("s", 1, 2, "d", null));
            Probes.failure(ErrorKind.OUT_OF_RANGE, () -> ingest.appendAt("s", -1, 2, "d", null));
            Map.of(
                            "{\"id\": 1", "not valid JSON",
                            "[1]", "not a JSON object",
                            "{\"di\": 1}", "none of the keys id, device, ts",
                            "{\"id\": 1.5}", "Column id: '1.5' does not fit",
                            "{\"id\": 1, \"ts\": \"01/02/2026\"}",
                                    "Column ts: '01/02/2026' could have the day or the month first")
                    .forEach((json, cause) -> assertThat(
                                    Probes.failure(ErrorKind.INVALID_DATA, () -> ingest.appendJson(json)))
                            .hasMessageContaining(cause));
        }
        try (Ingest ingest = writer().into("t").set("dateformat", "%d/%m/%Y").start()) {
            ingest.appendJson("{\"id\": 2, \"ts\": \"01/02/2026\"}");
        }
        assertThat(lines("SELECT id, ts FROM t ORDER BY 1")).containsExactly("1 | NULL", "2 | 2026-02-01 00:00:00");
    }

    @Test
    void aFailingPipelineStopsAtItsLastCheckpoint() {
        Ingest ingest = writer().columns("text STRING")
                .pipeline("INSERT INTO t (id) SELECT text::INT FROM incoming")
                .start();
        ingest.appendAt("s", 0, "1");
        ingest.checkpoint();
        ingest.appendAt("s", 1, "2");
        ingest.appendAt("s", 2, "three");
        assertThat(Probes.failure(ErrorKind.INVALID_DATA, ingest::checkpoint)).hasMessageContaining("three");
        assertThat(ingest.status().hasFailed()).isTrue();
        Probes.failure(ErrorKind.INVALID_DATA, () -> ingest.append("4"));
        Probes.failure(ErrorKind.INVALID_DATA, ingest::close);
        assertThat(lines("SELECT id, position FROM t, t$writers")).containsExactly("1 | 1");
    }

    @Test
    void mistakesShowAtTheStart() {
        assertThat(Probes.failure(ErrorKind.NOT_FOUND, () -> writer().into("tt").start()))
                .hasMessageContaining("Did you mean 't'?");
        Probes.failure(ErrorKind.NOT_FOUND, () -> writer().into("t SELECT 1 --").start());
        Probes.failure(ErrorKind.MISUSE, () -> writer().start());
        Probes.failure(
                ErrorKind.INVALID_STATEMENT,
                () -> writer().pipeline("SELECT * FROM incoming").start());
        Probes.failure(
                ErrorKind.INVALID_STATEMENT,
                () -> writer().pipeline("INSERT OVERWRITE t SELECT * FROM incoming")
                        .start());
        Probes.failure(
                ErrorKind.INVALID_STATEMENT,
                () -> writer().pipeline("INSERT INTO t SELECT * FROM t").start());
        Probes.failure(
                ErrorKind.NOT_FOUND, () -> writer().into("t").columns("id INTT").start());
        Probes.failure(ErrorKind.INVALID_SETTING, () -> writer().set("freshness", "soon"));
        Probes.failure(
                ErrorKind.INVALID_SETTING, () -> tarn.ingest("../w").into("t").start());
        try (Tarn reader = Tarn.builder(warehouse).set("read_only", true).open()) {
            Probes.failure(
                    ErrorKind.READ_ONLY, () -> reader.ingest("w").into("t").start());
        }
    }

    @Test
    void aNameHasOneWriterAndClosingTheEngineCommitsIt() {
        Tarn other = Tarn.open(warehouse);
        Ingest ingest = other.ingest("w").into("t").set("freshness", "1h").start();
        ingest.append(1, "d", null);
        Probes.failure(ErrorKind.ALREADY_EXISTS, () -> writer().into("t").start());
        other.close();
        Probes.failure(ErrorKind.MISUSE, () -> ingest.append(2, "d", null));
        writer().into("t").start().close();
        assertThat(lines("SELECT id FROM t")).containsExactly("1");
    }

    @Test
    void aTableThatTakesTheNameGetsNoRowsOfTheOldOnesWriter() {
        Ingest ingest = writer().into("t").start();
        ingest.appendAt("s", 0, 1, "d", null);
        tarn.execute("DROP TABLE t");
        tarn.execute(LOG);
        assertThat(Probes.failure(ErrorKind.NOT_FOUND, ingest::close)).hasMessageContaining("dropped");
        assertThat(lines("SELECT * FROM t")).isEmpty();
    }

    @Test
    void aPositionOfFormatOneOpensAndALaterOneIsRefused() throws IOException {
        Path file = warehouse.resolve("default.db/t/_tarn/writer-w.json");
        Files.writeString(file, "{\"version\":1,\"checkpoint\":3,\"offsets\":{\"s\":42}}");
        try (Ingest ingest = writer().into("t").start()) {
            assertThat(ingest.position("s")).isEqualTo(42);
        }
        Files.writeString(file, "{\"version\":2}");
        assertThat(Probes.failure(
                        ErrorKind.UNSUPPORTED, () -> writer().into("t").start()))
                .hasMessageContaining("Upgrade Tarn");
        Files.writeString(file, "{\"vers");
        Probes.failure(ErrorKind.CORRUPT_FILE, () -> writer().into("t").start());
    }
}
