-- Tables with nested columns, for other engines to read and to go on writing. Each is written, compacted and changed again.
CREATE TABLE seed (k INT, n BIGINT, tags ARRAY<STRING>, labels MAP<STRING, STRING>, client ROW<name STRING, hops ARRAY<ROW<ms INT>>>);
INSERT INTO seed SELECT range::INT, range,
  CASE range % 5 WHEN 0 THEN NULL WHEN 1 THEN [] WHEN 2 THEN [NULL, 'b'] ELSE ['标签-' || range % 7, 'b', 'c'] END,
  if(range % 6 = 0, NULL, map(['os', 'app'], [nullif('os-' || range % 3, 'os-1'), 'x'])),
  if(range % 11 = 0, NULL, CAST(ROW('client-' || range % 4, [ROW(range), NULL]) AS ROW<name STRING, hops ARRAY<ROW<ms INT>>>))
FROM range(3000);

CREATE TABLE log WITH ('compaction.min.file-num' = '2') AS SELECT * FROM seed WHERE k < 1500;
INSERT INTO log SELECT k, n + 1, tags, labels, client FROM seed WHERE k BETWEEN 1000 AND 1999;
CALL sys.compact('log');
UPDATE log SET n = -n, tags = ['updated'] WHERE k % 97 = 0;
DELETE FROM log WHERE k % 101 = 0;

CREATE TABLE clustered WITH ('bucket' = '2', 'bucket-key' = 'k', 'clustering.columns' = 'k') AS SELECT * FROM seed WHERE k < 1500;
INSERT INTO clustered SELECT k, n + 1, tags, labels, client FROM seed WHERE k BETWEEN 1000 AND 1999;
CALL sys.compact('clustered');
UPDATE clustered SET n = -n, tags = ['updated'] WHERE k % 97 = 0;
DELETE FROM clustered WHERE k % 101 = 0;

CREATE TABLE keyed (PRIMARY KEY (k)) WITH ('bucket' = '2') AS SELECT * FROM seed WHERE k < 1500;
INSERT INTO keyed SELECT k, n + 1, tags, labels, client FROM seed WHERE k BETWEEN 1000 AND 1999;
CALL sys.compact('keyed');
UPDATE keyed SET n = -n, tags = ['updated'] WHERE k % 97 = 0;
DELETE FROM keyed WHERE k % 101 = 0;

CREATE TABLE with_vectors (PRIMARY KEY (k)) WITH ('bucket' = '2', 'deletion-vectors.enabled' = 'true') AS SELECT * FROM seed WHERE k < 1500;
INSERT INTO with_vectors SELECT k, n + 1, tags, labels, client FROM seed WHERE k BETWEEN 1000 AND 1999;
CALL sys.compact('with_vectors');
UPDATE with_vectors SET n = -n, tags = ['updated'] WHERE k % 97 = 0;
DELETE FROM with_vectors WHERE k % 101 = 0;

CREATE TABLE dynamic_buckets (PRIMARY KEY (k)) WITH ('dynamic-bucket.target-row-num' = '1000') AS SELECT * FROM seed WHERE k < 1500;
INSERT INTO dynamic_buckets SELECT k, n + 1, tags, labels, client FROM seed WHERE k BETWEEN 1000 AND 1999;
CALL sys.compact('dynamic_buckets');
UPDATE dynamic_buckets SET n = -n, tags = ['updated'] WHERE k % 97 = 0;
DELETE FROM dynamic_buckets WHERE k % 101 = 0;

CREATE TABLE dynamic_with_vectors (PRIMARY KEY (k)) WITH ('dynamic-bucket.target-row-num' = '1000', 'deletion-vectors.enabled' = 'true') AS SELECT * FROM seed WHERE k < 1500;
INSERT INTO dynamic_with_vectors SELECT k, n + 1, tags, labels, client FROM seed WHERE k BETWEEN 1000 AND 1999;
CALL sys.compact('dynamic_with_vectors');
UPDATE dynamic_with_vectors SET n = -n, tags = ['updated'] WHERE k % 97 = 0;
DELETE FROM dynamic_with_vectors WHERE k % 101 = 0;
