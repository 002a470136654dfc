-- A shop's app from 1 to 14 March 2026: 1,000 users with three devices each.
CREATE DATABASE logs;
USE logs;

CREATE TABLE user_device (
    user_id STRING, device_id STRING, os STRING, ds STRING,
    PRIMARY KEY (user_id, device_id, ds) NOT ENFORCED
) PARTITIONED BY (ds)
WITH ('bucket' = '1', 'deletion-vectors.enabled' = 'true');

CREATE TABLE app_log (
    event_time TIMESTAMP(3), device_id STRING, event_type STRING, page STRING, duration_ms INT,
    level STRING, message STRING, ds STRING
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
CREATE VIEW events AS
SELECT DATE '2026-03-01' + INTERVAL 1 MILLISECOND * ((day * 24 + hour) * 3600000 + dice % 3000000 + n * 20000 + hash(dice, n) % 15000) AS event_time,
       device, day, step, dice,
       hash(dice, n) % 40 * (hash(n, dice) % 40) AS item,
       CAST(200 + hash(n, dice) % 70 * (hash(dice, n) % 70) AS INT) AS duration_ms,
       -- On the evening of 9 March, the upstream services often time out.
       hash(dice, n, 'fails') % 100 < if(day = 8 AND hour >= 18, 30, if(step IN ('checkout', 'pay'), 12, 1)) AS failed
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

-- A fifth of the users have the app in Chinese.
INSERT INTO app_log
SELECT event_time, 'device-' || device, step,
       CASE step WHEN 'launch' THEN '/' WHEN 'search' THEN '/search' WHEN 'feed' THEN '/feed'
                 WHEN 'view_item' THEN '/item/' || item ELSE '/cart' END,
       duration_ms,
       CASE WHEN failed THEN 'ERROR' WHEN duration_ms > 3500 THEN 'WARN' ELSE 'INFO' END,
       CASE WHEN failed AND step = 'pay' AND chinese THEN '订单 ' || order_no || ' 支付失败：银行卡余额不足'
            WHEN failed AND step = 'pay' THEN 'Payment declined for order ' || order_no || ': ' || ['card expired', 'insufficient funds'][1 + item % 2]
            WHEN failed AND step = 'checkout' THEN 'Timeout while reserving stock for order ' || order_no || ', will retry'
            WHEN failed AND chinese THEN '网络连接超时，请稍后重试 (' || upstream || ')'
            WHEN failed AND item % 3 = 0 THEN 'Connection refused by upstream ' || upstream
            WHEN failed THEN 'Timeout while waiting for upstream ' || upstream || ', attempt ' || (1 + item % 2) || ' of 3'
            WHEN duration_ms > 3500 THEN 'Slow response from upstream ' || upstream || ': ' || duration_ms || ' ms'
            WHEN step = 'launch' THEN if(chinese, '用户登录成功，版本 5.', 'Session started, app version 5.') || (device % 4)
            WHEN step = 'feed' THEN 'Loaded ' || (10 + item % 20) || ' recommendations from ' || if(item % 4 = 0, upstream, 'cache')
            WHEN step = 'search' AND chinese THEN '搜索“' || ['跑步鞋', '无线耳机', '绿茶', '台灯'][1 + dice % 4] || '”，找到 ' || item || ' 件商品'
            WHEN step = 'search' THEN 'Search for "' || ['running shoes', 'wireless headphones', 'green tea', 'desk lamp'][1 + dice % 4] || '" found ' || item || ' items'
            WHEN step = 'view_item' THEN 'Showed item ' || item || ', ' || (item * 7 % 60) || ' in stock'
            WHEN step = 'add_to_cart' THEN if(chinese, '已加入购物车：商品 ', 'Added to cart: item ') || item
            WHEN step = 'checkout' THEN 'Created order ' || order_no || ', awaiting payment'
            ELSE if(chinese, '订单 ' || order_no || ' 支付成功', 'Payment accepted for order ' || order_no) END,
       CAST(20260301 + day AS STRING)
FROM (SELECT *, device % 5 = 0 AS chinese, 'ORD' || (10000000 + dice % 90000000) AS order_no,
             CASE step WHEN 'launch' THEN 'auth' WHEN 'search' THEN 'search' WHEN 'pay' THEN 'payments'
                       WHEN 'checkout' THEN 'orders' ELSE 'catalog' END || '-' || (1 + dice % 3) AS upstream
      FROM events);

CREATE INDEX message_words ON app_log (message) USING INVERTED;

DROP VIEW events;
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
