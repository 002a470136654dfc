-- Each question as Tarn is asked it, and then in plain SQL for DuckDB, which is given the fastest wording that has equal rows.

-- A funnel: an exposure, a page view and a click within ten minutes.
SELECT level, count(*) FROM (
    SELECT window_funnel(600, 'increase', ts, event_type = 'exposure', event_type = 'page_view', event_type = 'click') AS level
    FROM logs.app_log GROUP BY device_id)
GROUP BY level ORDER BY level;

SELECT level, count(*) FROM (
    SELECT max(CASE WHEN kind = 3 THEN 1
                    WHEN kind = 2 AND clicked <= started + INTERVAL 600 SECOND THEN 3
                    WHEN kind = 2 AND ts <= started + INTERVAL 600 SECOND THEN 2 ELSE 0 END) AS level
    FROM (SELECT device_id, ts, kind,
                 last_value(if(kind = 3, ts, NULL) IGNORE NULLS) OVER (timeline ROWS UNBOUNDED PRECEDING) AS started,
                 first_value(if(kind = 1, ts, NULL) IGNORE NULLS) OVER (timeline ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS clicked
          FROM (SELECT device_id, ts, CASE event_type WHEN 'click' THEN 1 WHEN 'page_view' THEN 2 ELSE 3 END AS kind FROM logs.app_log)
          WINDOW timeline AS (PARTITION BY device_id ORDER BY ts, kind))
    GROUP BY device_id)
GROUP BY level ORDER BY level;

WITH viewed AS (
    SELECT v.device_id, v.ts, e.ts AS started
    FROM (SELECT device_id, ts FROM logs.app_log WHERE event_type = 'page_view') v
    ASOF JOIN (SELECT device_id, ts FROM logs.app_log WHERE event_type = 'exposure') e ON v.device_id = e.device_id AND v.ts > e.ts
    WHERE v.ts <= e.ts + INTERVAL 600 SECOND),
clicked AS (
    SELECT c.device_id
    FROM (SELECT device_id, ts FROM logs.app_log WHERE event_type = 'click') c
    ASOF JOIN viewed v ON c.device_id = v.device_id AND c.ts > v.ts
    WHERE c.ts <= v.started + INTERVAL 600 SECOND)
SELECT level, count(*) FROM (
    SELECT max(level) AS level FROM (
        SELECT device_id, CAST(event_type = 'exposure' AS INT) AS level FROM logs.app_log
        UNION ALL SELECT device_id, 2 FROM viewed
        UNION ALL SELECT device_id, 3 FROM clicked)
    GROUP BY device_id)
GROUP BY level ORDER BY level;

-- Retention: of the devices that clicked on the first day, those that came back on the second, and those that clicked again.
SELECT count(*) FILTER (WHERE r[1]), count(*) FILTER (WHERE r[2]), count(*) FILTER (WHERE r[3]) FROM (
    SELECT retention(ds = '20261224' AND event_type = 'click', ds = '20261225', ds = '20261225' AND event_type = 'click') AS r
    FROM logs.app_log WHERE ds = '20261225' OR event_type = 'click' GROUP BY device_id);

SELECT count(*) FILTER (WHERE began), count(*) FILTER (WHERE began AND back), count(*) FILTER (WHERE began AND again) FROM (
    SELECT bool_or(ds = '20261224' AND event_type = 'click') AS began, bool_or(ds = '20261225') AS back,
           bool_or(ds = '20261225' AND event_type = 'click') AS again
    FROM logs.app_log WHERE ds = '20261225' OR event_type = 'click' GROUP BY device_id);

SELECT count(*), count(again), count(*) FILTER (WHERE again)
FROM (SELECT DISTINCT device_id FROM logs.app_log WHERE ds = '20261224' AND event_type = 'click')
LEFT JOIN (SELECT device_id, bool_or(event_type = 'click') AS again FROM logs.app_log WHERE ds = '20261225' GROUP BY device_id) USING (device_id);

-- The commonest three pages after the home page.
SELECT path[1], path[2], path[3], count(*) AS n FROM (
    SELECT unnest(next_steps(ts, page, page = 'page_0', 3)) AS path FROM logs.app_log WHERE event_type = 'page_view' GROUP BY device_id)
GROUP BY 1, 2, 3 ORDER BY n DESC, 1, 2, 3 LIMIT 10;

SELECT first, second, third, count(*) AS n FROM (
    SELECT page, lead(page, 1) OVER visits AS first, lead(page, 2) OVER visits AS second, lead(page, 3) OVER visits AS third
    FROM logs.app_log WHERE event_type = 'page_view'
    WINDOW visits AS (PARTITION BY device_id ORDER BY ts, page <> 'page_0', page))
WHERE page = 'page_0' GROUP BY 1, 2, 3 ORDER BY n DESC, 1, 2, 3 LIMIT 10;

SELECT path[1], path[2], path[3], count(*) AS n FROM (
    SELECT unnest(list_transform(list_filter(range(1, len(pages) + 1), lambda i: pages[i] = 'page_0'), lambda i: pages[i + 1:i + 3])) AS path
    FROM (SELECT list(page ORDER BY ts, page <> 'page_0', page) AS pages FROM logs.app_log WHERE event_type = 'page_view' GROUP BY device_id))
GROUP BY 1, 2, 3 ORDER BY n DESC, 1, 2, 3 LIMIT 10;
