package dev.tarn.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FollowTest {
    private static final String ONE_SNAPSHOT = "'snapshot.num-retained.min' = '1', 'snapshot.num-retained.max' = '1'";

    private Tarn tarn;

    @BeforeEach
    void open(@TempDir Path warehouse) {
        tarn = Tarn.open(warehouse);
        tarn.execute("CREATE TABLE t (id INT, ds STRING) WITH ('bucket' = '2', 'bucket-key' = 'id')");
    }

    @AfterEach
    void close() {
        tarn.close();
    }

    private void createLanding(String format) {
        tarn.execute("CREATE TABLE landing (id INT, ds STRING) PARTITIONED BY (ds) WITH ('file.format' = '%s', %s)"
                .formatted(format, ONE_SNAPSHOT));
    }

    private void land(int from, int to) {
        tarn.execute("INSERT INTO landing SELECT range, 'd' || range % 2 FROM range(?, ?)", from, to);
    }

    private Ingest.Builder follower() {
        return tarn.ingest("f").follow("landing").into("t");
    }

    private void catchUp() {
        try (Ingest ingest = follower().start()) {
            ingest.checkpoint();
        }
    }

    private String totals() {
        return Probes.lines(tarn, "SELECT count(*), count(DISTINCT id) FROM t").get(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"orc", "parquet"})
    void eachRowComesOnceThroughRestartsCompactionAndExpiry(String format) {
        createLanding(format);
        catchUp();
        land(0, 10);
        land(10, 20);
        catchUp();
        assertThat(totals()).isEqualTo("20 | 20");

        land(20, 30);
        tarn.execute("CALL sys.compact('landing')");
        tarn.execute("DELETE FROM landing WHERE id = 3");
        land(30, 40);
        tarn.execute("ALTER TABLE landing DROP PARTITION (ds = 'd0')");
        try (Ingest ingest = follower().set("checkpoint_size", 1).start()) {
            ingest.checkpoint();
            assertThat(ingest.status().checkpoints()).isGreaterThan(1);
        }
        catchUp();
        assertThat(totals()).isEqualTo("40 | 40");

        try (Ingest ingest = follower().set("freshness", "100ms").start()) {
            land(40, 50);
            Probes.await("the new rows", () -> ingest.status().rowsRead() == 10);
            Probes.failure(ErrorKind.MISUSE, () -> ingest.append(1, "d"));
        }
        assertThat(totals()).isEqualTo("50 | 50");
        tarn.execute("CALL sys.expire_snapshots('landing')");
        assertThat(Probes.lines(tarn, "SELECT count(*) FROM landing$snapshots")).containsExactly("1");
    }

    @Test
    void anOverwriteStopsItUntilTheUserDecides() {
        createLanding("parquet");
        land(0, 2);
        catchUp();
        land(2, 4);
        tarn.execute("INSERT OVERWRITE landing VALUES (9, 'd1')");
        assertThat(Probes.failure(ErrorKind.UNSUPPORTED, this::catchUp))
                .hasMessageContaining("'streaming-read-append-overwrite'");
        assertThat(totals()).isEqualTo("4 | 4");
        tarn.execute("ALTER TABLE landing SET ('streaming-read-append-overwrite' = 'true')");
        catchUp();
        assertThat(totals()).isEqualTo("5 | 5");
    }

    @Test
    void aSourceThatLostWhatWasToBeReadIsAnError() {
        createLanding("parquet");
        land(0, 2);
        catchUp();
        tarn.execute(
                "CALL sys.reset_consumer('landing', ?)",
                Probes.lines(tarn, "SELECT consumer_id FROM landing$consumers").get(0));
        land(2, 4);
        land(4, 6);
        assertThat(Probes.failure(ErrorKind.NOT_FOUND, this::catchUp))
                .hasMessageContaining("Snapshot 2 of table default.landing expired before it was read");

        tarn.execute("DROP TABLE landing");
        createLanding("parquet");
        land(0, 2);
        assertThat(Probes.failure(ErrorKind.INVALID_DATA, this::catchUp))
                .hasMessageContaining("rolled back or replaced");
        Probes.failure(
                ErrorKind.MISUSE, () -> tarn.ingest("f").follow("t").into("t").start());
        assertThat(totals()).isEqualTo("2 | 2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'changelog-producer' = 'none'",
                "'changelog-producer' = 'lookup'",
                "'deletion-vectors.enabled' = 'true'"
            })
    void aMergeMirrorsAPrimaryKeyTable(String option) {
        tarn.execute("CREATE TABLE users (id INT PRIMARY KEY, ds STRING) WITH ('bucket' = '2', " + option + ")");
        tarn.execute("INSERT INTO users VALUES (1, 'a'), (2, 'b')");
        tarn.execute("INSERT INTO users VALUES (2, 'c'), (3, 'd')");
        Probes.failure(
                ErrorKind.MISUSE,
                () -> tarn.ingest("f").follow("users").into("t").start());
        try (Ingest ingest = tarn.ingest("f").follow("users").pipeline("""
                MERGE INTO t USING (SELECT * FROM incoming WHERE rowkind <> '-U') s ON t.id = s.id
                WHEN MATCHED AND rowkind = '-D' THEN DELETE
                WHEN MATCHED THEN UPDATE SET ds = s.ds
                WHEN NOT MATCHED AND rowkind <> '-D' THEN INSERT VALUES (s.id, s.ds)""").start()) {
            ingest.checkpoint();
            assertThat(totals()).isEqualTo("3 | 3");
            tarn.execute("UPDATE users SET ds = 'e' WHERE id = 1");
            tarn.execute("DELETE FROM users WHERE id = 2");
            tarn.execute("INSERT INTO users VALUES (1, 'f'), (4, 'g')");
            ingest.checkpoint();
        }
        assertThat(Probes.lines(tarn, "SELECT * FROM t ORDER BY 1")).containsExactly("1 | f", "3 | d", "4 | g");
    }
}
