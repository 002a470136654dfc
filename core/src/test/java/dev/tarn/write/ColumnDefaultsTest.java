package dev.tarn.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.schema.FileSystemSchemaManager;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Defaults as Paimon's own writer, JDBC and SHOW CREATE TABLE see them. */
class ColumnDefaultsTest {
    private static final String COLUMNS =
            "(k INT, n DECIMAL(5, 2) DEFAULT -1.5, s STRING DEFAULT 'it''s', d DATE DEFAULT '2026-03-01',"
                    + " a ARRAY<STRING> DEFAULT ['x', 'y'], m MAP<INT, DOUBLE> DEFAULT MAP[1, 0.5], r ROW<x INT, b BOOLEAN> DEFAULT ROW(NULL, true))";

    @TempDir
    Path warehouse;

    @Test
    void paimonsWriterFillsInTheSameValues() throws Exception {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TABLE t " + COLUMNS);
            tarn.execute("INSERT INTO t (k) VALUES (1)");
            writeWithPaimon(GenericRow.of(1, null, null, null, null, null, null));

            String row = "1 | -1.50 | it's | 2026-03-01 | [x, y] | {1=0.5} | {'x': NULL, 'b': true}";
            assertThat(Probes.lines(tarn, "SELECT * FROM t")).containsExactly(row, row);
        }
    }

    @ParameterizedTest
    @CsvSource({"false, ''", "true, ''", "false, all", "true, all"})
    void defaultsOfAnotherEngineFillWhatIsNotGivenAndLeaveNullAlone(boolean keyed, String disabled) throws Exception {
        Schema.Builder schema = Schema.newBuilder()
                .column("k", DataTypes.INT())
                .column("n", DataTypes.INT(), null, "5")
                .column("s", DataTypes.STRING(), null, "'none'");
        if (keyed) {
            schema.primaryKey("k").option("bucket", "1");
        }
        new FileSystemSchemaManager(
                        new LocalFileIO(),
                        new org.apache.paimon.fs.Path(
                                Stock.in(warehouse).directory().toUri()))
                .createTable(schema.build());
        writeWithPaimon(GenericRow.of(1, null, null));
        try (Tarn tarn = Tarn.builder(warehouse).set("disable", disabled).open()) {
            tarn.execute("INSERT INTO t (k) VALUES (2), (3)");
            tarn.execute("INSERT INTO t VALUES (4, NULL, DEFAULT), (5, NULL, NULL)");
            tarn.execute("UPDATE t SET s = NULL WHERE k = 3");
            tarn.execute("DELETE FROM t WHERE k = 5");
            tarn.execute("CALL sys.compact('t')");

            assertThat(Probes.lines(tarn, "SELECT * FROM t"))
                    .containsExactlyInAnyOrder("1 | 5 | none", "2 | 5 | none", "3 | 5 | NULL", "4 | NULL | none")
                    .containsExactlyInAnyOrderElementsOf(Stock.in(warehouse).lines());
        }
    }

    @Test
    void theStatementThatIsShownCreatesTheSameDefaults() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:tarn:" + warehouse);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE t " + COLUMNS);
            try (ResultSet shown = statement.executeQuery("SHOW CREATE TABLE t")) {
                shown.next();
                statement.execute(shown.getString(1).replace("`t`", "again"));
            }
            List<String> defaults = new ArrayList<>();
            try (ResultSet columns = connection.getMetaData().getColumns(null, null, "again", "%")) {
                while (columns.next()) {
                    defaults.add(columns.getString("COLUMN_DEF"));
                }
            }
            assertThat(defaults)
                    .containsExactly(
                            null,
                            "-1.50",
                            "'it''s'",
                            "'2026-03-01'",
                            "ARRAY['x', 'y']",
                            "MAP[1, 0.5]",
                            "ROW(NULL, true)");
        }
    }

    @SuppressWarnings("try")
    private void writeWithPaimon(GenericRow row) throws Exception {
        BatchWriteBuilder builder = Stock.in(warehouse).table().newBatchWriteBuilder();
        try (BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            write.write(row);
            commit.commit(write.prepareCommit());
        }
    }
}
