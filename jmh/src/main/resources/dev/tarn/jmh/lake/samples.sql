-- The arguments of functions.txt, made in DuckDB: the service log's columns, and others that follow from them.
-- ts rises as in a log. seen is scattered over ten years, so that no two neighbours share a day.
COPY (SELECT *,
  seen::DATE AS seen_day,
  seen AT TIME ZONE 'UTC' AS instant,
  epoch_ms(seen) AS millis,
  year(seen)::INT AS yr, month(seen)::INT AS mon, day(seen)::INT AS dom,
  status < 400 AS ok,
  (price * (bytes % 1000))::DECIMAL(30, 4) AS wide,
  list_transform(range(1 + id % 6), lambda n: (hash(id, n) % 1000)::INT) AS numbers,
  seen::VARCHAR AS seen_text,
  seen::DATE::VARCHAR AS day_text,
  strftime(seen, '%Y-%m-%dT%H:%M:%S.%gZ') AS iso_text,
  strftime(seen, '%d/%b/%Y:%H:%M:%S +0800') AS access_text,
  bytes::VARCHAR AS bytes_text,
  user_id::VARCHAR AS user_text,
  latency_ms::VARCHAR AS latency_text,
  ratio::VARCHAR AS ratio_text,
  price::VARCHAR AS price_text,
  '  ' || client_ip || ' ' AS padded,
  url_encode(url) AS escaped,
  encode(url) AS payload,
  to_base64(unhex(trace_id)) AS token
FROM (SELECT *,
  TIMESTAMP '2017-01-01' + to_milliseconds((hash(id, 'seen') % 315000000000)::BIGINT) AS seen,
  (1 + hash(id, 'bytes') % 2000000)::INT AS bytes,
  (1 + hash(id, 'ratio') % 1000000006) / 1000000007 AS ratio
FROM read_parquet('$LOG')) ORDER BY id) TO '$FILE' (FORMAT parquet, COMPRESSION zstd);
