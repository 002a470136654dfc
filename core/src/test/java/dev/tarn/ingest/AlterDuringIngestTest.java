package dev.tarn.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** ALTER TABLE while rows wait for their checkpoint, and more keep coming. */
class AlterDuringIngestTest {
    @TempDir
    Path warehouse;

    private Tarn tarn;

    @BeforeEach
    void open() {
        tarn = Tarn.builder(warehouse).set("maintenance_interval", "off").open();
        tarn.execute("CREATE TABLE t (id INT, a INT, b DECIMAL(5, 1))");
    }

    @AfterEach
    void close() {
        Probes.assertNothingHeld(tarn);
        tarn.close();
    }

    private Ingest.Builder writer() {
        return tarn.ingest("w").set("freshness", "1h");
    }

    private List<String> table() {
        return Probes.lines(tarn, "SELECT * FROM t ORDER BY id");
    }

    private void appendBatch(Ingest ingest, String query) throws IOException {
        try (ArrowReader batches = tarn.query(query).batches()) {
            batches.loadNextBatch();
            ingest.appendBatch(batches.getVectorSchemaRoot());
        }
    }

    @ParameterizedTest
    @CsvSource({"false, false", "true, false", "false, true"})
    void anAddedColumnTakesValuesAtOnce(boolean pipeline, boolean byAnotherEngine) throws IOException {
        try (Ingest ingest = (pipeline ? writer().pipeline("INSERT INTO t SELECT * FROM incoming") : writer().into("t"))
                        .start();
                Tarn other = Tarn.open(warehouse)) {
            ingest.append(1, 10, 0.5);
            (byAnotherEngine ? other : tarn).execute("ALTER TABLE t ADD COLUMN c INT AFTER id");
            ingest.appendJson("{\"id\": 2, \"c\": 42}");
            ingest.append(3, 43, 30, 0.5);
            ingest.append(4, 40, 0.5);
            appendBatch(ingest, "SELECT 5 AS id, 45 AS c");
        }

        assertThat(table())
                .containsExactly(
                        "1 | NULL | 10 | 0.5",
                        "2 | 42 | NULL | NULL",
                        "3 | 43 | 30 | 0.5",
                        "4 | NULL | 40 | 0.5",
                        "5 | 45 | NULL | NULL");
    }

    @Test
    void membersOfARowKeepTheirValuesAndAnswerToBothNames() throws IOException {
        tarn.execute("DROP TABLE t");
        tarn.execute("CREATE TABLE t (id INT, l ARRAY<ROW<a INT, b INT>>, m MAP<STRING, ROW<c INT, d INT>>)");
        String json = "{\"id\": %d, \"l\": [{\"a\": 1, \"b\": 2}], \"m\": {\"k\": {\"c\": 3, \"d\": 4}}}";
        try (Ingest ingest = writer().into("t").start()) {
            ingest.appendJson(json.formatted(1));
            tarn.execute("ALTER TABLE t RENAME l.element.a TO z, DROP m.value.c, ADD l.element.n INT FIRST");
            ingest.appendJson(json.formatted(2));
            ingest.append(3, List.of(Map.of("a", 1, "b", 2)), Map.of("k", Map.of("c", 3, "d", 4)));
            appendBatch(
                    ingest,
                    "SELECT 4 AS id, [named_struct('a', 1, 'b', 2)] AS l, MAP['k', named_struct('c', 3, 'd', 4)] AS m");
            tarn.execute("ALTER TABLE t DROP l.element.b, ADD l.element.b INT");
            ingest.appendJson("{\"id\": 5, \"l\": [{\"n\": 7, \"z\": 8, \"b\": 9}]}");
        }
        String early = " | [{'n': NULL, 'z': 1, 'b': NULL}] | {k={'d': 4}}";
        assertThat(table())
                .containsExactly(1 + early, 2 + early, 3 + early, 4 + early, "5 | [{'n': 7, 'z': 8, 'b': 9}] | NULL");
    }

    @Test
    void aColumnThatIsNotGivenGetsTheDefaultOfTheMoment() throws IOException {
        try (Ingest ingest = writer().into("t").start()) {
            ingest.appendJson("{\"id\": 1}");
            tarn.execute("ALTER TABLE t ALTER a SET DEFAULT 7, ADD c STRING DEFAULT 'c'");
            ingest.appendJson("{\"id\": 2}");
            ingest.appendJson("{\"id\": 3, \"A\": null, \"c\": null}");
            ingest.append(4, null, 0.5);
            appendBatch(ingest, "SELECT 5 AS id, NULL::STRING AS c");
        }
        assertThat(table())
                .containsExactly(
                        "1 | NULL | NULL | c",
                        "2 | 7 | NULL | c",
                        "3 | NULL | NULL | NULL",
                        "4 | NULL | 0.5 | c",
                        "5 | 7 | NULL | NULL");
    }

    @Test
    void aRenamedColumnAnswersToBothNames() throws IOException {
        try (Ingest ingest = writer().into("t").start()) {
            ingest.append(1, 10, null);
            tarn.execute("ALTER TABLE t RENAME COLUMN a TO z");
            ingest.appendJson("{\"id\": 2, \"a\": 20}");
            ingest.appendJson("{\"id\": 3, \"z\": 30}");
            ingest.append(4, 40, null);
            appendBatch(ingest, "SELECT 5 AS id, 50 AS a");
        }

        assertThat(Probes.lines(tarn, "SELECT z FROM t ORDER BY id")).containsExactly("10", "20", "30", "40", "50");
    }

