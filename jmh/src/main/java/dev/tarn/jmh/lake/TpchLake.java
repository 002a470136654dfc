package dev.tarn.jmh.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.Tarn;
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
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;

/** The tables of TPC-H, written by Tarn into the database {@code default}. They are kept between runs. */
public record TpchLake(Path directory, double scale) {
    private static final int QUERIES = 22;

    /** The standard's pool of comments would take 300 MB of the heap. */
    private static final int COMMENT_POOL_BYTES = 32 << 20;

    /** Returns the tables as Paimon's library sees them. */
    @SuppressWarnings("try") // Paimon's catalog declares that closing throws any exception.
    public List<org.apache.paimon.table.Table> tables() throws Exception {
        List<org.apache.paimon.table.Table> tables = new ArrayList<>();
        try (Catalog catalog = BenchmarkLake.openCatalog(directory)) {
            for (TpchTable<?> table : TpchTable.getTables()) {
                tables.add(catalog.getTable(Identifier.create("default", table.getTableName())));
            }
        }
        return tables;
    }

    /** Returns the text of each query, which for one of them begins by creating a view. */
    public static List<String> scripts() throws IOException {
        List<String> scripts = new ArrayList<>();
        for (int number = 1; number <= QUERIES; number++) {
            try (InputStream in = requireNonNull(TpchTable.class.getResourceAsStream("queries/q" + number + ".sql"))) {
                scripts.add(new String(in.readAllBytes(), UTF_8));
            }
        }
        return scripts;
    }

    /** Writes the tables that are missing. A table appears whole or not at all. */
    public void ensureBuilt(Consumer<String> progress) throws IOException {
        try (Tarn tarn = Tarn.open(directory)) {
            Distributions words = Distributions.getDefaultDistributions();
            TextPool text = new TextPool(COMMENT_POOL_BYTES, words);
            Map<TpchTable<?>, Iterable<? extends TpchEntity>> rows = Map.of(
                    TpchTable.REGION, new RegionGenerator(words, text),
                    TpchTable.NATION, new NationGenerator(words, text),
                    TpchTable.SUPPLIER, new SupplierGenerator(scale, 1, 1, words, text),
                    TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, words, text),
                    TpchTable.PART, new PartGenerator(scale, 1, 1, words, text),
                    TpchTable.PART_SUPPLIER, new PartSupplierGenerator(scale, 1, 1, text),
                    TpchTable.ORDERS, new OrderGenerator(scale, 1, 1, words, text),
                    TpchTable.LINE_ITEM, new LineItemGenerator(scale, 1, 1, words, text));
            for (TpchTable<?> table : TpchTable.getTables()) {
                if (!Files.exists(directory.resolve("default.db").resolve(table.getTableName()))) {
                    progress.accept("Writing %s to %s".formatted(table.getTableName(), directory));
                    write(table, requireNonNull(rows.get(table)), tarn);
                }
            }
        }
    }

    private static void write(TpchTable<?> table, Iterable<? extends TpchEntity> rows, Tarn tarn) throws IOException {
        Path file = Files.createTempFile("tarn-tpch", ".txt");
        try {

            try (Writer out = Files.newBufferedWriter(file)) {
                for (TpchEntity row : rows) {
                    String line = row.toLine();
                    // The generator ends each line with a delimiter.
                    out.append(line, 0, line.length() - 1).append('\n');
                }
            }
            String columns = table.getColumns().stream()
                    .map(column -> "'%s': '%s'".formatted(column.getColumnName(), type(column)))
                    .collect(Collectors.joining(", "));
            tarn.execute(
                    "CREATE TABLE %s AS SELECT * FROM read_csv(?, delim = '|', header = false, columns = {%s})"
                            .formatted(table.getTableName(), columns),
                    file.toString());
        } finally {
            Files.delete(file);
        }
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case DOUBLE -> "DECIMAL(15, 2)";
            case INTEGER, DATE, VARCHAR -> column.getType().getBase().name();
        };
    }
}
