-- Questions that take quadratic time if every pair of rows is tried. They make their own rows, and read no table.

-- A row NOT IN, with 40,000 rows a side
SELECT count(*) FROM (SELECT range AS a, range % 1000 AS b FROM range(40000))
WHERE (a, b) NOT IN (SELECT range * 2, range % 777 FROM range(40000));

-- Greater than ALL, with 30,000 rows a side
SELECT count(*) FROM (SELECT range * 7919 % 3000000 AS x FROM range(30000))
WHERE x > ALL (SELECT range * 104729 % 2900000 FROM range(30000));

-- A join on a range, with 30,000 rows a side
SELECT count(*) FROM (SELECT range * 7919 % 3000000 AS x FROM range(30000)) AS points
JOIN (SELECT range * 104729 % 3000000 AS low, range * 104729 % 3000000 + 300 AS high FROM range(30000)) AS ranges ON x BETWEEN low AND high;

-- A running percentile of 30,000 rows
SELECT sum(p) FROM (SELECT quantile_cont(range * 7919 % 3000000, 0.9) OVER (ORDER BY range) AS p FROM range(30000));
