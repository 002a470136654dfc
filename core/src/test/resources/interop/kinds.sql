-- One table of each kind, for other engines to read. Each is written, compacted and written again.
CREATE VIEW seed AS
SELECT range::INT AS k, (range % 2)::INT AS p, 1000 - range AS n, nullif('设备-' || range % 20, '设备-0') AS s,
  (range * 1.25)::DECIMAL(12, 2) AS m, DATE '2026-03-01' + range::INT AS d,
  CAST(TIMESTAMP '2026-03-01 10:00:00.123' + INTERVAL (range) MINUTE AS TIMESTAMP(3)) AS ts
FROM range(300);
CREATE DATABASE kinds;
USE kinds;

CREATE TABLE log (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3)) PARTITIONED BY (p)
WITH ('bucket' = '-1') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO log SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('log');
INSERT INTO log SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;
DELETE FROM log WHERE k = 7;

CREATE TABLE bucketed (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3)) PARTITIONED BY (p)
WITH ('bucket' = '3', 'bucket-key' = 's') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO bucketed SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('bucketed');
INSERT INTO bucketed SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;
DELETE FROM bucketed WHERE k = 7;

CREATE TABLE clustered (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3)) PARTITIONED BY (p)
WITH ('bucket' = '3', 'bucket-key' = 's', 'clustering.columns' = 's,ts') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO clustered SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('clustered');
INSERT INTO clustered SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;
DELETE FROM clustered WHERE k = 7;

CREATE TABLE sorted (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3)) PARTITIONED BY (p)
WITH ('clustering.columns' = 's') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO sorted SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('sorted');
INSERT INTO sorted SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;
DELETE FROM sorted WHERE k = 7;

CREATE TABLE in_orc (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3)) PARTITIONED BY (p)
WITH ('file.format' = 'orc', 'bucket' = '2', 'bucket-key' = 'k') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO in_orc SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('in_orc');
INSERT INTO in_orc SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;
DELETE FROM in_orc WHERE k = 7;

CREATE TABLE in_avro (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3)) PARTITIONED BY (p)
WITH ('file.format' = 'avro') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO in_avro SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('in_avro');
INSERT INTO in_avro SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;
DELETE FROM in_avro WHERE k = 7;

CREATE TABLE keyed (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3), PRIMARY KEY (p, k)) PARTITIONED BY (p)
WITH ('bucket' = '2') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO keyed SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('keyed');
INSERT INTO keyed SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;
DELETE FROM keyed WHERE k = 7;

CREATE TABLE dynamic_buckets (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3), PRIMARY KEY (p, k)) PARTITIONED BY (p)
WITH ('dynamic-bucket.target-row-num' = '40') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO dynamic_buckets SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('dynamic_buckets');
INSERT INTO dynamic_buckets SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;
DELETE FROM dynamic_buckets WHERE k = 7;

CREATE TABLE with_vectors (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3), PRIMARY KEY (p, k)) PARTITIONED BY (p)
WITH ('bucket' = '2', 'deletion-vectors.enabled' = 'true') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO with_vectors SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('with_vectors');
INSERT INTO with_vectors SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;
DELETE FROM with_vectors WHERE k = 7;

CREATE TABLE sequenced (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3), PRIMARY KEY (p, k)) PARTITIONED BY (p)
WITH ('bucket' = '1', 'sequence.field' = 'n', 'changelog-producer' = 'lookup') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO sequenced SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('sequenced');
INSERT INTO sequenced SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;
DELETE FROM sequenced WHERE k = 7;

CREATE TABLE partial_update (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3), PRIMARY KEY (p, k)) PARTITIONED BY (p)
WITH ('bucket' = '2', 'merge-engine' = 'partial-update') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO partial_update SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('partial_update');
INSERT INTO partial_update SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;

CREATE TABLE aggregated (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3), PRIMARY KEY (p, k)) PARTITIONED BY (p)
WITH ('bucket' = '2', 'merge-engine' = 'aggregation', 'fields.n.aggregate-function' = 'sum') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO aggregated SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('aggregated');
INSERT INTO aggregated SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;

CREATE TABLE first_row (k INT, p INT, n BIGINT, s STRING, m DECIMAL(12, 2), d DATE, ts TIMESTAMP(3), PRIMARY KEY (p, k)) PARTITIONED BY (p)
WITH ('bucket' = '2', 'merge-engine' = 'first-row') AS SELECT * FROM default.seed WHERE k < 200;
INSERT INTO first_row SELECT k, p, k, s, m, d, ts FROM default.seed WHERE k >= 100;
CALL sys.compact('first_row');
INSERT INTO first_row SELECT k, p, 5000, s, NULL, d, ts FROM default.seed WHERE k % 9 = 0;
