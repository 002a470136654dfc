package dev.tarn.jmh.engine;

import dev.tarn.jmh.lake.BenchmarkLake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.table.Table;
import org.apache.paimon.utils.FileIOUtils;

/** The ways in which DuckDB is given Paimon's tables. */
public final class DuckDbTables {
    private DuckDbTables() {}

    /** Returns statements that make each table a view of its live files. DuckDB prunes partitions by their directories' names. */
    public static List<String> views(List<Table> tables) {
        return create("VIEW", tables);
    }

    /** Returns a database file with copies of a lake's tables in DuckDB's own format. It is kept beside the lake, and appears whole or not at all. */
    public static Path database(BenchmarkLake lake, Consumer<String> progress) throws Exception {
        Path directory = lake.directory().toAbsolutePath().normalize();
        Path file = directory.resolveSibling(
                "%s-%d.duckdb".formatted(directory.getFileName(), lake.size().events()));
        if (!Files.exists(file)) {
            progress.accept("Writing DuckDB's own tables to " + file);
            Path drafts = Files.createTempDirectory(file.getParent(), "draft");
            try {
                Path draft = drafts.resolve("draft.duckdb");
                try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + draft);
                        Statement statement = connection.createStatement()) {
                    for (String sql : create("TABLE", LakeFiles.of(lake).tables())) {
                        statement.execute(sql);
                    }
                    statement.execute("CHECKPOINT");
                }
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                FileIOUtils.deleteDirectory(drafts.toFile());
            }
        }
        return file;
    }

    /** Returns the first page of the lookup workload, for a DuckDB that is handed the user's device ids and their buckets' files for free. */
    public static String guidedFirstPage(LakeFiles lake, int user) {
        List<String> devices = BenchmarkLake.deviceIds(user);
        return "SELECT %s FROM read_parquet([%s], hive_partitioning = false) WHERE device_id IN (%s) ORDER BY ts DESC, event_id DESC LIMIT %d"
                .formatted(
                        String.join(", ", FirstPage.COLUMNS),
                        literals(LakeFiles.paths(FirstPage.events(lake, devices))),
                        literals(devices),
                        FirstPage.ROWS);
    }

    private static List<String> create(String kind, List<Table> tables) {
        List<String> statements = new ArrayList<>();
        for (Table table : tables) {
            statements.add("CREATE SCHEMA IF NOT EXISTS \"%s\""
                    .formatted(Identifier.fromString(table.fullName()).getDatabaseName()));
            statements.add(
                    "CREATE %s %s AS SELECT %s FROM read_parquet([%s], hive_partitioning = true, hive_types_autocast = false)"
                            .formatted(
                                    kind,
                                    table.fullName().replaceFirst("^default\\.", ""),
                                    String.join(", ", table.rowType().getFieldNames()),
                                    literals(LakeFiles.paths(table.newReadBuilder()))));
        }
        return statements;
    }

    private static String literals(List<String> texts) {
        return texts.stream().map(text -> "'" + text.replace("'", "''") + "'").collect(Collectors.joining(", "));
    }
}
