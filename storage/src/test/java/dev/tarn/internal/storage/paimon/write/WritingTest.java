package dev.tarn.internal.storage.paimon.write;

import static dev.tarn.internal.storage.paimon.catalog.Lake.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.catalog.Lake;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.TableWrite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WritingTest {
    private final Lake lake;

    WritingTest(@TempDir Path directory) {
        this.lake = new Lake(directory);
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|bucket=-1",
                "''|bucket=3 bucket-key=k",
                "''|file.format=avro",
                "p,k|bucket=2",
                "p,k|bucket=2 deletion-vectors.enabled=true",
                "p,k|bucket=2 deletion-vectors.enabled=true deletion-vectors.bitmap64=true write-only=true",
                "p,k|bucket=1 file.format=orc deletion-vectors.enabled=true"
            })
    void weAndPaimonReadWhatWasInserted(String key, String options) throws Exception {
        lake.create("t", "p INT; k BIGINT; v STRING", "p", key, options.split(" ", -1));
        Random random = new Random(1);
        Map<Object, List<Object>> model = new HashMap<>();
        for (int commit = 0; commit < 6; commit++) {
            List<List<Object>> rows = Stream.generate(
                            () -> row(random.nextInt(2), random.nextInt(60), "v" + random.nextInt()))
                    .limit(commit == 0 ? 200 : 10)
                    .toList();
            rows.forEach(row -> model.put(key.isEmpty() ? row : row.subList(0, 2), row));
            lake.insert("t", rows);
            assertThat(lake.rows("t")).containsExactlyInAnyOrderElementsOf(model.values());
        }
        assertThat(lake.stockRows("t")).containsExactlyInAnyOrderElementsOf(model.values());
    }

    @Test
    void aFailedInsertNamesTheColumnAndLeavesNothing() throws IOException {
        lake.create("t", "p INT; needed INT NOT NULL; code VARCHAR(2); tags ARRAY<CHAR(1) NOT NULL>", "p", "");
        lake.insert("t", List.of(row(0, 1, "首页", row("a"))));
        List<Path> before = lake.tree();
        Map.of(
                        "'needed'",
                        row(9, null, "a", null),
                        "'code'",
                        row(9, 1, "abc", null),
                        "'tags'",
                        row(9, 1, "a", row("a", null)))
                .forEach((column, bad) -> assertThatThrownBy(() -> lake.insert(
                                "t", List.of(row(0, 2, "a", null), row(1, 2, "b", null), row(2, 2, "b", null), bad)))
                        .isInstanceOfSatisfying(
                                TarnException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.CONSTRAINT))
                        .hasMessageContaining(column));
        assertThat(lake.tree()).isEqualTo(before);
        assertThat(lake.rows("t")).containsExactly(row(0, 1, "首页", row("a")));
    }

    @Test
    void aFailedCreateTableAsLeavesNothing() throws IOException {
        TableSchema schema = Lake.schema("k INT NOT NULL", "", "");
        try (TableWrite writer = lake.warehouse.beginCreate("default", "t", schema, null, lake.context)) {
            assertThatThrownBy(() -> lake.write(writer, schema, List.of(row(1), row((Object) null))))
                    .hasMessageContaining("'k'");
            assertThat(lake.warehouse.pin("default", "t")).isEmpty();
        }
        assertThat(lake.tree()).containsExactly(lake.directory);
    }

    @Test
    void ofTwoWhoCreateATableOneFails() {
        TableSchema schema = Lake.schema("k INT", "", "");
        try (TableWrite late = lake.warehouse.beginCreate("default", "t", schema, null, lake.context)) {
            lake.write(late, schema, List.of(row(1)));
            assertThat(lake.warehouse.createTable("default", "t", schema, null, true, lake.context))
                    .isTrue();
            assertThatThrownBy(() -> late.commit(Map.of())).hasMessageContaining("already exists");
        }
        assertThat(lake.warehouse.createTable("default", "T", schema, null, true, lake.context))
                .isFalse();
        assertThat(lake.rows("t")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"bucket=1, 1, true", "bucket=-1, 1, true", "bucket=1, 2, false"})
    void anUpsertThatAnotherOvertookInItsPartitionLeavesNothing(String bucket, int otherPartition, boolean conflicts)
            throws IOException {
        lake.create("t", "p INT; k INT; v STRING", "p", "p,k", bucket);
        lake.insert("t", List.of(row(1, 1, "first")));
        Table stale = lake.pin("t");
        lake.insert("t", List.of(row(otherPartition, 1, "other")));
        List<Path> before = lake.tree();

        try (TableWrite writer = new TableEditor(stale).beginInsert(lake.context)) {
            lake.write(writer, stale.schema(), List.of(row(1, 1, "late")));
            if (conflicts) {
                assertThatThrownBy(() -> writer.commit(Map.of()))
                        .isInstanceOfSatisfying(
                                TarnException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.CONFLICT));
            } else {
                writer.commit(Map.of());
            }
        }
        assertThat(lake.tree().equals(before)).isEqualTo(conflicts);
        assertThat(lake.rows("t")).contains(row(1, 1, conflicts ? "other" : "late"));
    }

    @Test
    void rowsForADroppedTableDoNotReachItsSuccessor() throws Exception {
        lake.create("t", "k INT", "", "");
        try (TableWrite writer = new TableEditor(lake.pin("t")).beginInsert(lake.context)) {
            lake.write(writer, lake.pin("t").schema(), List.of(row(1)));
            lake.paimon.dropTable(Lake.id("t"), false);
            lake.create("t", "k INT", "", "");
            assertThatThrownBy(() -> writer.commit(Map.of())).hasMessageContaining("dropped or replaced");
        }
        assertThat(lake.rows("t")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "k INT|\"\"|bucket=many|'bucket' cannot be 'many'",
                "k INT|\"\"|buckets=2|Did you mean 'bucket'?",
                "k INT|\"\"|bucket=2|bucket-key",
                "k INT|\"\"|bucket=2 bucket-key=nope|nope",
                "k INT|\"\"|file.format=lance|use parquet, orc or avro",
                "k INT|\"\"|file.compression=nope|could not be written",
                "k INT|\"\"|data-file.path-directory=../../out|data-file.path-directory",
                "k INT|\"\"|data-evolution.enabled=true|data-evolution.enabled",
                "k TIMESTAMP(9)|\"\"|file.format=avro|precision",
                "k INT; v INT|k|bucket=-2|postponed buckets",
                "k INT; v INT|k|bucket=1 merge-engine=aggregation fields.v.aggregate-function=summ|summ",
                "k ARRAY<INT>|k|bucket=1|primary key"
            })
    void refusesATableThatWouldNotWork(String columns, String key, String options, String message) throws IOException {
        assertThatThrownBy(() -> lake.create("t", columns, "", key, options.split(" ", -1)))
                .isInstanceOf(TarnException.class)
                .hasMessageContaining(message);
        assertThat(lake.tree()).containsExactly(lake.directory);
    }

    @Test
    void refusesATimeThatOrcWouldChange() {
        lake.create("t", "at TIMESTAMP(3)", "", "", "file.format=orc");
        assertThatThrownBy(() -> lake.insert("t", List.of(row(-877_000)))).hasMessageContaining("last second of 1969");
    }
}
