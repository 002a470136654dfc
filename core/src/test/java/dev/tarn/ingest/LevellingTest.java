package dev.tarn.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Under a table's default options, the files of 96 buckets level off however many commits come. Ten commits stand for the ten
 * seconds between two rounds of maintenance, so nothing here depends on the machine's speed.
 */
@Tag("slow")
class LevellingTest {
    private static final int BUCKETS = 96;
    private static final int ROWS_PER_COMMIT = 1000;
    private static final int COMMITS_PER_ROUND = 10;
    private static final int ROUNDS = 5;

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "\"\"; 'bucket-key' = 'k', 'clustering.columns' = 'k'; 4",
                "PRIMARY KEY; 'bucket-key' = 'k'; 5",
                "PRIMARY KEY; 'deletion-vectors.enabled' = 'true'; 5"
            })
    void filesPerBucketStayFew(String key, String options, long mostFiles, @TempDir Path warehouse) {
        try (Tarn tarn =
                Tarn.builder(warehouse).set("maintenance_interval", "50ms").open()) {
            tarn.execute("CREATE TABLE t (k BIGINT %s, v BIGINT) WITH ('bucket' = '%d', %s)"
                    .formatted(key, BUCKETS, options));
            for (int commit = 1; commit <= ROUNDS * COMMITS_PER_ROUND; commit++) {
                // Half of the keys were in the commit before.
                int first = commit * ROWS_PER_COMMIT / 2;
                tarn.execute("INSERT INTO t SELECT range, ? FROM range(?, ?)", commit, first, first + ROWS_PER_COMMIT);
                if (commit % COMMITS_PER_ROUND == 0) {
                    tarn.execute("CALL sys.maintain('t')");
                    Probes.await(
                            "at most %d files a bucket after %d commits".formatted(mostFiles, commit),
                            () -> mostFiles(tarn) <= mostFiles);
                    tarn.execute("CALL sys.maintain('t', false)");
                }
            }
            int commits = ROUNDS * COMMITS_PER_ROUND;
            int keys = (commits + 1) * ROWS_PER_COMMIT / 2;
            assertThat(Probes.lines(tarn, "SELECT count(*), count(DISTINCT k) FROM t"))
                    .containsExactly((key.isEmpty() ? commits * ROWS_PER_COMMIT : keys) + " | " + keys);
        }
    }

    private static long mostFiles(Tarn tarn) {
        return Long.parseLong(
                Probes.lines(tarn, "SELECT max_files_per_bucket FROM t$health").get(0));
    }
}
