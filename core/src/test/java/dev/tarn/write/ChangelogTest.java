package dev.tarn.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The changelog that our compaction makes, beside the one that Paimon's makes of the same statements. */
class ChangelogTest {
    private static final int MANY_KEYS = 6000;

    @TempDir
    Path directory;

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "changelog-producer=lookup, true",
        "changelog-producer=full-compaction merge-engine=aggregation fields.n.aggregate-function=sum, false"
    })
    void equalsPaimons(String options, boolean deletes) throws IOException {
        compare(options, deletes, 0, 3);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "changelog-producer=lookup deletion-vectors.enabled=true changelog-producer.row-deduplicate=true, true",
        "changelog-producer=lookup sequence.field=n, false",
        "changelog-producer=lookup merge-engine=first-row, false",
        "changelog-producer=lookup merge-engine=partial-update partial-update.remove-record-on-delete=true, true",
        "changelog-producer=lookup merge-engine=partial-update fields.n.sequence-group=s deletion-vectors.enabled=true, false",
        "changelog-producer=lookup merge-engine=aggregation fields.n.aggregate-function=sum fields.s.aggregate-function=listagg, false",
        "changelog-producer=lookup merge-engine=aggregation fields.n.aggregate-function=sum aggregation.remove-record-on-delete=true deletion-vectors.enabled=true, true",
        "changelog-producer=full-compaction changelog-producer.row-deduplicate=true changelog-producer.row-deduplicate-ignore-fields=s, true",
        "changelog-producer=full-compaction merge-engine=partial-update, false"
    })
    void equalsPaimonsForEveryEngine(String options, boolean deletes) throws IOException {
        compare(options, deletes, options.hashCode(), 7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "vectorized_write"})
    void anOverwriteLeavesNoChangelogFile(String disabled) throws IOException {
        try (Tarn tarn = Tarn.builder(directory).set("disable", disabled).open()) {
            tarn.execute("CREATE TABLE t (k INT PRIMARY KEY, v INT) WITH ('changelog-producer' = 'input')");
            tarn.execute("INSERT OVERWRITE t VALUES (1, 1), (2, 2)");
        }
        Stock stock = Stock.in(directory);
        assertThat(stock.lines()).containsExactly("1 | 1", "2 | 2");
        assertThat(stock.directory().resolve("bucket-0")).isDirectoryNotContaining("glob:**/changelog-*");
    }

    private void compare(String options, boolean deletes, int seed, int commits) throws IOException {
        List<String> statements = statements(options, deletes, new Random(seed), commits);
        List<List<String>> ours = run(directory.resolve("ours"), "", statements);
        List<List<String>> paimons = run(directory.resolve("paimons"), "vectorized_write,vectorized_merge", statements);
        assertThat(paimons.get(0)).hasSizeGreaterThan(MANY_KEYS);
        assertThat(ours).isEqualTo(paimons);
    }

    /** The first commit is so large that later ones stay in lower levels, and must look their keys up. */
    private static List<String> statements(String options, boolean deletes, Random random, int commits) {
        List<String> statements = new ArrayList<>();
        statements.add("CREATE TABLE t (k BIGINT, n BIGINT, s STRING, PRIMARY KEY (k)) WITH (%s)"
                .formatted(
                        ("bucket=1 compaction.size-ratio=-90 compaction.max-size-amplification-percent=100000 num-sorted-run.compaction-trigger=20 "
                                        + options)
                                .replaceAll("(\\S+)=(\\S+)", "'$1'='$2'")
                                .replace(" ", ", ")));
        statements.add("INSERT INTO t SELECT i, i % 3, 'first' FROM range(" + MANY_KEYS + ") AS r(i)");
        for (int commit = 0; commit < commits; commit++) {
            int step = commit == 1 ? 1 : 2 + random.nextInt(40);
            statements.add(
                    "INSERT INTO t SELECT i, nullif((i + %d) %% 5, 4), nullif('s' || i %% %d, 's0') FROM range(%d) AS r(i) WHERE i %% %d = 0"
                            .formatted(random.nextInt(5), 2 + random.nextInt(3), MANY_KEYS + 100 * commit, step));
            if (deletes && commit % 2 == 0) {
                statements.add("DELETE FROM t WHERE k %% %d = 0".formatted(20 + random.nextInt(20)));
            }
            if (commit % 3 == 0 || commit == commits - 1) {
                statements.add("CALL sys.compact('t')");
            }
        }
        return statements;
    }

    /** Returns the changelog and the rows as Paimon reads them, having checked that Tarn reads the same. */
    private static List<List<String>> run(Path warehouse, String disabled, List<String> statements) throws IOException {
        Stock stock = Stock.in(warehouse);
        try (Tarn tarn = Tarn.builder(warehouse).set("disable", disabled).open()) {
            statements.forEach(tarn::execute);
            List<String> changelog = stock.changelogAfter(0);
            List<String> rows = stock.lines().stream().sorted().toList();
            assertThat(Probes.lines(tarn, "SELECT * FROM t").stream().sorted().toList())
                    .isEqualTo(rows);
            List<String> changes = Probes.lines(
                    tarn,
                    "SELECT rowkind || ' ' || k, n, s FROM paimon_incremental_query('t$audit_log', 0, %d)"
                            .formatted(stock.latest().id()));
            assertThat(changes.stream().sorted().toList())
                    .isEqualTo(changelog.stream().sorted().toList());
            return List.of(changelog, rows);
        }
    }
}
