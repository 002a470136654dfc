-- The warehouse that the examples in the documentation start from.
CREATE DATABASE logs;

CREATE TABLE logs.app_log (id BIGINT, device_id STRING, event_time BIGINT, event_name STRING, ds STRING)
PARTITIONED BY (ds) WITH ('bucket' = '4', 'bucket-key' = 'device_id');

INSERT INTO logs.app_log
SELECT n, 'dev-' || CAST(n % 20 AS STRING), 1772323200000 + n * 1000,
       CASE n % 3 WHEN 0 THEN 'launch' WHEN 1 THEN 'view' ELSE 'pay' END,
       CASE WHEN n < 100 THEN '20260301' ELSE '20260302' END
FROM range(200) AS r(n);

CREATE TABLE logs.user_device (user_id STRING, device_id STRING, ds STRING, PRIMARY KEY (user_id, device_id, ds) NOT ENFORCED)
PARTITIONED BY (ds) WITH ('bucket' = '1', 'deletion-vectors.enabled' = 'true');

INSERT INTO logs.user_device VALUES ('user-7', 'dev-7', '20260301'), ('user-8', 'dev-8', '20260301');
