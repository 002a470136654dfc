SELECT count(*), count(v), count(DISTINCT v), sum(v) FILTER (WHERE k = 1), avg(DISTINCT v) FROM a;
SELECT count(*), sum(v) FROM nothing;
SELECT 1 FROM a HAVING count(*) > 1;
SELECT k, s, sum(v), grouping(k, s), grouping(s) FROM a GROUP BY ROLLUP (k, s);
SELECT k, s, count(DISTINCT v), sum(k), count(*) FILTER (WHERE v > 10) FROM a GROUP BY CUBE (k, s);
SELECT k, s, count(*) FROM a GROUP BY GROUPING SETS ((k, s), (k), (k), (), ());
SELECT k, s, v, count(*) FROM a GROUP BY k, ROLLUP ((s, v));
SELECT k, count(*), sum(v), grouping(k) FROM nothing GROUP BY ROLLUP (k);
SELECT k + 1 AS n, s, min(v) FROM a GROUP BY ROLLUP (n, 2) HAVING grouping(s) = 1 ORDER BY grouping(k + 1), n, 3;
SELECT * FROM (SELECT k, s, count(*) AS n FROM a GROUP BY CUBE (k, s)) t WHERE k IS NULL AND s = 'x';
SELECT count(*) FROM (SELECT k FROM a GROUP BY ROLLUP (k)) t;
SELECT k, grouping(k) FROM a GROUP BY k;
SELECT count(*) FROM a GROUP BY ();
SELECT k % 2, s, 7, sum(v) FROM a GROUP BY ALL ORDER BY ALL;
SELECT k, string_agg(s, '-' ORDER BY id DESC), array_agg(v ORDER BY v NULLS FIRST, id) FROM a GROUP BY k;
SELECT array_agg(DISTINCT s ORDER BY s DESC), array_agg(id ORDER BY -id) FILTER (WHERE v = 20) FROM a;
SELECT k, array_agg(id ORDER BY id) FROM a GROUP BY ROLLUP (k);
SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY v), percentile_disc(0.5) WITHIN GROUP (ORDER BY v) FROM a;
SELECT k, histogram(s), histogram(v, [20, 0, 20]), histogram(v / 3, [5.0]), entropy(v), mad(v), product(v), weighted_avg(v, id), geomean(id) FROM a GROUP BY k;
SELECT k, min(v, 2), max(s, 2), arg_min(s, id, 2), max_by(v, id, 9) FROM a GROUP BY k;
SELECT k, sem(v), skewness(v), kurtosis(id), kurtosis_pop(v) FROM a GROUP BY ROLLUP (k);
SELECT k, regr_slope(v, id), regr_intercept(v, id), regr_r2(v, id), regr_count(v, id), regr_avgx(v, id), regr_avgy(v, id),
  regr_sxx(v, id), regr_syy(v, id), regr_sxy(v, id) FROM a GROUP BY ROLLUP (k);
SELECT histogram(v), entropy(v), mad(v), product(v), max(v, 2), approx_top_k(v, 2), regr_count(k, v), skewness(v), wavg(k, v) FROM nothing;
SELECT who, mad(price), epoch(mad(ts)), epoch(mad(day)), histogram(price) FROM visits GROUP BY who;
SELECT percentile_cont([0.1, 0.9]) WITHIN GROUP (ORDER BY v DESC), percentile_disc([0, 0.5, 0.2]) WITHIN GROUP (ORDER BY id DESC),
  percentile_disc(0.25) WITHIN GROUP (ORDER BY s DESC), quantile_cont(0.3 ORDER BY id), quantile_disc(id, 0.25 ORDER BY id DESC),
  mode() WITHIN GROUP (ORDER BY id DESC), mode(id ORDER BY v, id), approx_top_k(s, 2) FROM a;
