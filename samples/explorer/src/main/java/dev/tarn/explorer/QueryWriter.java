package dev.tarn.explorer;

import static dev.tarn.explorer.Layout.quote;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** Writes the SQL of one query. What the user typed goes only into {@link #parameters}, in the order of the text. */
abstract class QueryWriter {
    final Layout layout;
    final Request request;
    final String time;
    private final List<Object> parameters = new ArrayList<>();

    QueryWriter(Layout layout, Request request) {
        this.layout = layout;
        this.request = request;
        this.time = quote(layout.time().name());
    }

    final List<Object> parameters() {
        return parameters;
    }

    final String device() {
        return quote(layout.device().get());
    }

    /** Returns the log with a WHERE of some conditions, whose parameters are bound, and of the period. */
    final String log(List<String> given) {
        List<String> conditions = new ArrayList<>(given);
        Request.Period period = request.period();
        period.from().ifPresent(from -> conditions.add(bound(">=", from)));
        period.to().ifPresent(to -> conditions.add(bound("<", to)));
        return layout.log() + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
    }

    private String bound(String comparison, LocalDateTime moment) {
        // Of an hour that the clocks repeat this takes the first, so that the period from 02:00 to 03:00 has both.
        parameters.add(
                layout.timeIsInstant() ? moment.atZone(ZoneId.of(layout.zone())).toInstant() : moment);
        return time + " " + comparison + " " + layout.timeParameter();
    }

    final String bind(Object value) {
        parameters.add(value);
        return "?";
    }
}
