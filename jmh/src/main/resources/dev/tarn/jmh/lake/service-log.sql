-- Makes the service log in DuckDB: lines of text, JSON and nested values. ServiceLog fills in which lines, which columns, and the file.
CREATE MACRO r(i, salt) AS (hash(i::VARCHAR || '/' || salt) % 1000000007)::DOUBLE / 1000000007;
CREATE MACRO pick(i, salt, n, skew) AS floor(n * pow(r(i, salt), skew))::BIGINT;
CREATE VIEW base AS SELECT i AS id,
  TIMESTAMP '2026-12-24 00:00:00' + to_milliseconds(i * 57) AS ts,
  'svc-' || pick(i, 'svc', 40, 2) AS service,
  'host-' || pick(i, 'host', 900, 1) AS host,
  CASE WHEN r(i, 'level') < 0.02 THEN 'ERROR' WHEN r(i, 'level') < 0.1 THEN 'WARN' ELSE 'INFO' END AS level,
  md5((i // 4)::VARCHAR) AS trace_id,
  (hash(pick(i, 'user', 1500000, 2)) >> 1)::BIGINT AS user_id,
  '10.' || pick(i, 'a', 200, 2) || '.' || pick(i, 'b', 250, 1) || '.' || pick(i, 'c', 250, 1) AS client_ip,
  'https://' || ['www.', '', 'm.'][1 + i % 3] || 'site' || pick(i, 'site', 5000, 4) || '.example/' || ['cart', 'item', 'search', '首页', 'orders'][1 + pick(i, 'path', 5, 1)]
    || '/' || pick(i, 'item', 3000000, 3) || '?utm_source=' || ['mail', 'ads', 'push', 'direct'][1 + pick(i, 'utm', 4, 2)] || '&page=' || pick(i, 'page', 30, 3) AS url,
  [200, 200, 304, 404, 500][1 + pick(i, 'status', 5, 3)]::INT AS status,
  round(5000 * pow(r(i, 'ms'), 6), 3) AS latency_ms,
  (20 + pick(i, 'price', 99900, 2))::DECIMAL(14, 0) * 0.01 AS price
FROM range($FIRST, $FIRST + $ROWS) t(i);
CREATE VIEW lines AS SELECT id, ts, service, host, level, trace_id, user_id, client_ip, url, status, latency_ms, price::DECIMAL(12, 2) AS price,
  CASE WHEN level = 'ERROR' THEN ['Connection refused by upstream ', 'Timeout while waiting for lock on ', 'Payment declined: card expired at ', '订单支付失败，请稍后重试 '][1 + pick(id, 'e', 4, 2)] || host
    ELSE ['Served request for ', 'Cache miss, loading profile of ', 'Accepted connection from ', '用户登录成功 '][1 + pick(id, 'm', 4, 1)] || client_ip END
    || ' order=ORD' || (3 * $FIRST + pick(id, 'order', 9000000, 1)) || ' trace=' || trace_id || ' in ' || latency_ms || ' ms' AS message,
  '{"kind":"' || ['commit', 'identity', 'account'][1 + pick(id, 'kind', 3, 4)] || '","actor":{"id":' || user_id || ',"tier":"t' || user_id % 5 || '"},"op":"'
    || ['create', 'update', 'delete'][1 + pick(id, 'op', 3, 3)] || '","cart":{"items":' || pick(id, 'n', 12, 2) || ',"total":' || price || '},"lang":"'
    || ['en', 'zh', 'ja', 'de'][1 + pick(id, 'lang', 4, 2)] || '","ref":"' || md5(id::VARCHAR) || '"' || CASE WHEN id % 50 = 0 THEN ',"coupon":"C' || id % 997 || '"' ELSE '' END || '}' AS body,
  MAP {'region': 'r' || pick(id, 'region', 12, 2), 'zone': 'z' || pick(id, 'zone', 3, 1), 'build': 'b' || pick(id, 'build', 200, 2), 'pod': host || '-' || pick(id, 'pod', 20, 1)} AS labels,
  ['t' || pick(id, 't1', 50, 2), 't' || pick(id, 't2', 500, 2), 't' || pick(id, 't3', 5000, 2)][1 : 1 + id % 3] AS tags,
  {'os': ['android', 'ios', 'web'][1 + user_id % 3], 'version': (user_id % 40)::INT} AS client
FROM base;
COPY (SELECT $COLUMNS FROM lines ORDER BY id) TO '$FILE' (FORMAT parquet, COMPRESSION zstd);
