package dev.tarn.remote;

import static dev.tarn.Probes.failure;
import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.Script;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.ingest.WatchedDisk;
import dev.tarn.remote.StoreProxy.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplicaTest {
    private static final String ROWS = "SELECT * FROM t ORDER BY k";

    @TempDir
    Path directory;

    private Path primary;
    private Path replica;

    @BeforeEach
    void load() {
        primary = directory.resolve("primary");
        replica = directory.resolve("replica");
        run(primary, """
                CREATE TABLE t (k INT, v STRING, PRIMARY KEY (k)) WITH ('deletion-vectors.enabled' = 'true', 'changelog-producer' = 'lookup');
                INSERT INTO t VALUES (1, 'a'), (2, 'b');
                CALL sys.create_tag('t', 'first');
                ALTER TABLE t ADD n INT;
                INSERT INTO t VALUES (2, 'new', 2), (3, 'c', 3);
                ANALYZE TABLE t""");
    }

    private static List<String> run(Path warehouse, String script) {
        try (Tarn tarn = Tarn.open(warehouse)) {
            return Script.of(script).statements().stream()
                    .map(sql -> lines(tarn, sql))
                    .reduce((earlier, later) -> later)
                    .orElseThrow();
        }
    }

    private String replicate() {
        return "CALL sys.replicate(target => '%s')".formatted(replica);
    }

    @Test
    void eachRoundCopiesOnlyWhatIsNew() {
        run(
                primary,
                "CREATE DATABASE other; CREATE TABLE other.empty (k INT); CREATE VIEW v AS SELECT max(k) FROM t; CREATE VIEW gone AS SELECT 1");
        assertThat(run(primary, replicate())).hasSize(2);
        assertThat(run(primary, "DROP VIEW gone;" + replicate())).allMatch(report -> report.endsWith(" | 0 | 0"));
        assertThat(run(replica, "SHOW TABLES")).containsExactly("gone", "t", "v");
        assertThat(run(replica, ROWS)).containsExactly("1 | a | NULL", "2 | new | 2", "3 | c | 3");
        assertThat(run(replica, "SELECT v FROM t FOR VERSION AS OF 'first' ORDER BY k"))
                .containsExactly("a", "b");
        assertThat(run(replica, "SELECT * FROM v UNION ALL SELECT k FROM other.empty"))
                .containsExactly("3");
        assertThat(run(
                        primary,
                        "INSERT INTO other.empty VALUES (1); CALL sys.replicate('other.*', '%s')".formatted(replica)))
                .singleElement()
                .asString()
                .startsWith("other.empty | 1 | 4 | ");

        run(
                primary,
                "CALL sys.rollback_to('t', 'first'); CALL sys.delete_tag('t', 'first');" + replicate() + ";"
                        + replicate());
        assertThat(run(replica, ROWS)).isEqualTo(run(primary, ROWS)).hasSize(2);
        assertThat(run(replica, "CALL sys.remove_orphan_files('t', now() + INTERVAL 1 HOUR)"))
                .isEmpty();
        assertThat(run(replica, "INSERT INTO t VALUES (9, 'z', 9); CALL sys.expire_snapshots('t', 1);" + ROWS))
                .hasSize(3);
    }

    @Test
    void onlyAnUntouchedReplicaOfTheSameTableIsWrittenOver() {
        failure(ErrorKind.INVALID_STATEMENT, () -> run(primary, "CALL sys.replicate('t', '%s')".formatted(primary)));
        run(replica, "CREATE TABLE t AS SELECT 7 AS k");
        failure(ErrorKind.ALREADY_EXISTS, () -> run(primary, replicate()));
        run(replica, "DROP TABLE t");
        run(primary, replicate());
        run(replica, "DELETE FROM t WHERE k = 1");
        assertThat(failure(ErrorKind.CONFLICT, () -> run(primary, replicate())))
                .hasMessageContaining("commits of its own");
        run(replica, "DROP TABLE t");
        run(primary, replicate());
        assertThat(failure(
                        ErrorKind.CONFLICT, () -> run(primary, "DROP TABLE t; CREATE TABLE t (k INT);" + replicate())))
                .hasMessageContaining("earlier table");
        assertThat(run(replica, ROWS)).hasSize(3);
    }

    @Test
    void whatTheReplicaHasOfItsOwnStays() {
        run(primary, replicate());
        run(replica, "CALL sys.create_tag('t', 'kept'); CREATE VIEW mine AS SELECT 1");
        run(primary, "INSERT OVERWRITE t VALUES (5, 'e', 5);" + replicate() + ";" + replicate());
        assertThat(run(replica, "SELECT sum(k) FROM t FOR VERSION AS OF 'kept'"))
                .containsExactly("6");
        failure(ErrorKind.ALREADY_EXISTS, () -> run(primary, "CREATE VIEW mine AS SELECT 2;" + replicate()));
        assertThat(run(replica, "SELECT * FROM mine")).containsExactly("1");
    }

    /** A table with deletion vectors commits twice, and a reader completes a write that died in between. */
    @Test
    void readingAReplicaNeverCommitsToIt() {
        AtomicInteger commits = new AtomicInteger();
        try (Tarn tarn = Tarn.builder(primary).open();
                Tarn dying = Probes.open(primary, Map.of(), WatchedDisk.of(change -> {
                    if (change.file().startsWith("snapshot-") && !change.done() && commits.incrementAndGet() == 2) {
                        tarn.execute(replicate());
                    }
                }))) {
            tarn.execute(ROWS);
            dying.execute("INSERT INTO t VALUES (4, 'd', 4)");
            assertThat(run(replica, ROWS)).hasSize(3);
            tarn.execute(replicate());
            assertThat(run(replica, ROWS)).hasSize(4);
        }
    }

    /** From some change on, the disk does nothing more, as when the process has died. Each try goes one change further. */
    @Test
    @Tag("slow")
    void interruptedAtAnyPointItIsAtAWholeSnapshotWithThatSnapshotsPositions() throws IOException {
        String state = "SELECT count(*), max(k), (SELECT max(checkpoints) FROM `t$writers`) FROM t";
        List<String> before = null;
        for (int round = 1; round <= 2; round++) {
            run(primary, "DELETE FROM t WHERE k = " + round);
            ingest(10 * round);
            List<String> after = run(primary, state);
            Path start = replica;
            boolean ended = false;
            for (int changes = 0; !ended; changes++) {
                replica = directory.resolve("replica-%d-%d".formatted(round, changes));
                copy(start, replica);
                ended = replicateUpTo(changes);
                assertThat(stateOfReplica(state))
                        .as("after %d changes", changes)
                        .isIn(ended ? List.of(after) : Arrays.asList(before, after));
                assertThat(replicateUpTo(Integer.MAX_VALUE)).isTrue();
                assertThat(stateOfReplica(state)).isEqualTo(after);
            }
            before = after;
        }
    }

    private void ingest(int key) {
        try (Tarn tarn = Tarn.open(primary);
                Ingest ingest = tarn.ingest("feed").into("t").start()) {
            ingest.append(key, "fed", key);
        }
    }

    private List<String> stateOfReplica(String sql) {
        try {
            return run(replica, sql);
        } catch (TarnException e) {
            assertThat(e).hasMessageContaining("There is no table");
            return null;
        }
    }

    private boolean replicateUpTo(int changes) {
        AtomicInteger left = new AtomicInteger(changes);
        try (Tarn tarn = Probes.open(primary, Map.of(), WatchedDisk.of(change -> {
            if (!change.done() && left.getAndDecrement() <= 0) {
                throw new IOException("the process has died");
            }
        }))) {
            tarn.execute(replicate());
            return true;
        } catch (TarnException e) {
            assertThat(e).hasMessageContaining("has died");
            return false;
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        if (Files.exists(from)) {
            try (Stream<Path> files = Files.walk(from)) {
                for (Path file : files.toList()) {
                    Files.copy(file, to.resolve(from.relativize(file)));
                }
            }
        }
    }

    @Test
    void aStandbyAnswersWhileThePrimarysDirectoryIsGone() throws Exception {
        run(primary, replicate() + "; INSERT INTO t VALUES (4, 'd', 4)");
        try (Connection connection = DriverManager.getConnection("jdbc:tarn:" + primary + "?standby=" + replica);
                Statement statement = connection.createStatement()) {
            Path away = Files.move(primary, directory.resolve("away"));
            assertThat(countOf(statement)).isEqualTo(3);
            Files.createDirectory(primary);
            assertThatThrownBy(() -> statement.execute("SELECT * FROM u")).hasMessageContaining("is down");
            assertThat(countOf(statement)).isEqualTo(3);
            Files.delete(primary);
            assertThat(statement.getWarnings().getMessage()).contains("standby", "default.t at snapshot");
            assertThatThrownBy(() -> statement.execute("CREATE TABLE u (k INT)"))
                    .hasMessageContaining("serves only queries");
            Files.move(away, primary);
            Probes.await("the primary", () -> Assertions.assertDoesNotThrow(() -> countOf(statement)) == 4);
            assertThat((Object) statement.getWarnings()).isNull();
        }
    }

    private static int countOf(Statement statement) throws SQLException {
        ResultSet rows = statement.executeQuery("SELECT count(*) FROM t");
        rows.next();
        return rows.getInt(1);
    }

    @Tag("slow")
    @Test
    void aStandbyAnswersWhileTheStoreIsDown() throws IOException {
        try (S3Lake lake = new S3Lake();
                Tarn tarn = lake.open("standby=" + replica)) {
            tarn.execute("CREATE TABLE t AS SELECT 1 AS k");
            tarn.execute(replicate());
            tarn.execute("INSERT INTO t VALUES (2)");
            lake.proxy.faults = request -> Fault.RESET;
            try (Result result = tarn.query(ROWS)) {
                assertThat(lines(result)).containsExactly("1");
                assertThat(result.warnings())
                        .singleElement()
                        .asString()
                        .contains("Cannot reach", "default.t at snapshot 1 of");
            }
            assertThat(lines(tarn, "SHOW TABLES")).containsExactly("t");
            failure(ErrorKind.IO, () -> tarn.execute("INSERT INTO t VALUES (3)"));
            lake.proxy.faults = request -> Fault.NONE;
            Probes.await("the primary", () -> lines(tarn, ROWS).size() == 2);
        }
    }
}
