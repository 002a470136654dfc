package dev.tarn.explorer;

import dev.tarn.Result;
import dev.tarn.Row;
import dev.tarn.Tarn;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;

/** Answers the three questions of one search: its lines, their histogram and a column's values. */
record Search(Tarn tarn, Layout layout, Request request) {
    /**
     * @param marks for each row, where its text has the words
     * @param wordless whether all that was typed is part of no word, and so matches nothing
     */
    record Lines(Answer answer, List<List<Highlighter.Span>> marks, boolean wordless) {}

    record Counts(Answer answer, Histogram histogram) {}

    Lines lines() {
        SearchQueries queries = queries();
        Answer page = Answer.page(tarn, queries.lines(), queries.parameters(), request.text("page"));
        int column = page.columns().indexOf(layout.search().get().text());
        List<String> texts = page.rows().stream()
                .map(row -> column < 0 ? "" : Objects.toString(row.get(column), ""))
                .toList();
        String words = request.stripped("words");
        Highlighter highlighter = new Highlighter(tarn, words, Match.of(request), texts);
        return new Lines(
                page, texts.stream().map(highlighter::marks).toList(), !words.isEmpty() && !highlighter.hasWords());
    }

    /** An open end of the period is that of the log, so that the bars also show when there were no such lines. */
    Counts counts() {
        Request.Period period = request.period();
        Row extent;
        Answer.Cost extentCost;
        try (Result result = tarn.query(queries().extent())) {
            extent = result.stream().toList().get(0);
            extentCost = Answer.Cost.of(result.profile());
        }
        LocalDateTime first = period.from().orElseGet(() -> timeIn(extent, 0));
        LocalDateTime last = period.to().map(to -> to.minusNanos(1)).orElseGet(() -> timeIn(extent, 1));
        BucketWidth width = BucketWidth.fitting(first, last);

        SearchQueries queries = queries();
        String sql = queries.histogram(width);
        try (Result result = tarn.query(sql, queries.parameters().toArray())) {
            List<Row> rows = result.stream().toList();
            Answer.Cost cost = Answer.Cost.of(result.profile()).after(extentCost);
            return new Counts(
                    Answer.of(sql, queries.parameters(), result.columns(), rows, null, cost),
                    Histogram.of(rows, width, first, last, period));
        }
    }

    /** A log without any time gets no bars, so any will do for it. */
    private static LocalDateTime timeIn(Row extent, int column) {
        return Objects.requireNonNullElse(extent.get(column, LocalDateTime.class), LocalDate.EPOCH.atStartOfDay());
    }

    Answer facet() {
        SearchQueries queries = queries();
        return Answer.whole(tarn, queries.facet(), queries.parameters());
    }

    private SearchQueries queries() {
        return new SearchQueries(layout, request);
    }
}
