package dev.tarn.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.internal.vector.testing.Shared;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes the tables that Flink wrote, with all their types, old schemas and odd partitions. */
@Tag("slow")
class FlinkTableWritesTest {
    @TempDir
    Path warehouse;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "app_log",
                "user_device",
                "pk_dedup",
                "pk_partial",
                "pk_agg",
                "orc_table",
                "evolved",
                "all_types",
                "odd_partitions"
            })
    void rowsSurviveBeingRewritten(String name) throws IOException {
        Shared.copy("flink-lake/warehouse", warehouse);
        Stock stock = new Stock(warehouse.resolve("logs.db").resolve(name));
        String table = "logs." + name;
        String column = stock.table().rowType().getFieldNames().get(0);
        try (Tarn tarn = Tarn.open(warehouse)) {
            List<String> before = Probes.lines(tarn, "SELECT * FROM " + table).stream()
                    .sorted()
                    .toList();

            long updated = tarn.execute(
                    "UPDATE %s SET %s = %2$s WHERE hash(%2$s) %% 2 = (SELECT hash(min(%2$s)) %% 2 FROM %1$s)"
                            .formatted(table, column));
            assertThat(updated).isPositive();
            assertThat(Probes.lines(tarn, "SELECT * FROM " + table).stream()
                            .sorted()
                            .toList())
                    .isEqualTo(before);

            tarn.execute("CALL sys.compact(?)", table);
            assertThat(Probes.lines(tarn, "SELECT * FROM " + table).stream()
                            .sorted()
                            .toList())
                    .isEqualTo(before);
            assertThat(before).hasSize(stock.countRows());
        }
    }
}
