package dev.tarn.internal.sql;

import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.DerivedSource;
import dev.tarn.internal.sql.catalog.FileSource;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.catalog.TableSource;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.view.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Tables that have schemas and sizes but no rows. */
final class FakeCatalog implements Catalog {
    private final Map<TableName, Table> tables = new LinkedHashMap<>();
    final List<TableSource> asked = new ArrayList<>();

    private record SizedTable(String name, TableSchema schema, long estimatedRows, Map<String, Long> distinctCounts)
            implements Table {
        @Override
        public boolean supportsFetch() {
            return false;
        }

        @Override
        public CompletableFuture<Scan> scan(ScanRequest request) {
            throw new AssertionError("planning reads no rows");
        }
    }

    /** Returns the tables of the benchmark lake, with the given sizes. */
    static FakeCatalog logs(long events, long devices) {
        return new FakeCatalog().create(events, """
                        CREATE TABLE logs.app_log (event_id BIGINT, ts TIMESTAMP(3), device_id STRING, user_id STRING, app_id STRING,
                          session_id STRING, page STRING, ref_page STRING, url STRING, args STRING, os STRING, app_version STRING,
                          device_model STRING, city STRING, item_id BIGINT, duration_ms INT, amount DECIMAL(12, 2),
                          ds STRING, hh STRING, type STRING, product STRING, event_type STRING)
                        PARTITIONED BY (ds, hh, type, product, event_type) WITH ('bucket' = '32', 'bucket-key' = 'device_id')""").create(devices, """
                        CREATE TABLE logs.user_device (app_id STRING, user_id STRING, device_id STRING, ds STRING, type STRING,
                          os STRING, device_model STRING, PRIMARY KEY (app_id, user_id, device_id, ds, type) NOT ENFORCED)
                        PARTITIONED BY (ds, type) WITH ('bucket' = '4')""");
    }

    FakeCatalog create(long rows, String sql) {
        return create(rows, Map.of(), sql);
    }

    FakeCatalog create(long rows, Map<String, Long> distinctCounts, String sql) {
        Statement.CreateTable create = (Statement.CreateTable) new Planner().plan(sql, List.of(), session());
        tables.put(create.table(), new SizedTable(create.table().toString(), create.schema(), rows, distinctCounts));
        return this;
    }

    /** Plans a query with a planner that has seen no other. */
    BoundPlan plan(String sql) {
        return plan(new Planner(), sql);
    }

    BoundPlan plan(Planner planner, String sql, Object... parameters) {
        return ((Statement.Select) planner.plan(
                        sql, Arrays.stream(parameters).map(JavaValues::literal).toList(), session()))
                .rows();
    }

    PlanningContext session() {
        return new PlanningContext(this, "logs", Shortcut.all());
    }

    @Override
    public List<String> databases() {
        return tables.keySet().stream().map(TableName::database).distinct().toList();
    }

    @Override
    public List<String> tables(String database) {
        return tables.keySet().stream()
                .filter(name -> name.database().equals(database))
                .map(TableName::table)
                .toList();
    }

    @Override
    public List<String> views(String database) {
        return List.of();
    }

    @Override
    public Optional<View> view(TableName name) {
        return Optional.empty();
    }

    @Override
    public Optional<Table> table(TableName name) {
        asked.add(name);
        return tables.values().stream()
                .filter(table -> table.name().equalsIgnoreCase(name.toString()))
                .findAny();
    }

    @Override
    public Table derive(Table table, DerivedSource source) {
        asked.add(source);
        return table;
    }

    @Override
    public Table read(FileSource source) {
        asked.add(source);
        return new SizedTable(
                source.paths().get(0), TableSchema.of(List.of(new Field("line", Type.Scalar.VARCHAR))), 1, Map.of());
    }
}
