-- 500 users with three devices each, on 1 and 2 March 2026, from 10:00 to 12:00.
CREATE DATABASE logs;
USE logs;

CREATE TABLE user_device (
    user_id STRING, device_id STRING, os STRING, ds STRING,
    PRIMARY KEY (user_id, device_id, ds) NOT ENFORCED
) PARTITIONED BY (ds)
WITH ('bucket' = '2', 'deletion-vectors.enabled' = 'true');

INSERT INTO user_device
SELECT 'user-' || (i % 500), 'device-' || (i % 1500),
       CASE i % 3 WHEN 0 THEN 'android' WHEN 1 THEN 'ios' ELSE 'web' END,
       '2026030' || (1 + i // 1500)
FROM range(3000) AS t(i);

CREATE TABLE app_log (
    event_id BIGINT, event_time TIMESTAMP(3), device_id STRING, event_type STRING, page STRING, duration_ms INT,
    ds STRING, hh STRING
) PARTITIONED BY (ds, hh)
WITH ('bucket' = '32', 'bucket-key' = 'device_id');

INSERT INTO app_log
SELECT i,
       TIMESTAMP '2026-03-01 10:00:00' + (i // 48000 * 86400 + i % 48000 * 3 // 20) * INTERVAL '1' SECOND,
       'device-' || (i * i % 100003 % 1500),
       CASE WHEN i % 7 = 0 THEN 'click' WHEN i % 7 < 3 THEN 'page_view' ELSE 'exposure' END,
       '/item/' || (i * 7919 % 10007),
       CAST(i * 104729 % 4999 AS INT),
       '2026030' || (1 + i // 48000), CAST(10 + i // 24000 % 2 AS STRING)
FROM range(96000) AS t(i);

CREATE TABLE web_log (
    event_id BIGINT, event_time TIMESTAMP(3), device_id STRING, url STRING, status INT,
    ds STRING, hh STRING, type STRING, company STRING
) PARTITIONED BY (ds, hh, type, company)
WITH ('bucket' = '2', 'bucket-key' = 'device_id');

INSERT INTO web_log
SELECT i,
       TIMESTAMP '2026-03-01 10:00:00' + (i // 7200 * 86400 + i % 7200) * INTERVAL '1' SECOND,
       'device-' || (i * i % 100003 % 1500),
       'https://example.com/item/' || (i * 7919 % 10007),
       CASE WHEN i % 41 = 0 THEN 404 ELSE 200 END,
       '2026030' || (1 + i // 7200), CAST(10 + i // 3600 % 2 AS STRING),
       CASE WHEN i % 3 = 0 THEN 'mobile' ELSE 'desktop' END,
       CASE WHEN i % 2 = 0 THEN 'acme' ELSE 'globex' END
FROM range(14400) AS t(i);
