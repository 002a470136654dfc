package dev.tarn.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.catalog.CatalogDescriptor;

/** Submits the job. Its arguments are the properties of a Paimon catalog, such as {@code warehouse=/data/lake}. */
public final class FlinkIngest {
    private FlinkIngest() {}

    public static void main(String[] arguments) throws IOException {
        Map<String, String> catalog = new HashMap<>();
        for (String argument : arguments) {
            String[] sides = argument.split("=", 2);
            if (sides.length < 2) {
                throw new IllegalArgumentException("Each argument is NAME=VALUE, as in warehouse=/data/lake.");
            }
            catalog.put(sides[0], sides[1]);
        }
        submit(open(EnvironmentSettings.inStreamingMode(), catalog));
    }

    static TableEnvironment open(EnvironmentSettings settings, Map<String, String> catalog) {
        Configuration properties = Configuration.fromMap(catalog);
        properties.setString("type", "paimon");
        TableEnvironment flink = TableEnvironment.create(settings);
        flink.createCatalog("lake", CatalogDescriptor.of("lake", properties));
        flink.useCatalog("lake");
        return flink;
    }

    /** Creates the tables that are missing, and starts the job. */
    static TableResult submit(TableEnvironment flink) throws IOException {
        try (InputStream script = requireNonNull(FlinkIngest.class.getResourceAsStream("pipeline.sql"))) {
            List<String> statements = List.of(new String(script.readAllBytes(), UTF_8).split("\\R\\R", -1));
            statements.subList(0, statements.size() - 1).forEach(flink::executeSql);
            return flink.executeSql(statements.get(statements.size() - 1));
        }
    }
}
