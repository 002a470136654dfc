package dev.tarn.guest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recursive queries that are endless, or larger than memory. */
class RecursionLimitsTest {
    @TempDir
    Path warehouse;

    @Test
    void anEndlessOneTimesOut() {
        try (Tarn tarn = Tarn.open(warehouse)) {
            String endless = "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n FROM t) SELECT %s";
            assertThat(Probes.lines(tarn, endless.formatted("* FROM t LIMIT ?"), 2))
                    .containsExactly("1", "1");
            tarn.execute("SET query_timeout = '500ms'");
            Probes.failure(ErrorKind.TIMEOUT, () -> tarn.execute(endless.formatted("count(*) FROM t")));
            Probes.assertNothingHeld(tarn);
        }
    }

    @Test
    void roundsAndJoinsSpillButTheRowsSeenByUnionDoNot() {
        try (Tarn tarn = Tarn.builder(warehouse).set("memory_limit", "16MiB").open()) {
            String wide = "WITH RECURSIVE t(n, round) AS (SELECT range, 0 FROM range(1500000) %s"
                    + " SELECT n + 1, round + 1 FROM t WHERE round < 2 AND n NOT IN (SELECT 2 * range FROM range(3, 1000000)))"
                    + " SELECT round, count(*) FROM t GROUP BY round ORDER BY round";
            assertThat(Probes.lines(tarn, wide.formatted("UNION ALL")))
                    .containsExactly("0 | 1500000", "1 | 750003", "2 | 5");
            assertThat(Probes.failure(ErrorKind.OUT_OF_MEMORY, () -> tarn.execute(wide.formatted("UNION"))))
                    .hasMessageContaining("memory_limit");
            Probes.assertNothingHeld(tarn);
        }
    }
}
