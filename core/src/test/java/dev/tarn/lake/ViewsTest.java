package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views as other engines, other processes and the executor meet them. {@code views.test} has the statements. */
class ViewsTest {
    private static final int TABLES = 50;
    private static final String LOOKUP =
            "SELECT app, device FROM events WHERE ds = '2' AND device IN (SELECT device FROM devices WHERE who = 'ann')";

    @TempDir
    static Path warehouse;

    private static Tarn tarn;

    @BeforeAll
    static void createUnion() {
        tarn = Tarn.open(warehouse);
        StringJoiner union = new StringJoiner(" UNION ALL ", "CREATE VIEW events AS ", "");
        for (int app = 0; app < TABLES; app++) {
            tarn.execute(
                    "CREATE TABLE log%d PARTITIONED BY (ds) WITH ('bucket' = '2', 'bucket-key' = 'device') AS SELECT 'd' || range // 2 AS device, (1 + range %% 2)::STRING AS ds FROM range(20)"
                            .formatted(app));
            union.add("SELECT %d AS app, * FROM log%d".formatted(app, app));
        }
        tarn.execute(union.toString());
        tarn.execute("CREATE TABLE devices AS SELECT * FROM (VALUES ('ann', 'd3'), ('bob', 'd4')) t(who, device)");
    }

    @AfterAll
    static void close() {
        tarn.close();
    }

    private static List<Profile.Scan> branches(Profile profile) {
        return profile.scans().stream()
                .filter(scan -> scan.table().startsWith("default.log"))
                .toList();
    }

    @Test
    void filtersAndJoinKeysPruneEveryBranch() {
        assertThat(Probes.lines(tarn, LOOKUP + " ORDER BY app"))
                .isEqualTo(IntStream.range(0, TABLES)
                        .mapToObj(app -> app + " | d3")
                        .toList());
        assertThat(branches(Probes.profile(tarn, LOOKUP))).hasSize(TABLES).allSatisfy(scan -> {
            assertThat(scan.partitions()).isEqualTo(new Profile.Share(1, 2));
            assertThat(scan.buckets()).isEqualTo(new Profile.Share(1, 4));
            assertThat(scan.manifestsRead()).isZero();
        });
    }

    @Test
    void aFilterOnABranchsConstantSparesTheOthers() {
        assertThat(branches(Probes.profile(tarn, "SELECT * FROM events WHERE app = 7")).stream()
                        .filter(scan -> scan.filesOpened() > 0)
                        .map(Profile.Scan::table))
                .containsExactly("default.log7");
    }

    @Test
    void manyThreadsReadItColdAtOnce() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try (Tarn cold = Tarn.open(warehouse)) {
            for (Future<List<String>> rows : threads.invokeAll(
                    Collections.<Callable<List<String>>>nCopies(8, () -> Probes.lines(cold, LOOKUP)))) {
                assertThat(rows.get()).hasSize(TABLES);
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aChangeByAnotherEngineShowsAtOnce() {
        try (Tarn other = Tarn.open(warehouse)) {
            for (int answer = 1; answer <= 2; answer++) {
                other.execute("CREATE OR REPLACE VIEW answer AS SELECT " + answer);
                assertThat(Probes.lines(tarn, "SELECT * FROM answer")).containsExactly(Integer.toString(answer));
            }
        }
    }

    @Test
    void aFileOfALaterVersionOrADamagedOneIsNamed() throws IOException {
        tarn.execute("CREATE VIEW Odd AS SELECT 1");
        Path file = warehouse.resolve("_tarn/views/default/odd.json");
        String stored = Files.readString(file);
        Files.writeString(file, stored.replaceFirst("(\"version\" ?: ?)1", "$12"));
        assertThat(Probes.failure(ErrorKind.UNSUPPORTED, () -> tarn.execute("SELECT * FROM odd")))
                .hasMessageContainingAll("odd.json", "version 2");
        Files.writeString(file, stored.substring(0, stored.length() / 2));
        assertThatThrownBy(() -> tarn.execute("SELECT * FROM odd"))
                .isInstanceOf(TarnException.class)
                .hasMessageContaining("odd.json");
        tarn.execute("DROP VIEW odd");
        assertThat(file).doesNotExist();
    }

    @Test
    void jdbcListsViewsAndTheirColumns() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:tarn:" + warehouse);
                ResultSet views = connection.getMetaData().getTables(null, null, "ev%", new String[] {"VIEW"});
                ResultSet columns = connection.getMetaData().getColumns(null, null, "events", "app")) {
            assertThat(views.next() && columns.next()).isTrue();
            assertThat(views.getString("TABLE_NAME") + " " + views.getString("TABLE_TYPE"))
                    .isEqualTo("events VIEW");
            assertThat(columns.getInt("DATA_TYPE")).isEqualTo(Types.INTEGER);
        }
    }
}