    @Test
    void aDroppedColumnsValuesReachNoOther() {
        try (Ingest ingest = writer().into("t").start()) {
            ingest.append(1, 10, 0.5);
            tarn.execute("ALTER TABLE t DROP COLUMN a");
            ingest.append(2, 20, 0.5);
            ingest.appendJson("{\"id\": 3, \"a\": 30}");
            tarn.execute("ALTER TABLE t ADD COLUMN a INT");
            assertThat(Probes.failure(ErrorKind.INVALID_DATA, () -> ingest.append(4, 40, 1)))
                    .hasMessageContaining("former columns");
            ingest.appendJson("{\"id\": 5, \"a\": 50}");
        }

        assertThat(table()).containsExactly("1 | 0.5 | NULL", "2 | 0.5 | NULL", "3 | NULL | NULL", "5 | NULL | 50");
    }

    @Test
    void aWiderTypeKeepsItsDigitsAtOnce() {
        try (Ingest ingest = writer().into("t").start()) {
            ingest.append(1, 10, 0.5);
            tarn.execute("ALTER TABLE t MODIFY b DECIMAL(30, 3), MODIFY a BIGINT");
            ingest.appendJson("{\"id\": 2, \"b\": 0.125}");
            ingest.append(3, 5_000_000_000L, 0.125);
        }

        assertThat(table()).containsExactly("1 | 10 | 0.500", "2 | NULL | 0.125", "3 | 5000000000 | 0.125");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "INSERT INTO t SELECT * FROM incoming",
                "INSERT INTO default.t (SELECT id, a, b FROM incoming)"
            })
    void declaredColumnsKeepTheirTargets(String pipeline) {
        Ingest.Builder builder = writer().columns("id INT, a INT, b DOUBLE");
        try (Ingest ingest = (pipeline.isEmpty() ? builder.into("t") : builder.pipeline(pipeline)).start()) {
            ingest.append(1, 10, 0.5);
            tarn.execute("ALTER TABLE t ADD COLUMN c INT FIRST");
            tarn.execute("ALTER TABLE t RENAME COLUMN a TO z");
            ingest.append(2, 20, 0.5);
        }

        assertThat(table()).containsExactly("NULL | 1 | 10 | 0.5", "NULL | 2 | 20 | 0.5");
    }

    @Test
    void aPipelineThatFillsADroppedColumnStops() {
        Ingest ingest = writer().columns("n INT")
                .pipeline("INSERT INTO t SELECT n, n, n FROM incoming")
                .start();
        ingest.appendAt("s", 0, 1);
        tarn.execute("ALTER TABLE t DROP COLUMN a");
        tarn.execute("ALTER TABLE t ADD COLUMN c INT");

        assertThat(Probes.failure(ErrorKind.NOT_FOUND, ingest::close)).hasMessageContaining("column 'a'");
        assertThat(table()).isEmpty();
    }

    @Test
    void aFollowerTakesANewColumnOrStops() {
        tarn.execute("CREATE TABLE source (id INT)");
        try (Ingest ingest = writer().follow("source").into("t").start()) {
            tarn.execute("ALTER TABLE source ADD COLUMN a INT");
            tarn.execute("INSERT INTO source VALUES (1, 10)");
            ingest.checkpoint();
            tarn.execute("ALTER TABLE source ADD COLUMN c INT");
            tarn.execute("INSERT INTO source VALUES (2, 20, 42)");
            assertThat(Probes.failure(ErrorKind.NOT_FOUND, ingest::checkpoint)).hasMessageContaining("'c'");
        }

        assertThat(table()).containsExactly("1 | 10 | NULL");
    }

    @Test
    void altersThatRaceWithCheckpointsLoseNoValue() {
        int rounds = 12;
        try (Ingest ingest = tarn.ingest("w").into("t").set("freshness", "10ms").start()) {
            for (int n = 0; n < rounds; n++) {
                tarn.execute("ALTER TABLE t ADD COLUMN c%d INT FIRST".formatted(n));
                ingest.appendJson("{\"id\": %d, \"c%d\": %d}".formatted(n, n, n));
                tarn.execute("ALTER TABLE t RENAME COLUMN c%d TO d%d".formatted(n, n));
            }
        }

        for (int n = 0; n < rounds; n++) {
            assertThat(Probes.lines(tarn, "SELECT id, d%d FROM t WHERE d%d IS NOT NULL".formatted(n, n)))
                    .containsExactly(n + " | " + n);
        }
    }

    @Test
    void aKeyThatIsNoColumnIsNamedOrRefused() {
        tarn.execute("ALTER TABLE t ADD COLUMN r ROW<x INT>");
        String stray = "{\"id\": 1, \"c\": 42, \"r\": {\"x\": 1, \"y\": 2}}";
        try (Ingest ingest = writer().into("t").set("unknown_keys", "refuse").start()) {
            assertThat(Probes.failure(ErrorKind.INVALID_DATA, () -> ingest.appendJson(stray)))
                    .hasMessageContainingAll("'c'", "unknown_keys");
            assertThat(Probes.failure(ErrorKind.INVALID_DATA, () -> ingest.appendJson("{\"r\": {\"y\": 2}}")))
                    .hasMessageContaining("r.y");
        }
        try (Ingest ingest = writer().into("t").columns("id INT").start()) {
            ingest.appendJson(stray);
        }
        try (Ingest ingest = writer().into("t").start()) {
            ingest.appendJson(stray);
            assertThat(ingest.status().warnings()).singleElement().asString().contains("passed over, such as 'c'");
            tarn.execute("ALTER TABLE t ADD COLUMN c INT");
            ingest.appendJson(stray);
        }

        assertThat(Probes.lines(tarn, "SELECT count(*), count(r), sum(c) FROM t"))
                .containsExactly("3 | 2 | 42");
    }
}
