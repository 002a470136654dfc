package dev.tarn.explorer;

import static dev.tarn.explorer.Layout.quote;

import java.util.ArrayList;
import java.util.List;

/** The queries of a search, which all see the same lines. */
final class SearchQueries extends QueryWriter {
    private static final int FACET_VALUES = 7;

    SearchQueries(Layout layout, Request request) {
        super(layout, request);
    }

    String lines() {
        return """
                SELECT *
                FROM %s
                ORDER BY %s DESC""".formatted(log(conditions()), time);
    }

    /** The first and last time of the whole log, which its files' statistics give. */
    String extent() {
        return "SELECT CAST(%s AS TIMESTAMP(3)), CAST(%s AS TIMESTAMP(3)) FROM %s"
                .formatted(layout.timestamp("min(" + time + ")"), layout.timestamp("max(" + time + ")"), layout.log());
    }

    /** Buckets follow the clock, so that a day begins at midnight in the zone shown. */
    String histogram(BucketWidth width) {
        String clock = layout.timeIsInstant() ? "CAST(" + time + " AS TIMESTAMP)" : layout.timestamp();
        return """
                SELECT time_bucket(%s, %s) AS bucket, count(*) AS lines
                FROM %s
                GROUP BY 1 ORDER BY 1""".formatted(width.interval(), clock, log(conditions()));
    }

    /** A column's commonest values, or those that hold some text. The shortest then lead, so that each can be reached. */
    String facet() {
        String column = layout.search().get().facet(request.some("facet").get(0));
        List<String> conditions = conditions();
        String part = request.text("containing");
        if (part != null) {
            conditions.add("contains(lower(CAST(%s AS STRING)), lower(%s))".formatted(column, bind(part)));
        }
        return """
                SELECT v, lines, count(*) OVER () AS all_values, sum(lines) OVER () AS all_lines
                FROM (SELECT %s AS v, count(*) AS lines
                      FROM %s
                      GROUP BY 1)
                ORDER BY %slines DESC, v LIMIT %d""".formatted(column, log(conditions), part == null ? "" : "length(CAST(v AS STRING)), ", FACET_VALUES);
    }

    private List<String> conditions() {
        List<String> conditions = new ArrayList<>();
        String words = request.stripped("words");
        if (!words.isEmpty()) {
            conditions.add(String.join(
                    " ", quote(layout.search().get().text()), Match.of(request).operator(), bind(words)));
        }
        String user = request.stripped("user");
        if (!user.isEmpty()) {
            Layout.Devices devices = layout.devices().get();
            conditions.add("%1$s IN (SELECT %1$s FROM %2$s WHERE %3$s = %4$s)"
                    .formatted(device(), devices.table(), quote(devices.user()), bind(user)));
        }
        request.all("filter").forEach(filter -> conditions.add(filter(filter)));
        return conditions;
    }

    private String filter(String text) {
        Filter filter = Filter.parse(text);
        String column = layout.search().get().facet(filter.column());
        return filter.value() == null ? column + " IS NULL" : column + " = " + bind(filter.value());
    }
}
