package dev.tarn.oracle.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.oracle.Engines;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 queries of TPC-H, as Trino's generator words them, give DuckDB's rows. */
class TpchTest {
    private static final double SCALE = 0.01;

    @TempDir
    static Path directory;

    private static Engines engines;

    @BeforeAll
    static void generate() throws Exception {
        engines = new Engines(directory);
        Distributions words = Distributions.getDefaultDistributions();
        // The default pool of comments takes 300 MB, and keeps them.
        TextPool text = new TextPool(1 << 20, words);
        load(TpchTable.REGION, new RegionGenerator(words, text));
        load(TpchTable.NATION, new NationGenerator(words, text));
        load(TpchTable.SUPPLIER, new SupplierGenerator(SCALE, 1, 1, words, text));
        load(TpchTable.CUSTOMER, new CustomerGenerator(SCALE, 1, 1, words, text));
        load(TpchTable.PART, new PartGenerator(SCALE, 1, 1, words, text));
        load(TpchTable.PART_SUPPLIER, new PartSupplierGenerator(SCALE, 1, 1, text));
        load(TpchTable.ORDERS, new OrderGenerator(SCALE, 1, 1, words, text));
        load(TpchTable.LINE_ITEM, new LineItemGenerator(SCALE, 1, 1, words, text));
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
    }

    static IntStream numbers() {
        return IntStream.rangeClosed(1, 22);
    }

    @ParameterizedTest(name = "Q{0}")
    @MethodSource("numbers")
    void givesDuckDbsRows(int number) throws Exception {
        List<String> statements = Resources.statements(Resources.sql("/io/trino/tpch/queries/q" + number + ".sql"));
        for (String view : statements.subList(0, statements.size() - 1)) {
            engines.executeOnBoth(view);
        }
        assertThat(engines.assertSameRows(statements.get(statements.size() - 1)).rows())
                .isNotEmpty();
    }

    private static <E extends TpchEntity> void load(TpchTable<E> table, Iterable<E> rows) throws Exception {
        GeneratedTable.load(
                engines,
                directory,
                table.getTableName(),
                table.getColumns().stream()
                        .map(column -> column.getColumnName() + " " + type(column))
                        .toList(),
                StreamSupport.stream(rows.spliterator(), false)
                        .map(row -> row.toLine().replaceFirst("\\|$", "")));
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case DOUBLE -> "DECIMAL(15, 2)";
            case INTEGER, DATE, VARCHAR -> column.getType().getBase().name();
        };
    }
}
