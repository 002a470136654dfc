-- Every table has NULLs and repeated values.
CREATE TABLE a (id INT, k INT, v INT, s VARCHAR);
INSERT INTO a VALUES (1, 1, 10, 'x'), (2, 1, 20, 'y'), (3, 2, NULL, 'x'), (4, NULL, 40, NULL), (5, 3, 20, '首页'),
  (6, 1, 20, 'y'), (7, NULL, NULL, 'x'), (8, 5, -3, '');
CREATE TABLE b (id INT, k BIGINT, w INT);
INSERT INTO b VALUES (1, 1, 10), (2, 1, NULL), (3, 2, 30), (4, NULL, 40), (9, 4, 20), (10, 3, 20), (11, 3, 20);
CREATE TABLE c (k INT, name VARCHAR);
INSERT INTO c VALUES (1, 'one'), (4, 'four'), (6, 'six'), (NULL, 'none');
CREATE TABLE nothing (k INT, v INT);
CREATE TABLE visits (id INT, who VARCHAR, day DATE, ts TIMESTAMP, price DECIMAL(8, 2));
INSERT INTO visits VALUES (1, 'ann', DATE '2026-03-01', TIMESTAMP '2026-03-01 10:00:00', 1.50),
  (2, 'ann', DATE '2026-03-02', TIMESTAMP '2026-03-01 10:20:00', 2.25),
  (3, 'ann', DATE '2026-03-09', TIMESTAMP '2026-03-01 11:30:00', NULL),
  (4, 'bob', DATE '2026-03-02', TIMESTAMP '2026-03-01 10:05:00', 7.00), (5, 'bob', NULL, NULL, 2.25);
CREATE TABLE lists (id INT, xs INT[], tags VARCHAR[]);
INSERT INTO lists VALUES (1, [1, 2, 3], ['p']), (2, NULL, ['q', 'r']), (3, [NULL, 2], NULL), (4, [1, 2, 3], ['p']);
