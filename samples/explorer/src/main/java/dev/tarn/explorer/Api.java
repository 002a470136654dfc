package dev.tarn.explorer;

import dev.tarn.Tarn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers the page's questions. */
record Api(Tarn tarn, Layout layout) {
    private static final Map<String, Function<Queries, String>> WHOLE_RESULTS = Map.of(
            "devices", Queries::devices,
            "values", Queries::values,
            "trend", Queries::trend,
            "funnel", Queries::funnel,
            "retention", Queries::retention,
            "paths", Queries::paths);

    /**
     * What the page must know of the layout.
     *
     * @param lacks for the timeline, the charts and the search, why the log cannot have it
     */
    record Description(
            String table,
            String time,
            boolean timeInMillis,
            @Nullable String zone,
            int pageRows,
            @Nullable String device,
            boolean hasUsers,
            @Nullable String event,
            List<String> textColumns,
            @Nullable SearchColumns search,
            Map<String, String> lacks) {}

    /** Returns what is to be sent as JSON, or nothing for a question that there is not. */
    Optional<Object> answer(String question, Request request) {
        Queries queries = new Queries(layout, request);
        Search search = new Search(tarn, layout, request);
        return switch (question) {
            case "layout" -> Optional.of(describe());
            case "events" ->
                Optional.of(Answer.page(tarn, queries.events(), queries.parameters(), request.text("page")));
            case "lines" -> Optional.of(search.lines());
            case "histogram" -> Optional.of(search.counts());
            case "facet" -> Optional.of(search.facet());
            default ->
                Optional.ofNullable(WHOLE_RESULTS.get(question))
                        .map(writer -> Answer.whole(tarn, writer.apply(queries), queries.parameters()));
        };
    }

    private Description describe() {
        Optional<String> ofCharts = layout.device().lack().or(layout.event()::lack);
        Optional<String> ofDevices =
                layout.devices().lack().map(lack -> lack + "\nGive --device-table the table of each user's devices.");
        Map<String, String> lacks = new HashMap<>();
        ofCharts.ifPresent(lack -> lacks.put("charts", lack));
        ofCharts.or(() -> ofDevices).ifPresent(lack -> lacks.put("timeline", lack));
        layout.search().lack().ifPresent(lack -> lacks.put("search", lack));
        return new Description(
                layout.log().replace("\"", ""),
                layout.time().name(),
                layout.countsMillis(),
                layout.zone(),
                Answer.PAGE_ROWS,
                layout.device().value().orElse(null),
                ofDevices.isEmpty() && layout.device().lack().isEmpty(),
                layout.event().value().orElse(null),
                layout.textColumns(),
                layout.search().value().orElse(null),
                lacks);
    }
}
