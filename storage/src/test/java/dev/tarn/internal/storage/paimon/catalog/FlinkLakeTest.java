package dev.tarn.internal.storage.paimon.catalog;

import static dev.tarn.internal.storage.paimon.catalog.Lake.in;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.prune.Constraint;
import dev.tarn.internal.vector.testing.Shared;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Flink wrote. */
class FlinkLakeTest {
    private final Lake lake = new Lake(Shared.path("flink-lake/warehouse"));

    @AfterEach
    void close() {
        lake.close();
    }

    private Table pin(String name) {
        return lake.pin("logs", name);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "app_log",
                "web_log",
                "user_device",
                "pk_dedup",
                "pk_partial",
                "pk_agg",
                "orc_table",
                "evolved",
                "all_types",
                "odd_partitions",
                "tagged"
            })
    void equalsItsExpectedRowsAndPrunesRightly(String name) throws IOException {
        Table table = pin(name);
        List<Field> fields = table.schema().fields();
        List<Integer> columns;
        List<List<Object>> expected = new ArrayList<>();
        try (CsvReader<CsvRecord> csv = CsvReader.builder()
                .skipEmptyLines(false)
                .ofCsvRecord(Shared.path("flink-lake/expected/" + name + ".csv"))) {
            columns = csv.iterator().next().getFields().stream()
                    .map(Field.names(fields)::indexOf)
                    .toList();
            for (CsvRecord record : csv) {
                expected.add(IntStream.range(0, record.getFieldCount())
                        .mapToObj(i -> parse(
                                record.getField(i), fields.get(columns.get(i)).type()))
                        .toList());
            }
        }
        assertThat(counted(lake.drain(lake.scan(table, columns, Shortcut.all()))))
                .isEqualTo(counted(expected));
        assertThat(lake.count(ScanMetrics.Counter.PAIMON_READER_SPLITS)).isZero();
        assertThat(lake.drain(lake.scan(table, List.of(), Shortcut.all()))).hasSameSizeAs(expected);
        assertThat(lake.rows(table, EnumSet.noneOf(Shortcut.class))).hasSameSizeAs(expected);

        Random random = new Random(name.hashCode());
        for (int i = 0; i < columns.size(); i++) {
            int position = i;
            Object value = expected.get(random.nextInt(expected.size())).get(i);
            Constraint equal = in(columns.get(i), value);
            assertThat(lake.drain(lake.scan(table, List.of(columns.get(i)), Shortcut.all(), equal)))
                    .as("%s", equal)
                    .hasSize((int) expected.stream()
                            .filter(row -> Objects.equals(row.get(position), value))
                            .count());
        }
    }

    private static Map<List<Object>, Long> counted(List<List<Object>> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }

    private static Object parse(String text, Type type) {
        if (text.equals("\\N")) {
            return null;
        }
        return type == Type.Scalar.VARBINARY
                ? new Bytes(HexFormat.of().parseHex(text))
                : ValueText.parse(text, type, ZoneOffset.UTC);
    }

    @Test
    void readingWritesNothing(@TempDir Path copy) throws IOException {
        try (Lake copied = new Lake(Shared.copy("flink-lake/warehouse", copy))) {
            List<Path> before = copied.tree();
            assertThat(copied.warehouse.databases()).containsExactly("default", "logs");
            assertThat(copied.warehouse.tables("LOGS")).hasSize(11);
            assertThat(copied.rows(copied.warehouse.pin("Logs", "PK_DEDUP").orElseThrow(), Shortcut.all()))
                    .hasSize(495);
            assertThat(copied.tree()).isEqualTo(before);
        }
    }

    @Test
    void aReaderMayBeClosedWhileItsRowsAreBeingRead() {
        for (String name : List.of("pk_dedup", "orc_table", "user_device")) {
            for (int polls = 1; polls < 40; polls++) {
                try (Arena arena = lake.budget.newArena()) {
                    BatchReader reader =
                            lake.scan(pin(name), List.of(0, 1), Shortcut.all()).newReader(arena);
                    for (int i = 0; i < polls; i++) {
                        reader.poll();
                        Thread.onSpinWait();
                    }
                }
                assertThat(lake.budget.allocator().getAllocatedMemory()).isZero();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"user_device", "pk_agg", "orc_table"})
    void fetchesRowsByTheirIds(String name) {
        Scan scan = lake.scan(pin(name), List.of(ScanRequest.ROW_ID, 1, 2), Shortcut.all());
        List<List<Object>> some = lake.drain(scan).stream()
                .filter(row -> (Long) row.get(0) % 7 == 3)
                .toList();
        long[] ids = some.stream().mapToLong(row -> (Long) row.get(0)).sorted().toArray();
        assertThat(lake.drain(scan.fetch(ids, List.of(ScanRequest.ROW_ID, 1, 2))))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(some);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc"})
    void everyTypeSurvivesACopy(String format, @TempDir Path directory) {
        Table source = pin("all_types");
        // Row 2 has a time that ORC cannot store.
        List<List<Object>> rows = lake.rows(source, Shortcut.all()).stream()
                .filter(row -> format.equals("parquet") || !row.get(0).equals(2L))
                .toList();
        dev.tarn.internal.vector.table.TableSchema schema = new dev.tarn.internal.vector.table.TableSchema(
                source.schema().columns(), List.of(), List.of(), Map.of("file.format", format));
        try (Lake target = new Lake(directory)) {
            try (TableWrite writer = target.warehouse.beginCreate("default", "t", schema, "a copy", target.context)) {
                target.write(writer, schema, rows);
                writer.commit(Map.of());
            }
            assertThat(target.pin("t").schema().columns()).isEqualTo(schema.columns());
            List<List<Object>> copied = target.rows("t");
            assertThat(copied).hasSameSizeAs(rows);
            for (int i = 0; i < rows.size(); i++) {
                assertThat(copied.get(i)).isEqualTo(rows.get(i));
            }
        }
    }
}
