package dev.tarn.oracle.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.oracle.Engines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The benchmark's whole-table analysis gives DuckDB's rows on a small lake with the same schema. */
class AnalyticsTest {
    private static final String EVENTS = """
            CREATE TABLE logs.app_log AS
            WITH draws AS (
              SELECT i, 600 * r(i, 1) ^ 2 AS person, ['20261224', '20261225'][i % 2 + 1] AS ds,
                     ['10', '11'][i // 2 % 2 + 1] AS hh, 'page_' || floor(2000 * r(i, 2) ^ 4)::INT AS page,
                     floor(20000 * r(i, 3) ^ 3)::BIGINT AS item_id,
                     CASE WHEN r(i, 4) < 0.1 THEN 'click' WHEN r(i, 4) < 0.4 THEN 'page_view' ELSE 'exposure' END AS kind
              FROM range(30000) t(i))
            SELECT i AS event_id, strptime(ds || hh, '%Y%m%d%H') + to_milliseconds(i * 120) AS ts, device_id,
                   if(r(i, 5) < 0.2, NULL, user_id) AS user_id, 'shop' AS app_id,
                   md5(device_id || ds || hh || i // 15000)[:16] AS session_id, page,
                   'page_' || floor(2000 * r(i, 6) ^ 4)::INT AS ref_page,
                   'https://m.example.com/' || page || if(i % 200 = 7, '/coupon', '/detail') || '?item=' || item_id AS url,
                   'trace_id=' || md5(i::TEXT) || ',position=' || i % 50 AS args, os, app_version, device_model, city,
                   item_id, floor(60000 * r(i, 7) ^ 3)::INT AS duration_ms,
                   if(kind = 'click' AND r(i, 8) < 0.1, 999 * r(i, 9), NULL)::DECIMAL(12, 2) AS amount,
                   ds, hh, 'app' AS type, 'shop' AS product, kind AS event_type
            FROM draws JOIN devices ON owner = floor(person) AND slot = i % (1 + owner % 3)
            ORDER BY i
            """;

    @TempDir
    static Path directory;

    private static Engines engines;

    @BeforeAll
    static void generate() throws SQLException {
        engines = new Engines(directory);
        Engines.execute(engines.duckDb(), """
                CREATE SCHEMA logs;
                CREATE MACRO r(i, salt) AS (md5_number_lower(i || '/' || salt) % 1000000) / 1000000;
                CREATE TABLE devices AS
                SELECT owner, slot, 'u' || owner AS user_id, md5(owner || '/' || slot) AS device_id,
                       ['android', 'ios', 'harmony'][(owner // 3 + slot) % 3 + 1] AS os, '8.' || owner % 20 AS app_version,
                       'model_' || (owner + slot) % 300 AS device_model, 'city_' || (owner * 7 + slot) % 300 AS city
                FROM range(600) a(owner), range(3) b(slot) WHERE slot <= owner % 3;
                CREATE TABLE logs.user_device AS
                SELECT 'shop' AS app_id, user_id, device_id, ds, 'app' AS type, os, device_model
                FROM devices, (VALUES ('20261224'), ('20261225')) days(ds);
                """ + EVENTS);
        Engines.execute(engines.tarn(), "CREATE DATABASE logs");
        Engines.execute(engines.tarn(), """
                CREATE TABLE logs.app_log (
                  event_id BIGINT, ts TIMESTAMP(3), device_id STRING, user_id STRING, app_id STRING, session_id STRING,
                  page STRING, ref_page STRING, url STRING, args STRING, os STRING, app_version STRING,
                  device_model STRING, city STRING, item_id BIGINT, duration_ms INT, amount DECIMAL(12, 2),
                  ds STRING, hh STRING, type STRING, product STRING, event_type STRING)
                PARTITIONED BY (ds, hh, type, product, event_type) WITH ('bucket' = '4', 'bucket-key' = 'device_id')
                """);
        Engines.execute(engines.tarn(), """
                CREATE TABLE logs.user_device (
                  app_id STRING, user_id STRING, device_id STRING, ds STRING, type STRING, os STRING,
                  device_model STRING, PRIMARY KEY (app_id, user_id, device_id, ds, type) NOT ENFORCED)
                PARTITIONED BY (ds, type)
                WITH ('bucket' = '4', 'bucket-key' = 'app_id,user_id,device_id', 'deletion-vectors.enabled' = 'true')
                """);
        engines.insertIntoTarn("logs.app_log", "FROM logs.app_log");
        engines.insertIntoTarn("logs.user_device", "FROM logs.user_device");
    }

    @AfterAll
    static void close() throws SQLException {
        engines.close();
    }

    @TestFactory
    Stream<DynamicTest> givesDuckDbsRows() throws IOException {
        String script = Resources.withoutComments(Files.readString(
                Path.of(System.getProperty("tarn.root"), "jmh/src/main/resources/dev/tarn/jmh/analytics.sql")));
        return Resources.statements(script).stream()
                .map(sql -> DynamicTest.dynamicTest(
                        sql,
                        () -> assertThat(engines.assertSameRows(sql).rows()).isNotEmpty()));
    }
}
