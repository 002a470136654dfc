package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ApiTest {
    @TempDir
    Path warehouse;

    private Tarn tarn;

    @BeforeEach
    void open() {
        tarn = Tarn.builder(warehouse).set("time_zone", "Asia/Shanghai").open();
    }

    @AfterEach
    void close() {
        Probes.assertNothingHeld(tarn);
        tarn.close();
    }

    @Test
    void opensAFileUriAsFlinkWritesIt() {
        tarn.execute("CREATE TABLE t AS SELECT 7 AS n");
        try (Tarn other = Tarn.open("file://" + warehouse);
                Result result = other.query("SELECT n FROM t")) {
            assertThat(result.iterator().next().getLong("n")).isEqualTo(7);
        }
    }

    @Test
    void refusesADatabaseOrATableAsTheWarehouse() {
        tarn.execute("CREATE TABLE t (n INT)");
        for (String inner : List.of("default.db", "default.db/t")) {
            assertThatThrownBy(() -> Tarn.open(warehouse.resolve(inner).toString()))
                    .hasMessageEndingWith("Open " + warehouse + " instead.");
        }
    }

    private Row first(String sql, Object... parameters) {
        try (Result result = tarn.query(sql, parameters)) {
            return result.iterator().next();
        }
    }

    static Stream<Object> values() {
        return Stream.of(
                true,
                (byte) -1,
                (short) 300,
                70_000,
                Long.MIN_VALUE,
                1.5f,
                Math.PI,
                new BigDecimal("-12345678901234567890.125"),
                "it's ?; -- 首页🙂",
                new byte[] {0, -1},
                LocalDate.of(1500, 1, 1),
                LocalTime.of(23, 59, 59, 1_000_000),
                LocalDateTime.parse("2026-03-01T12:00:00.123456"),
                Instant.parse("2026-03-01T12:00:00Z"));
    }

    @ParameterizedTest
    @MethodSource("values")
    void parameterComesBackAsItWent(Object value) {
        try (Result result = tarn.query("SELECT ? AS v", value)) {
            assertThat(result.columns().get(0).javaClass()).isEqualTo(value.getClass());
            assertThat(result.iterator().next().get("V")).isEqualTo(value);
        }
    }

    @Test
    void loneNullIsOneParameter() {
        assertThat(first("SELECT ? IS NULL", (Object[]) null).getBoolean(0)).isTrue();
    }

    @Test
    void parametersMustFitTheMarkers() {
        assertThatThrownBy(() -> tarn.query("SELECT ?, ?", 1))
                .isInstanceOf(TarnException.class)
                .hasMessageContaining("2");
        assertThatThrownBy(() -> tarn.query("SELECT ?", new Object()))
                .isInstanceOf(TarnException.class)
                .hasMessageContaining("Object");
    }

    @Test
    void gettersNeverChangeAValue() {
        Row row = first(
                "SELECT 3000000000 AS big, 1.5 AS half, CAST(NULL AS INT) AS nothing, DATE '2026-03-01' AS d, ? AS moment",
                Instant.EPOCH);
        assertThat(row.getLong("big")).isEqualTo(3_000_000_000L);
        assertThat(row.getDouble("half")).isEqualTo(1.5);
        assertThat(row.get("nothing", Integer.class)).isNull();
        assertThat(row.get("moment", OffsetDateTime.class)).hasToString("1970-01-01T08:00+08:00");
        assertThat(row)
                .hasToString("{big=3000000000, half=1.5, nothing=NULL, d=2026-03-01, moment=1970-01-01 08:00:00+08}");
        Probes.failure(ErrorKind.OUT_OF_RANGE, () -> row.getInt("big"));
        Probes.failure(ErrorKind.OUT_OF_RANGE, () -> row.getLong("half"));
        Probes.failure(ErrorKind.INVALID_DATA, () -> row.getInt("nothing"));
        Probes.failure(ErrorKind.INVALID_DATA, () -> row.getLong("d"));
        Probes.failure(ErrorKind.MISUSE, () -> row.get(5));
        assertThat(Probes.failure(ErrorKind.NOT_FOUND, () -> row.get("hlaf")))
                .hasMessageContaining("Did you mean 'half'?");
    }

    @Test
    void resultIsReadOnceAndNotAfterClosing() {
        Result result = tarn.query("SELECT n FROM range(3) AS r(n)");
        Iterator<Row> rows = result.iterator();
        Probes.failure(ErrorKind.MISUSE, result::batches);
        result.close();
        result.close();
        Probes.failure(ErrorKind.MISUSE, rows::hasNext);
    }

    @Test
    void onlyWritesHaveAnUpdateCount() {
        assertThat(tarn.query("CREATE TABLE t (n BIGINT)").updateCount()).isEmpty();
        Result insert = tarn.query("INSERT INTO t VALUES (?), (?)", 1, 2);
        assertThat(insert.updateCount()).hasValue(2);
        assertThat(insert.columns()).isEmpty();
        assertThat(insert.iterator().hasNext()).isFalse();
        assertThat(tarn.execute("SELECT * FROM t")).isZero();
    }

    @Test
    void eachSessionHasItsOwnDatabase() {
        tarn.execute("CREATE DATABASE logs");
        try (Session one = tarn.newSession();
                Session other = tarn.newSession()) {
            one.execute("USE LOGS");
            assertThat(one.database()).isEqualTo("logs");
            assertThat(other.database()).isEqualTo("default");
        }
    }

    @Test
    void batchesAreArrowVectors() throws IOException {
        List<String> texts = new ArrayList<>();
        try (ArrowReader reader = tarn.query(
                        "SELECT n, CAST(nullif(n, 1) AS STRING) AS text FROM range(10000) AS r(n) ORDER BY n")
                .batches()) {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            while (reader.loadNextBatch()) {
                IntStream.range(0, root.getRowCount())
                        .forEach(row ->
                                texts.add(String.valueOf(root.getVector("text").getObject(row))));
            }
            assertThat(root.getRowCount()).isZero();
        }
        assertThat(texts).hasSize(10_000).startsWith("0", "null", "2").endsWith("9999");
    }

    @Test
    void profileOutlivesItsResult() {
        tarn.execute("CREATE TABLE t PARTITIONED BY (p) AS SELECT n, n % 4 AS p FROM range(100) AS r(n)");
        Profile profile = Probes.profile(tarn, "SELECT count(n) FROM t WHERE p = 1");
        assertThat(profile.root().orElseThrow().rows()).isEqualTo(1);
        assertThat(profile.scans()).singleElement().satisfies(scan -> {
            assertThat(scan.table()).isEqualTo("default.t");
            assertThat(scan.rows()).isEqualTo(25);
            assertThat(scan.partitions()).hasToString("1 of 4");
        });
        assertThat(profile.toString()).contains("kept: 1 of 4 partitions");
    }

    @Test
    void secondEngineReadsFromTheDiskCache(@TempDir Path cache) {
        tarn.execute("CREATE TABLE t AS SELECT n FROM range(1000) AS r(n)");
        Tarn.Builder builder = Tarn.builder(warehouse).set("cache_dir", cache).set("cache_memory", 0);
        try (Tarn first = builder.open()) {
            assertThat(Probes.profile(first, "SELECT n FROM t").scans().get(0).bytesFromSource())
                    .isPositive();
        }
        try (Tarn second = builder.open()) {
            Profile.Scan scan =
                    Probes.profile(second, "SELECT n FROM t").scans().get(0);
            assertThat(scan.bytesFromDisk()).isPositive();
            assertThat(scan.bytesFromSource()).isZero();
        }
    }

    @Test
    void pagesAreKeptOnceTheirQueryIsRepeated() {
        tarn.execute("CREATE TABLE t AS SELECT md5(n || '') AS s FROM range(5000) AS r(n)");
        try (Tarn cold = Tarn.builder(warehouse).set("query_cache", false).open()) {
            assertThat(Stream.of("min(s)", "max(length(s))", "count(DISTINCT s)", "min(s)", "max(s)")
                            .map(value -> Probes.profile(cold, "SELECT " + value + " FROM t WHERE s LIKE '%a%'"))
                            .map(profile -> profile.scans().get(0).bytesFromSource() > 0))
                    .containsExactly(true, true, true, true, false);
        }
    }

    @Test
    void refusesWhatIsNoLocalDirectory() throws IOException {
        Path file = Files.writeString(warehouse.resolve("file"), "");
        assertThatThrownBy(() -> Tarn.open(file))
                .isInstanceOf(TarnException.class)
                .hasMessageContaining(file.toString());
        Probes.failure(ErrorKind.UNSUPPORTED, () -> Tarn.open("unknown://lake"));
        Probes.failure(ErrorKind.INVALID_SETTING, () -> Tarn.open(""));
    }

    @Test
    void scriptSplitsOutsideQuotesAndComments() {
        Script script = Script.of("SELECT ';'; -- a; b\n;SELECT 2");
        assertThat(script.statements()).containsExactly("SELECT ';'", "SELECT 2");
        assertThat(script.isComplete()).isFalse();
    }
}
