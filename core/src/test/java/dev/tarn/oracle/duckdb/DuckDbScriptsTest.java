package dev.tarn.oracle.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.Session;
import dev.tarn.Tarn;
import dev.tarn.error.TarnException;
import dev.tarn.oracle.Engines;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the queries of DuckDB's test scripts on both engines. The method is in docs/correctness.md. */
class DuckDbScriptsTest {
    /** To be raised when a script would be recorded otherwise. */
    private static final int RECORDING_VERSION = 1;

    /** So that the reports can be read while the run goes on. */
    private static final int SCRIPTS_PER_REPORT = 50;

    private final Tally tally = new Tally();

    @TempDir
    Path warehouse;

    @Test
    void noQueryOfDuckDbsScriptsEndsInAnInternalError() throws IOException, SQLException {
        String directory = System.getProperty("tarn.duckdb.scripts");
        assumeTrue(directory != null, "-Dtarn.duckdb.scripts does not name a directory of DuckDB's test scripts");
        Path scripts = Path.of(directory);
        Path output = scripts.resolve("tarn");
        run(scripts, Pattern.compile(System.getProperty("tarn.duckdb.only", "")), output);
        System.out.printf("%sThe reports are in %s%n", tally.summary(), output);

        assertThat(tally.count(Verdict.Outcome.AGREES)).as("queries that agree").isPositive();
        assertThat(tally.count(Verdict.Outcome.INTERNAL_ERROR))
                .as("internal errors")
                .isZero();
    }

    @Test
    void tellsTheOutcomesApart(@TempDir Path scripts) throws IOException, SQLException {
        Files.writeString(scripts.resolve("reads.test"), "query I\nSELECT * FROM read_csv('a.csv')\n");
        Files.writeString(scripts.resolve("own.test"), """
                statement ok
                CREATE TABLE visits AS SELECT 1 AS id, {'tags': ['a', NULL]} AS page, 1 / 3 AS part

                foreach column id page
                query I
                SELECT {column}, page, part FROM visits ORDER BY id;
                ----
                ignored

                endloop

                statement ok
                INSERT INTO visits (id) VALUES (2)

                query I
                SELECT count(*) FROM visits

                query I
                SELECT typeof(sum(id::BIGINT)) FROM visits

                query I
                SELECT 1::BIGNUM

                query I
                SELECT missing FROM visits
                """);
        run(scripts, Pattern.compile(""), scripts.resolve("tarn"));

        assertThat(tally.summary())
                .contains("4 queries", "50.0% agrees", "25.0% differs", "25.0% refused_by_name")
                .contains("1 left out: DuckDB gives no answer", "1 left out: the script needs files");
    }

    private void run(Path scripts, Pattern only, Path output) throws IOException, SQLException {
        Path answers = Files.createDirectories(output.resolve("answers"));
        int played = 0;
        String version = RECORDING_VERSION + " " + duckDbVersion();
        try (Stream<Path> files = Files.walk(scripts);
                Tarn tarn = Tarn.builder(warehouse)
                        .set("time_zone", "UTC")
                        .set("threads", 1)
                        .set("query_timeout", "5s")
                        .set("allowed_directories", warehouse.toString())
                        .open()) {
            for (Path file : files.sorted().toList()) {
                String name = scripts.relativize(file).toString();
                if (name.endsWith(".test") && only.matcher(name).find()) {
                    Recording recording =
                            recording(new String(Files.readAllBytes(file), StandardCharsets.UTF_8), version, answers);
                    recording.leftOut().forEach(tally::leaveOut);
                    replay(name, recording, tarn);
                    if (++played % SCRIPTS_PER_REPORT == 0) {
                        tally.write(output);
                    }
                }
            }
        }
        tally.write(output);
    }

    private static String duckDbVersion() throws SQLException {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
            return duckDb.getMetaData().getDatabaseProductVersion();
        }
    }

    private static Recording recording(String text, String version, Path answers) throws IOException, SQLException {
        if (DuckScript.reachesOut(text)) {
            int queries =
                    (int) text.lines().filter(line -> line.startsWith("query")).count();
            return new Recording(List.of(), Map.of("the script needs files, extensions or threads", queries));
        }
        Path kept = answers.resolve(UUID.nameUUIDFromBytes((version + text).getBytes(StandardCharsets.UTF_8))
                .toString());
        if (!Files.exists(kept)) {
            Recorder.record(DuckScript.parse(text)).write(kept);
        }
        return Recording.read(kept);
    }

    private void replay(String script, Recording recording, Tarn tarn) {
        try (Session session = tarn.newSession()) {
            TableCopies tables = new TableCopies(session);
            String zone = "UTC";
            for (Recording.Query query : recording.queries()) {
                Verdict verdict;
                try {
                    if (!zone.equals(query.zone())) {
                        session.execute("SET time_zone = " + Engines.quote(query.zone()));
                        zone = query.zone();
                    }
                    Optional<TarnException> lacking = tables.provide(query.tables());
                    verdict = Verdict.of(query, session);
                    // A word in the query may only look like the name of the table that is lacking.
                    if (lacking.isPresent() && verdict.detail().startsWith("There is no table")) {
                        verdict = Verdict.ofFailure(lacking.get());
                    }
                } catch (TarnException e) {
                    verdict = Verdict.ofFailure(e);
                }
                tally.add(script, query, verdict);
            }
        }
    }
}
