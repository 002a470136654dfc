package dev.tarn.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Profile;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.internal.vector.testing.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables with arrays, maps and rows, through our own writer. */
class NestedWriteTest {
    private static final String EVENTS = """
            SELECT i AS id, 'dev-' || (i * 7919 %% 500) AS device, array_slice(['t' || i %% 7, md5(CAST(i AS STRING))], 1, i %% 3) AS tags,
              MAP['zone', 'z' || i %% 3, 'note', repeat('x', %d) || i] AS labels,
              CASE WHEN i %% 10 > 0 THEN named_struct('os', 'os' || i %% 3, 'build', i) END AS client
            FROM range(%d) AS r(i)""";
    private static final String DIGEST = "SELECT count(*), bit_xor(hash(id, device, tags, labels, client)) FROM ";

    @TempDir
    Path warehouse;

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {"'bucket' = '-1'", "'bucket' = '4', 'bucket-key' = 'device', 'clustering.columns' = 'device'"})
    void writesSeveralTimesTheMemoryLimit(String options) {
        String events = EVENTS.formatted(300, 100_000);
        try (Tarn tarn = Tarn.open(warehouse);
                Tarn small = Tarn.builder(warehouse)
                        .set("memory_limit", "16MiB")
                        .set("threads", 2)
                        .open()) {
            small.execute("CREATE TABLE t WITH (%s) AS %s".formatted(options, events));
            assertThat(Probes.lines(tarn, DIGEST + "t")).isEqualTo(Probes.lines(tarn, DIGEST + "(" + events + ")"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ORDER BY id DESC LIMIT 5"})
    void aLookupReadsAFewPagesOfEachLeaf(String ending) {
        String events = EVENTS.formatted(20, 20_000);
        String lookup = "SELECT * FROM (%s) WHERE device = 'dev-7' " + ending;
        try (Tarn tarn = Tarn.builder(warehouse).set("query_cache", false).open()) {
            tarn.execute(
                    "CREATE TABLE t WITH ('clustering.columns' = 'device', 'parquet.page.row.count.limit' = '100') AS "
                            + events);

            Profile.Scan scan = Probes.profile(tarn, lookup.formatted("SELECT * FROM t"))
                    .scans()
                    .get(0);
            int leaves = 7;
            assertThat(scan.pages().kept()).isBetween((long) leaves, 2L * leaves + 2);
            assertThat(scan.pages().total()).isGreaterThan(30L * leaves);
            assertThat(Probes.lines(tarn, lookup.formatted("SELECT * FROM t")))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(Probes.lines(tarn, lookup.formatted(events)));
        }
    }

    @Tag("slow")
    @Test
    void aRowLargerThanTheHeapIsSortedAndWritten() throws Exception {
        try (ChildJvm child =
                new ChildJvm(LargeRow.class, List.of("-Xmx96m", "-XX:MaxDirectMemorySize=16m"), warehouse)) {
            assertThat(child.output()).contains("[1 | 3000000, 2 | 3000000]");
        }
    }

    static final class LargeRow {
        private LargeRow() {}

        public static void main(String[] arguments) {
            try (Tarn tarn = Tarn.builder(Path.of(arguments[0]))
                    .set("memory_limit", "1500MiB")
                    .set("threads", 1)
                    .open()) {
                tarn.execute("""
                        CREATE TABLE t WITH ('clustering.columns' = 'n') AS SELECT n, words
                        FROM (SELECT array_agg(md5(CAST(range AS STRING))) AS words FROM range(3000000)), (VALUES (2), (1)) v(n)""");
                System.out.println(Probes.lines(tarn, "SELECT n, len(words) FROM t"));
            }
        }
    }

    @Test
    void aManifestCountsOnlyTheValuesThatAreNullAsAWhole() {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TABLE t AS " + EVENTS.formatted(1, 100));
            assertThat(Probes.lines(tarn, "SELECT null_value_counts, max_value_stats FROM t$files"))
                    .containsExactly(
                            "{client=10, device=0, id=0, labels=0, tags=0} | {client=null, device=dev-98, id=99, labels=null, tags=null}");
        }
    }

    @Test
    @SuppressWarnings("try")
    void writesAMultisetThatAnotherEngineDeclared() throws Exception {
        try (Catalog paimon = CatalogFactory.createCatalog(
                        CatalogContext.create(new org.apache.paimon.fs.Path(warehouse.toUri())));
                Tarn tarn = Tarn.open(warehouse)) {
            paimon.createDatabase("default", true);
            paimon.createTable(
                    Identifier.create("default", "t"),
                    Schema.newBuilder()
                            .column("words", DataTypes.MULTISET(DataTypes.STRING()))
                            .build(),
                    false);
            tarn.execute("INSERT INTO t VALUES (MAP['a', 2, 'b', 1]), (map()), (NULL)");
            Probes.failure(ErrorKind.CONSTRAINT, () -> tarn.execute("INSERT INTO t VALUES (MAP['a', NULL])"));
            assertThat(Stock.in(warehouse).lines()).isEqualTo(List.of("{a=2, b=1}", "{}", "NULL"));
        }
    }
}
