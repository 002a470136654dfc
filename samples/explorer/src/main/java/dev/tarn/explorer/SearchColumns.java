package dev.tarn.explorer;

import dev.tarn.ResultColumn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The columns of the log that a search uses.
 *
 * @param text the one that is searched for words
 * @param facets those whose commonest values are offered as filters
 */
record SearchColumns(String text, List<String> facets) {
    private static final int MOST_GUESSED_FACETS = 3;
    private static final List<String> USUAL_TEXTS = List.of("message", "msg", "text", "line", "body");
    private static final List<String> USUAL_FACETS = List.of("level", "severity", "service", "status", "host", "page");
    private static final Set<Class<?>> UNFIT_FOR_FACETS = Set.of(List.class, Map.class, byte[].class);

    static SearchColumns of(Table log, Names names, Optional<String> event) {
        Table texts = log.only(column -> column.type().equals("VARCHAR"));
        String text = texts.find("text column", names.textColumn(), USUAL_TEXTS, "--text-column")
                .name();
        Table plain = log.only(column ->
                !UNFIT_FOR_FACETS.contains(column.javaClass()) && !column.type().equals("VARIANT"));
        Stream<ResultColumn> facets = names.facetColumns().isEmpty()
                ? guessFacets(
                        plain.only(column -> !column.name().equals(text)),
                        texts.only(column -> !column.name().equals(text)),
                        event)
                : names.facetColumns().stream()
                        .map(name -> plain.find("column of single values", name, List.of(), "--facet-columns"));
        return new SearchColumns(text, facets.map(ResultColumn::name).distinct().toList());
    }

    private static Stream<ResultColumn> guessFacets(Table plain, Table texts, Optional<String> event) {
        List<ResultColumn> usual = Stream.concat(plain.named(event.stream().toList()), plain.named(USUAL_FACETS))
                .toList();
        return (usual.isEmpty() ? texts.columns() : usual).stream().limit(MOST_GUESSED_FACETS);
    }

    /** Returns the facet that a request names, quoted. */
    String facet(String asked) {
        if (!facets.contains(asked)) {
            throw new TarnException(
                    ErrorKind.NOT_FOUND, "The column '%s' is not among those of --facet-columns.".formatted(asked));
        }
        return Layout.quote(asked);
    }
}
