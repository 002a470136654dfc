-- The benchmark's funnel, retention and paths in Spark's SQL.
SELECT level, count(*) FROM (
    SELECT max(CASE WHEN kind = 3 THEN 1
                    WHEN kind = 2 AND clicked <= started + INTERVAL 600 SECOND THEN 3
                    WHEN kind = 2 AND ts <= started + INTERVAL 600 SECOND THEN 2 ELSE 0 END) AS level
    FROM (SELECT device_id, ts, kind,
                 max(if(kind = 3, ts, NULL)) OVER (PARTITION BY device_id ORDER BY ts, kind ROWS UNBOUNDED PRECEDING) AS started,
                 min(if(kind = 1, ts, NULL)) OVER (PARTITION BY device_id ORDER BY ts DESC, kind DESC ROWS UNBOUNDED PRECEDING) AS clicked
          FROM (SELECT device_id, ts, CASE event_type WHEN 'click' THEN 1 WHEN 'page_view' THEN 2 ELSE 3 END AS kind FROM logs.app_log))
    GROUP BY device_id)
GROUP BY level ORDER BY level;

SELECT count(*) FILTER (WHERE began), count(*) FILTER (WHERE began AND back), count(*) FILTER (WHERE began AND again) FROM (
    SELECT bool_or(ds = '20261224' AND event_type = 'click') AS began, bool_or(ds = '20261225') AS back,
           bool_or(ds = '20261225' AND event_type = 'click') AS again
    FROM logs.app_log WHERE ds = '20261225' OR event_type = 'click' GROUP BY device_id);

SELECT step1, step2, step3, count(*) AS n FROM (
    SELECT page, lead(page, 1) OVER visits AS step1, lead(page, 2) OVER visits AS step2, lead(page, 3) OVER visits AS step3
    FROM logs.app_log WHERE event_type = 'page_view'
    WINDOW visits AS (PARTITION BY device_id ORDER BY ts, page <> 'page_0', page))
WHERE page = 'page_0' GROUP BY 1, 2, 3 ORDER BY n DESC, 1 NULLS LAST, 2 NULLS LAST, 3 NULLS LAST LIMIT 10;
