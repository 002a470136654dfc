package dev.tarn.jmh.lake;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;

/** The names and schemas of the lake's two tables. */
public final class LakeTables {
    public static final String DATABASE = "logs";
    public static final Identifier APP_LOG = Identifier.create(DATABASE, "app_log");
    public static final Identifier USER_DEVICE = Identifier.create(DATABASE, "user_device");

    private LakeTables() {}

    public static Schema appLog() {
        Schema.Builder schema =
                Schema.newBuilder().column("event_id", DataTypes.BIGINT()).column("ts", DataTypes.TIMESTAMP(3));
        addStrings(schema, "device_id", "user_id", "app_id", "session_id", "page", "ref_page", "url", "args");
        addStrings(schema, "os", "app_version", "device_model", "city");
        schema.column("item_id", DataTypes.BIGINT())
                .column("duration_ms", DataTypes.INT())
                .column("amount", DataTypes.DECIMAL(12, 2));
        String[] partitionKeys = {"ds", "hh", "type", "product", "event_type"};
        addStrings(schema, partitionKeys);
        return schema.partitionKeys(partitionKeys)
                .option("bucket", "32")
                .option("bucket-key", "device_id")
                .build();
    }

    /** The log's columns, keeping each device's latest event on each page. It is write-only, so that no writer compacts it. */
    public static Schema latestByPage() {
        Schema log = appLog();
        List<String> key = new ArrayList<>(List.of("device_id", "page"));
        key.addAll(log.partitionKeys());
        Map<String, String> options = new HashMap<>(log.options());
        options.put("write-only", "true");
        return new Schema(log.fields(), log.partitionKeys(), key, options, null);
    }

    static Schema userDevice() {
        Schema.Builder schema = Schema.newBuilder();
        addStrings(schema, "app_id", "user_id", "device_id", "ds", "type", "os", "device_model");
        return schema.primaryKey("app_id", "user_id", "device_id", "ds", "type")
                .partitionKeys("ds", "type")
                .option("bucket", "4")
                .option("bucket-key", "app_id,user_id,device_id")
                .option("deletion-vectors.enabled", "true")
                .build();
    }

    private static void addStrings(Schema.Builder schema, String... names) {
        for (String name : names) {
            schema.column(name, DataTypes.STRING());
        }
    }
}
