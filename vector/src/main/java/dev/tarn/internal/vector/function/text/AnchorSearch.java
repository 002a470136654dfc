package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.expression.Environment;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * Spares {@link TermMatcher} most of its work. Most rows lack the terms, so this searches the whole batch for an <em>anchor</em> of each: a
 * stretch that any spelling of the term must hold, such as {@code meout} for {@code timeout}. Only a row with the anchors needs to be cut into
 * terms, and only from the first of them on.
 */
final class AnchorSearch {
    /** Past so many searches, cutting every row into terms is cheaper. */
    private static final int MOST_ANCHORS = 4;

    private static final int LONGEST_ANCHOR = 16;

    private final Anchor[] anchors;

    /** Whether a row needs all the anchors, and not just one. */
    private final boolean needsAll;

    /** Whether every term that a match may begin with has a leading anchor. */
    private final boolean skips;

    /** @param leading whether a match may begin with its term */
    private record Anchor(Needle needle, NeedleScan scan, boolean leading) {}

    private AnchorSearch(Anchor[] anchors, boolean needsAll, boolean skips) {
        this.anchors = anchors;
        this.needsAll = needsAll;
        this.skips = skips;
    }

    /** Returns one that rules out nothing. */
    static AnchorSearch none() {
        return new AnchorSearch(new Anchor[0], true, false);
    }

    /** Takes the distinct terms of a query in their order. A phrase has at least one. */
    static AnchorSearch of(MatchKind kind, List<Bytes> terms, Environment environment) {
        List<String> all = terms.stream().map(AnchorSearch::anchor).toList();
        // The longest is likely to be the rarest, and the others are looked for only in rows that have it.
        List<String> chosen = all.stream()
                .filter(anchor -> !anchor.isEmpty())
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .limit(MOST_ANCHORS)
                .toList();
        List<String> leading = kind == MatchKind.ANY || kind == MatchKind.ALL ? all : all.subList(0, 1);
        boolean skips = chosen.containsAll(leading);
        if (kind == MatchKind.ANY && !skips) {
            return none();
        }
        Anchor[] anchors = chosen.stream()
                .map(anchor -> new Anchor(
                        needle(anchor), new NeedleScan(needle(anchor), environment), leading.contains(anchor)))
                .toArray(Anchor[]::new);
        return new AnchorSearch(anchors, kind != MatchKind.ANY, skips);
    }

    private static String anchor(Bytes term) {
        String longest = "";
        StringBuilder stretch = new StringBuilder();
        for (int c : term.toString().codePoints().toArray()) {
            if (!WordCharacters.hasPlainSpelling(c)) {
                stretch.setLength(0);
            } else if (stretch.appendCodePoint(c).length() > longest.length() && stretch.length() <= LONGEST_ANCHOR) {
                longest = stretch.toString();
            }
        }
        return longest;
    }

    private static Needle needle(String anchor) {
        return anchor.equals(anchor.toUpperCase(Locale.ROOT)) ? Needle.of(anchor) : Needle.ignoringAsciiCase(anchor);
    }

    void beginBatch(Column texts, int rows) {
        for (Anchor anchor : anchors) {
            anchor.scan().beginBatch(texts, rows);
        }
    }

    /** Returns a place in or before the first word of any match in a row, or {@code end} if there can be none. */
    long earliest(Buffer data, long from, long end) {
        long earliest = skips ? end : from;
        for (int i = 0; i < anchors.length; i++) {
            long found = i == 0 || !needsAll
                    ? anchors[i].scan().find(from, end)
                    : anchors[i].needle().find(data, from, end);
            if (found < 0 && needsAll) {
                return end;
            }
            earliest = found >= 0 && anchors[i].leading() ? Math.min(earliest, found) : earliest;
        }
        return earliest;
    }
}
