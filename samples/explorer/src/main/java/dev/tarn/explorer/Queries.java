package dev.tarn.explorer;

import static dev.tarn.explorer.Layout.quote;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The queries of the timeline and the charts. */
final class Queries extends QueryWriter {
    private static final int SESSION_GAP_SECONDS = 1800;

    Queries(Layout layout, Request request) {
        super(layout, request);
    }

    String devices() {
        Layout.Devices devices = layout.devices().get();
        String facts = devices.facts().stream()
                .map(fact -> ", max(%1$s) AS %1$s".formatted(quote(fact)))
                .collect(Collectors.joining());
        return """
                SELECT %s%s
                FROM %s
                WHERE %s = %s
                GROUP BY 1 ORDER BY 1""".formatted(
                        device(),
                        facts,
                        devices.table(),
                        quote(devices.user()),
                        bind(request.some("user").get(0).strip()));
    }

    String events() {
        List<String> conditions = new ArrayList<>(List.of(among(device(), request.some("device"))));
        if (!request.all("type").isEmpty()) {
            conditions.add(among(quote(layout.event().get()), request.all("type")));
        }
        return """
                SELECT *
                FROM %s
                ORDER BY %s DESC""".formatted(log(conditions), time);
    }

    /** The commonest values of a column, to choose from. */
    String values() {
        String step = layout.step(request.text("by"));
        return """
                SELECT %s, count(*) AS events
                FROM %s
                GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 50""".formatted(step, log(List.of(step + " IS NOT NULL")));
    }

    String trend() {
        String unit = bind(Objects.requireNonNullElse(request.text("unit"), "hour"));
        return """
                SELECT date_trunc(%s, %s) AS time, %s, count(*) AS events
                FROM %s
                GROUP BY 1, 2 ORDER BY 1 DESC, 2""".formatted(
                        unit, layout.timestamp(), layout.step(request.text("by")), log(List.of(time + " IS NOT NULL")));
    }

    String funnel() {
        String step = layout.step(request.text("by"));
        String window = bind(request.number("minutes", 30) * 60L * (layout.countsMillis() ? 1000 : 1));
        String mode = bind(Objects.requireNonNullElse(request.text("mode"), "default"));
        String steps = request.some("step").stream()
                .map(value -> step + " = " + bind(value))
                .collect(Collectors.joining(", "));
        return """
                SELECT reached, count(*) AS devices
                FROM (SELECT window_funnel(%s, %s, %s, %s) AS reached
                      FROM %s
                      GROUP BY %s)
                GROUP BY 1 ORDER BY 1""".formatted(window, mode, time, steps, log(List.of(among(step, request.all("step")))), device());
    }

    /** A device's cohort is the day of its first event in the period. */
    String retention() {
        return """
                WITH days AS (
                    SELECT %1$s, CAST(%2$s AS DATE) AS day
                    FROM %3$s
                    GROUP BY 1, 2)
                SELECT cohort, date_diff('day', cohort, day) AS days_later, count(*) AS devices,
                    date_diff('day', cohort, (SELECT max(day) FROM days)) AS days_since
                FROM (SELECT day, min(day) OVER (PARTITION BY %1$s) AS cohort FROM days)
                GROUP BY 1, 2 HAVING days_later < 14 ORDER BY 1, 2""".formatted(device(), layout.timestamp(), log(List.of(time + " IS NOT NULL")));
    }

    /** Counts the journeys from each step to the next, at each depth. One that has ended goes to NULL. */
    String paths() {
        String step = layout.step(request.text("by"));
        int length = request.number("length", 3);
        return """
                WITH paths AS (
                    SELECT path, count(*) AS times
                    FROM (SELECT unnest(%s(%s, %s, %<s = %s, %s, %d)) AS path
                          FROM %s
                          GROUP BY %s)
                    GROUP BY 1)
                SELECT depth, path[nullif(depth - 1, 0)] AS near, path[depth] AS far, sum(times) AS journeys
                FROM (SELECT *, unnest(range(1, least(len(path) + 1, %s) + 1)) AS depth FROM paths)
                GROUP BY 1, 2, 3 ORDER BY 1, 4 DESC, 2, 3""".formatted(
                        "before".equals(request.text("direction")) ? "previous_steps" : "next_steps",
                        layout.timestamp(),
                        step,
                        bind(request.some("step").get(0)),
                        bind(length),
                        SESSION_GAP_SECONDS,
                        log(List.of()),
                        device(),
                        bind(length));
    }

    private String among(String column, List<String> values) {
        return values.stream().map(this::bind).collect(Collectors.joining(", ", column + " IN (", ")"));
    }
}
