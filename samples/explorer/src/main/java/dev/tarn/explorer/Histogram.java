package dev.tarn.explorer;

import dev.tarn.Row;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A search's lines over time.
 *
 * @param bars with none left out, and cut to the period, so that choosing some never widens it
 * @param timeless how many lines have no time
 */
record Histogram(String width, List<Bar> bars, long timeless) {
    /** Its times are as a request takes them, and {@code to} is not part of it. */
    record Bar(String from, String to, long lines) {}

    /**
     * @param rows the start and the count of each bucket that has lines
     * @param first the earliest time to show, unless a line has arrived that is earlier still
     * @param last the latest, likewise
     */
    static Histogram of(
            List<Row> rows, BucketWidth width, LocalDateTime first, LocalDateTime last, Request.Period period) {
        NavigableMap<LocalDateTime, Long> counts = new TreeMap<>();
        long timeless = 0;
        for (Row row : rows) {
            LocalDateTime start = row.get(0, LocalDateTime.class);
            if (start == null) {
                timeless = row.getLong(1);
            } else {
                counts.put(start, row.getLong(1));
            }
        }
        List<Bar> bars = new ArrayList<>();
        if (!counts.isEmpty()) {
            for (LocalDateTime start = width.floor(first); !start.isAfter(last); start = width.next(start)) {
                counts.putIfAbsent(start, 0L);
            }
            counts.forEach((start, lines) -> bars.add(new Bar(
                    text(period.from().filter(start::isBefore).orElse(start)),
                    text(period.to().filter(width.next(start)::isAfter).orElse(width.next(start))),
                    lines)));
        }
        return new Histogram(width.description(), bars, timeless);
    }

    private static String text(LocalDateTime time) {
        return time.toString().replace('T', ' ');
    }
}
