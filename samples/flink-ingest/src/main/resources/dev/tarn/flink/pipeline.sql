-- A blank line parts the statements.
CREATE DATABASE IF NOT EXISTS logs;

USE logs;

CREATE TABLE IF NOT EXISTS landing (
  event_id BIGINT, ts TIMESTAMP(3), device_id STRING, user_id STRING, agent STRING, ip STRING
) WITH ('file.format' = 'orc');

CREATE TABLE IF NOT EXISTS cities (ip STRING, city STRING, PRIMARY KEY (ip) NOT ENFORCED) WITH ('bucket' = '1');

-- The job only writes these two, so no conflict with a compaction can restart it. Tarn maintains them.
CREATE TABLE IF NOT EXISTS app_log (
  event_id BIGINT, ts TIMESTAMP(3), device_id STRING, raw_device_id STRING, user_id STRING, city STRING, ds STRING
) PARTITIONED BY (ds) WITH (
  'bucket' = '32', 'bucket-key' = 'device_id', 'write-only' = 'true',
  'clustering.columns' = 'device_id,ts', 'clustering.strategy' = 'order', 'bucket-append-ordered' = 'false'
);

CREATE TABLE IF NOT EXISTS user_device (
  user_id STRING, device_id STRING, ds STRING, PRIMARY KEY (user_id, device_id, ds) NOT ENFORCED
) PARTITIONED BY (ds) WITH ('bucket' = '4', 'write-only' = 'true');

-- The consumer keeps every engine from expiring what the job has yet to read.
CREATE TEMPORARY VIEW events AS
SELECT *, DATE_FORMAT(ts, 'yyyyMMdd') AS ds, COALESCE(CHAR_LENGTH(TRIM(device_id)), 0) >= 8 AS has_device, PROCTIME() AS seen_at
FROM landing /*+ OPTIONS('consumer-id' = 'flink-ingest', 'consumer.expiration-time' = '7 d', 'continuous.discovery-interval' = '1 s') */
WHERE agent IS NULL OR LOWER(agent) NOT LIKE '%bot%';

EXECUTE STATEMENT SET BEGIN
  INSERT INTO app_log
  SELECT e.event_id, e.ts, CASE WHEN e.has_device THEN e.device_id ELSE '~' || CAST(RAND_INTEGER(65536) AS STRING) END,
    e.device_id, e.user_id, c.city, e.ds
  FROM events AS e LEFT JOIN cities FOR SYSTEM_TIME AS OF e.seen_at AS c ON e.ip = c.ip;
  INSERT INTO user_device
  SELECT user_id, device_id, ds FROM events WHERE has_device AND user_id IS NOT NULL AND ds IS NOT NULL;
END;
