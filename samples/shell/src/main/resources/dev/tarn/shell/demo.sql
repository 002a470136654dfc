-- A shop's app from 1 to 14 March 2026: 1,000 users with three devices each.
CREATE DATABASE logs;
USE logs;

CREATE TABLE user_device (
    user_id STRING, device_id STRING, os STRING, ds STRING,
    PRIMARY KEY (user_id, device_id, ds) NOT ENFORCED
) PARTITIONED BY (ds)
WITH ('bucket' = '1', 'deletion-vectors.enabled' = 'true');

CREATE TABLE app_log (
    event_time TIMESTAMP(3), device_id STRING, event_type STRING, page STRING, duration_ms INT, ds STRING
) PARTITIONED BY (ds)
WITH ('bucket' = '16', 'bucket-key' = 'device_id');

-- Hashes serve as dice. A device joins on some day, and comes back less and less often, but more at weekends.
-- The first 20 users are regulars.
CREATE VIEW visits AS
SELECT device, day, hash(device, day, visit) AS dice
FROM (SELECT device, if(device % 1000 < 20, 0, hash(device) % 100 * (hash(device) % 100) * 13 // 10000) AS joined
      FROM range(3000) AS devices(device)),
     range(14) AS days(day), range(3) AS visits(visit)
WHERE day >= joined
  AND (device % 1000 < 20 OR (day = joined AND visit = 0)
       OR hash(device, day, visit, 'comes') % 1000 < (40 + 140 / greatest(1, day - joined)) * if(day % 7 IN (0, 6), 1.3, 1));

INSERT INTO user_device
SELECT DISTINCT 'user-' || (device % 1000), 'device-' || device, ['android', 'ios', 'web'][1 + device // 1000],
       CAST(20260301 + day AS STRING)
FROM visits;

-- Most visits are at lunch or in the evening, and each step loses some shoppers.
INSERT INTO app_log
SELECT DATE '2026-03-01' + INTERVAL 1 MILLISECOND * ((day * 24 + hour) * 3600000 + dice % 3000000 + n * 20000 + hash(dice, n) % 15000),
       'device-' || device, step,
       CASE step WHEN 'launch' THEN '/' WHEN 'search' THEN '/search' WHEN 'feed' THEN '/feed'
                 WHEN 'view_item' THEN '/item/' || (hash(dice, n) % 40 * (hash(n, dice) % 40)) ELSE '/cart' END,
       CAST(200 + hash(n, dice) % 70 * (hash(dice, n) % 70) AS INT),
       CAST(20260301 + day AS STRING)
FROM (SELECT device, day, dice,
             [0, 2, 5, 6, 7, 7, 8, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 12, 12, 13, 13, 13, 14, 14, 15, 15, 16, 16, 17, 17,
              18, 18, 18, 19, 19, 19, 19, 20, 20, 20, 20, 20, 21, 21, 21, 21, 22, 22, 22, 23][1 + hash(dice, 'hour') % 50] AS hour,
             array_concat(
                 ['launch'],
                 if(interest < 88, [if(dice % 5 < 2, 'search', 'feed')], NULL),
                 if(interest < 52, ['view_item'], NULL),
                 if(interest < 52 AND dice % 7 < 2, ['view_item'], NULL),
                 if(interest < 52 AND dice % 11 < 2, ['search', 'view_item'], NULL),
                 if(interest < 17, ['add_to_cart'], NULL),
                 if(interest < 9, ['checkout'], NULL),
                 if(interest < 6, ['pay'], NULL)) AS steps
      FROM (SELECT *, hash(dice, 'interest') % 100 AS interest FROM visits)),
     UNNEST(steps) WITH ORDINALITY AS taken(step, n);

DROP VIEW visits;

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
