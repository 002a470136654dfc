-- Reports over the whole log, of the kind that a dashboard refreshes.
SELECT event_type, count(*) AS events, avg(duration_ms), max(ts) FROM logs.app_log GROUP BY event_type ORDER BY event_type;
SELECT ds, city, count(*) FILTER (WHERE event_type = 'click') AS clicks, sum(duration_ms) FROM logs.app_log GROUP BY ds, city ORDER BY clicks DESC, ds, city LIMIT 20;
SELECT date_trunc('hour', ts) AS hour, os, count(*) FROM logs.app_log WHERE url LIKE '%item%' GROUP BY 1, 2 ORDER BY 1, 2;
