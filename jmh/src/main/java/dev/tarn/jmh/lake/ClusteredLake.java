package dev.tarn.jmh.lake;

import dev.tarn.Tarn;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.Schema;

/** The rows of a stock lake, written by Tarn with the log sorted by device and time. */
public record ClusteredLake(Path directory, BenchmarkLake stock) {
    private static final Map<String, String> CLUSTERING = Map.of("clustering.columns", "device_id,ts");

    /** Returns the one that is kept beside a stock lake. */
    public static ClusteredLake beside(BenchmarkLake stock) {
        Path original = stock.directory().toAbsolutePath().normalize();
        return new ClusteredLake(
                original.resolveSibling(
                        original.getFileName() + "-clustered-" + stock.size().events()),
                stock);
    }

    /** Writes the tables that are missing. A table appears whole or not at all. */
    public void ensureBuilt(Consumer<String> progress) {
        try (Tarn tarn = Tarn.open(directory)) {
            tarn.execute("CREATE DATABASE IF NOT EXISTS " + LakeTables.DATABASE);
            if (!Files.exists(location(directory, LakeTables.APP_LOG))) {
                progress.accept("Writing the clustered lake to " + directory);
            }
            tarn.execute(copy(LakeTables.USER_DEVICE, LakeTables.userDevice(), Map.of(), "**"));
            tarn.execute(copyLog("**"));
        }
    }

    /** Returns a statement that creates the log from those of the stock lake's directories that match a glob. */
    public String copyLog(String directories) {
        return copy(LakeTables.APP_LOG, LakeTables.appLog(), CLUSTERING, directories);
    }

    /** Returns a statement that creates the log, empty. */
    public static String createLog() {
        return create(LakeTables.APP_LOG, LakeTables.appLog(), CLUSTERING);
    }

    public static String createLatestByPage() {
        return create(LakeTables.APP_LOG, LakeTables.latestByPage(), Map.of());
    }

    private String copy(Identifier table, Schema schema, Map<String, String> more, String directories) {
        String files = location(stock.directory(), table).toAbsolutePath() + "/" + directories + "/data-*.parquet";
        return "%s AS SELECT %s FROM read_parquet('%s')"
                .formatted(
                        create(table, schema, more),
                        String.join(", ", schema.rowType().getFieldNames()),
                        files.replace("'", "''"));
    }

    private static String create(Identifier table, Schema schema, Map<String, String> more) {
        List<String> elements = new ArrayList<>();
        schema.fields()
                .forEach(field -> elements.add(field.name() + " " + field.type().asSQLString()));
        if (!schema.primaryKeys().isEmpty()) {
            elements.add("PRIMARY KEY (%s)".formatted(String.join(", ", schema.primaryKeys())));
        }
        String options = Stream.concat(schema.options().entrySet().stream(), more.entrySet().stream())
                .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
                .collect(Collectors.joining(", "));
        return "CREATE TABLE IF NOT EXISTS %s (%s) PARTITIONED BY (%s) WITH (%s)"
                .formatted(
                        table.getFullName(),
                        String.join(", ", elements),
                        String.join(", ", schema.partitionKeys()),
                        options);
    }

    private static Path location(Path warehouse, Identifier table) {
        return warehouse.resolve(table.getDatabaseName() + ".db").resolve(table.getTableName());
    }
}
