package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.expression.Environment;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spares {@link TermMatcher} most of its work, by a {@link TermSearch} for each of a few terms. Often those settle the answer. Otherwise
 * only a row that has them needs to be cut into terms, and for a phrase only from its first word on.
 */
final class AnchorSearch {
    /** What {@link #earliest} gives for a row that cannot match. */
    static final long NOWHERE = -1;

    /** Past so many searches, cutting every row into terms is cheaper. */
    private static final int MOST_SEARCHES = 4;

    private final TermSearch[] searches;

    /** Whether a row needs all their terms, and not just one. */
    private final boolean needsAll;

    private final boolean settles;

    /** The search for the term that a match begins with, if there is one. */
    private final @Nullable TermSearch opening;

    private AnchorSearch(List<TermSearch> searches, boolean needsAll, boolean settles, @Nullable TermSearch opening) {
        this.searches = searches.toArray(TermSearch[]::new);
        this.needsAll = needsAll;
        this.settles = settles;
        this.opening = opening;
    }

    /** Returns one that rules out nothing. */
    static AnchorSearch none() {
        return new AnchorSearch(List.of(), true, false, null);
    }

    /** Takes the terms of a query in their order. A phrase has at least one. */
    static AnchorSearch of(MatchKind kind, List<Bytes> terms, Environment environment) {
        boolean ordered = terms.size() > 1 && (kind == MatchKind.PHRASE || kind == MatchKind.PHRASE_PREFIX);
        List<Optional<TermSearch>> all = terms.stream()
                .distinct()
                .map(term -> TermSearch.of(
                        term, kind == MatchKind.PHRASE_PREFIX && term.equals(terms.get(terms.size() - 1)), environment))
                .toList();
        TermSearch opening = ordered ? all.get(0).orElse(null) : null;
        // The longest is likely to be the rarest. Once a row has two words of a phrase, reading it is as quick as a
        // third search.
        List<TermSearch> chosen = all.stream()
                .skip(opening == null ? 0 : 1)
                .flatMap(Optional::stream)
                .sorted(Comparator.comparingInt(TermSearch::anchorLength).reversed())
                .limit(ordered ? 1 : MOST_SEARCHES)
                .toList();
        boolean settles = !ordered && chosen.size() == all.size();
        return kind == MatchKind.ANY && !settles
                ? none()
                : new AnchorSearch(
                        Stream.concat(chosen.stream(), Stream.ofNullable(opening))
                                .toList(),
                        kind != MatchKind.ANY,
                        settles,
                        opening);
    }

    /** Returns whether every row that it does not rule out matches. */
    boolean settles() {
        return settles;
    }

    void beginBatch(Column texts, int rows) {
        for (TermSearch search : searches) {
            search.beginBatch(texts, rows);
        }
    }

    /** Returns a place between words that no match in a row begins before, or {@link #NOWHERE}. */
    long earliest(Buffer data, long from, long end) {
        long earliest = from;
        for (int i = 0; i < searches.length; i++) {
            TermSearch search = searches[i];
            long found = search.find(data, from, end, i == 0 || !needsAll);
            if ((found < 0) == needsAll) {
                // What decided this row is the likeliest to decide the next.
                searches[i] = searches[0];
                searches[0] = search;
                return needsAll ? NOWHERE : from;
            }
            earliest = search == opening ? found : earliest;
        }
        return needsAll ? earliest : NOWHERE;
    }
}
