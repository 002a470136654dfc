package dev.tarn.internal.storage.paimon.catalog;

import static dev.tarn.internal.storage.paimon.catalog.Lake.in;
import static dev.tarn.internal.storage.paimon.catalog.Lake.row;
import static dev.tarn.internal.vector.table.ScanMetrics.Counter.FILES_TOTAL;
import static dev.tarn.internal.vector.table.ScanMetrics.Counter.MANIFESTS_READ;
import static dev.tarn.internal.vector.table.ScanMetrics.Counter.PARTITIONS_TOTAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.catalog.Tables;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarehouseTest {
    private final Lake lake;

    WarehouseTest(@TempDir Path directory) {
        this.lake = new Lake(directory.resolve("a lake: 100%20 #1?"));
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void aNewDirectoryIsAnEmptyWarehouse() {
        assertThat(lake.warehouse.databases()).containsExactly("default");
        assertThat(lake.warehouse.tables("default")).isEmpty();
        assertThat(lake.warehouse.pin("default", "t")).isEmpty();
        assertThat(lake.warehouse.createDatabase("DEFAULT", true)).isFalse();
        assertThat(lake.directory).doesNotExist();
    }

    @Test
    void itHoldsNoTableOfANeighbourWhoseNameBeginsWithItsOwn() {
        lake.create("t", "k INT", "", "");
        try (Tables neighbour = lake.warehouse.attach("other", Map.of("warehouse", lake.directory + "-old"))) {
            neighbour.createTable("default", "t", Lake.schema("k INT", "", ""), null, false, lake.context);
            LakeTable theirs = neighbour.pin("default", "t").orElseThrow();
            assertThat(lake.warehouse.holds(theirs)).isFalse();
        }
        assertThat(lake.warehouse.holds(lake.warehouse.pin("default", "t").orElseThrow()))
                .isTrue();
    }

    @Test
    void namesMatchInAnyCase() {
        lake.warehouse.createDatabase("Logs", false);
        lake.warehouse.createTable("LOGS", "App Log", Lake.schema("k INT", "", ""), null, false, lake.context);
        assertThat(lake.warehouse.pin("logs", "app log").orElseThrow().name()).isEqualTo("Logs.App Log");
        assertThatThrownBy(() -> lake.warehouse.createDatabase("logs", false)).hasMessageContaining("already exists");
        assertThatThrownBy(() -> lake.warehouse.tables("lgos")).hasMessageContaining("Did you mean 'Logs'?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"..", "../default.db/t", "t/../t", "t/", "/tmp", "a\\b", "file:t", "t$files", "", " ", "a\0b"})
    void aNameIsNeverAPath(String name) {
        lake.create("t", "k INT", "", "");
        assertThat(lake.warehouse.pin("default", name)).isEmpty();
        assertThat(lake.warehouse.pin(name, "t")).isEmpty();
        assertThatThrownBy(() -> lake.warehouse.createDatabase(name, false))
                .hasMessageContaining("cannot name a database");
        assertThatThrownBy(() -> lake.create(name, "k INT", "", "")).hasMessageContaining("cannot name a table");
    }

    @Test
    void seesEveryOutsideChangeAndRereadsNoManifest() throws Exception {
        lake.create("t", "k INT", "", "");
        lake.insert("t", List.of(row(1)));
        expect(3, row(1));
        expect(0, row(1));
        Table first = lake.pin("t");

        // Two manifest lists and one new manifest.
        lake.stockWrite("t", List.of(GenericRow.of(2)));
        expect(3, row(1), row(2));
        assertThat(lake.rows(first, Shortcut.all())).containsExactly(row(1));
        assertThat(lake.count(MANIFESTS_READ)).isEqualTo(2);

        lake.stock("t").rollbackTo(1);
        lake.stockWrite("t", List.of(GenericRow.of(3)));
        expect(3, row(1), row(3));

        lake.alter("t", SchemaChange.addColumn("v", DataTypes.INT()));
        expect(0, row(1, null), row(3, null));

        lake.stock("t").rollbackTo(1);
        expect(0, row(1, null));

        lake.paimon.dropTable(Lake.id("t"), false);
        lake.paimon.createTable(
                Lake.id("t"),
                Schema.newBuilder().column("s", DataTypes.STRING()).build(),
                false);
        lake.stockWrite("t", List.of(GenericRow.of(BinaryString.fromString("new"))));
        expect(3, row("new"));

        lake.paimon.dropTable(Lake.id("t"), false);
        assertThat(lake.warehouse.pin("default", "t")).isEmpty();
    }

    private void expect(int manifestsRead, List<?>... rows) {
        assertThat(new ArrayList<List<?>>(lake.rows("t"))).containsExactlyInAnyOrder(rows);
        assertThat(lake.count(MANIFESTS_READ)).isEqualTo(manifestsRead);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "9", "", "nonsense"})
    void aWrongHintHidesNoCommit(String hint) throws IOException {
        lake.create("t", "k INT", "", "");
        lake.insert("t", List.of(row(1)));
        lake.insert("t", List.of(row(2)));
        Files.writeString(lake.directory.resolve("default.db/t/snapshot/LATEST"), hint);
        assertThat(lake.rows("t")).hasSize(2);
    }

    @Test
    void aSmallManifestCacheHoldsItsLimitAndGivesTheSameRows() {
        lake.create("t", "p INT; k INT", "p", "", "manifest.merge-min-count=3");
        try (Lake small = new Lake(lake.directory, 120_000)) {
            for (int commit = 1; commit <= 5; commit++) {
                int k = commit;
                lake.insert("t", IntStream.range(0, 12).mapToObj(p -> row(p, k)).toList());
                assertThat(small.rows("t")).hasSize(12 * commit).containsExactlyInAnyOrderElementsOf(lake.rows("t"));
                assertThat(small.count(FILES_TOTAL)).isEqualTo(12 * commit);
                assertThat(small.count(PARTITIONS_TOTAL)).isEqualTo(12);
                assertThat(small.warehouse.manifestBytes()).isBetween(1L, 60_000L);
            }
            assertThat(lake.warehouse.manifestBytes()).isGreaterThan(60_000);
            // The one partition in use comes to stay.
            for (int i = 0; i < 2; i++) {
                assertThat(small.rows("t", in(0, 7))).hasSize(5);
            }
            assertThat(small.count(MANIFESTS_READ)).isZero();
        }
    }

    @Test
    void ofATableThatDoesNotFitOnlyTheBucketsWantedAreLoaded() {
        lake.create("t", "p INT; k INT", "p", "", "bucket=150", "bucket-key=k");
        lake.insert(
                "t", IntStream.range(0, 4000).mapToObj(i -> row(i % 4, i / 4)).toList());
        try (Lake small = new Lake(lake.directory, 200_000)) {
            for (int k : new int[] {1, 2}) {
                assertThat(small.rows("t", in(1, k))).hasSize(4);
                assertThat(small.count(MANIFESTS_READ)).isPositive();
            }
            assertThat(small.rows("t", in(1, 1))).hasSize(4);
            assertThat(small.count(MANIFESTS_READ)).isZero();
            assertThat(small.rows("t")).containsExactlyInAnyOrderElementsOf(lake.rows("t"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "schema-0",
                "snapshot-4",
                "manifest-list-",
                "manifest-[0-9a-f]{8}",
                "index-manifest-",
                "index-[0-9a-f]{8}",
                "data-"
            })
    void aTruncatedFileIsNamed(String prefix) throws IOException {
        lake.create("t", "k INT; v INT", "", "k", "bucket=1", "deletion-vectors.enabled=true");
        lake.insert("t", IntStream.range(0, 2000).mapToObj(k -> row(k, k)).toList());
        lake.insert("t", List.of(row(1, -1)));
        for (Path file : lake.tree()) {
            if (file.getFileName().toString().matches(prefix + ".*")) {
                Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 20));
            }
        }
        assertThatThrownBy(() -> lake.rows("t"))
                .hasMessageContaining("default.db/t")
                .isInstanceOfSatisfying(
                        TarnException.class, e -> assertThat(e.kind()).isIn(ErrorKind.CORRUPT_FILE, ErrorKind.IO));
    }

    @Test
    void anUnsupportedFeatureIsRefusedByName() throws Exception {
        lake.create("t", "k INT", "", "");
        lake.alter("t", SchemaChange.addColumn("v", DataTypes.VECTOR(2, DataTypes.FLOAT())));
        assertThatThrownBy(() -> lake.pin("t"))
                .hasMessage("Column 'v' has the type VECTOR<FLOAT, 2>, which Tarn cannot read");
    }
}
