package dev.tarn.guest;

import static dev.tarn.Probes.failure;
import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Script;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQL from others stays within what the application has allowed. */
class UntrustedSqlTest {
    @TempDir
    Path root;

    private Path allowed;
    private Path secret;
    private Tarn tarn;

    @BeforeEach
    void open() throws IOException {
        allowed = Files.createDirectory(root.resolve("allowed"));
        secret = Files.createDirectory(root.resolve("allowed-not"));
        Files.writeString(secret.resolve("a.csv"), "k\n1\n");
        Files.writeString(allowed.resolve("a.csv"), "k\n2\n");
        Files.createSymbolicLink(allowed.resolve("link"), secret);
        Files.createSymbolicLink(
                Files.createDirectory(allowed.resolve("sub")).resolve("b.csv"), secret.resolve("a.csv"));
        tarn = Tarn.builder(root.resolve("deep/lake"))
                .set("allowed_directories", allowed)
                .open();
    }

    @AfterEach
    void nothingOutsideWasTouched() {
        tarn.close();
        assertThat(root.toFile().list()).isSubsetOf("allowed", "allowed-not", "deep");
        assertThat(Objects.requireNonNullElse(root.resolve("deep").toFile().list(), new String[0]))
                .isSubsetOf("lake");
        assertThat(secret.toFile().list()).containsExactly("a.csv");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM read_csv('@-not/a.csv')",
                "SELECT * FROM read_parquet('@-not/missing')",
                "SELECT * FROM read_json('@/../allowed-not/a.csv')",
                "SELECT * FROM read_csv('@/link/a.csv')",
                "SELECT * FROM read_csv('@/*/a.csv')",
                "SELECT * FROM read_csv('@/sub')",
                "SELECT * FROM read_csv('@*/a.csv')",
                "SELECT * FROM read_csv('@/*/../../allowed-not/a.csv')",
                "SELECT * FROM read_csv('@/a.csv', REJECTS_FILE => '@-not/b')",
                "COPY (SELECT 1) TO '@/link/b.csv'",
                "COPY (SELECT 1) TO '@/sub/b.csv'",
                "COPY (SELECT 1) TO '@/missing/../../b.csv'",
                "CREATE CATALOG c WITH ('warehouse' = 'file://@-not')",
                "CREATE CATALOG c WITH ('warehouse' = '@/link/../allowed-not')",
                "CREATE CATALOG c WITH ('warehouse' = 'unknown://bucket/lake')",
                "CREATE CATALOG c WITH ('warehouse' = '@', 'metastore' = 'jdbc', 'uri' = 'jdbc:sqlite:@-not/db')",
                "CALL sys.replicate(target => '@-not')"
            })
    void pathsOutsideAreRefused(String sql) {
        failure(ErrorKind.NOT_ALLOWED, () -> tarn.execute(sql.replace("@", allowed.toString())));
    }

    @Test
    void pathsInsideWorkAndNoStatementLiftsALimit() {
        tarn.execute("COPY (SELECT k FROM read_csv(?)) TO ?", allowed + "/*.csv", allowed + "/copy.parquet");
        tarn.execute("CREATE CATALOG c WITH ('warehouse' = '%s/other')".formatted(allowed));
        assertThat(lines(tarn, "SELECT k FROM read_parquet(?)", allowed + "/copy.parquet"))
                .containsExactly("2");
        Stream.of(
                        "SET allowed_directories = '/'",
                        "RESET allowed_directories",
                        "SET read_only = false",
                        "SET `workload.default.memory` = '1TB'")
                .forEach(sql -> failure(ErrorKind.INVALID_SETTING, () -> tarn.execute(sql)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE DATABASE `../../x`",
                "CREATE TABLE `../../../x` (k INT)",
                "CREATE VIEW `../../../../x` AS SELECT 1",
                "CREATE TABLE t (k INT); ALTER TABLE t RENAME TO `../../../x`",
                "CREATE TABLE t (k INT, p STRING) PARTITIONED BY (p); INSERT INTO t VALUES (1, '/../../../../x'), (2, '..')",
                "CREATE TABLE t (k INT, `../../../../x` INT) PARTITIONED BY (`../../../../x`); INSERT INTO t VALUES (1, 1)",
                "CREATE TABLE t (k INT, p INT) PARTITIONED BY (p) WITH ('partition.default-name' = '/../../../../x'); INSERT INTO t VALUES (1, NULL)",
                "CREATE TABLE t (k INT) WITH ('data-file.prefix' = '../../../../x'); INSERT INTO t VALUES (1)",
                "CREATE TABLE t (k INT) WITH ('branch' = '/../../../../../x'); INSERT INTO t VALUES (1)",
                "CREATE TABLE t (k INT); ALTER TABLE t SET ('data-file.path-directory' = '../../../x'); INSERT INTO t VALUES (1)",
                "CREATE TABLE t (k INT) WITH ('tag.automatic-creation' = 'process-time', 'tag.period-formatter' = '/../../../../x'); INSERT INTO t VALUES (1)",
                "CREATE TABLE t AS SELECT 1 AS k; CALL sys.create_tag('t', '/../../../../../x')"
            })
    void namesAndValuesStayInTheWarehouse(String script) {
        try {
            Script.of(script).statements().forEach(tarn::execute);
            assertThat(lines(tarn, "SELECT k FROM t")).contains("1");
        } catch (TarnException refused) {
            assertThat(refused.kind())
                    .as(refused.getMessage())
                    .isIn(ErrorKind.INVALID_STATEMENT, ErrorKind.UNSUPPORTED, ErrorKind.NOT_FOUND);
        }
    }
}
