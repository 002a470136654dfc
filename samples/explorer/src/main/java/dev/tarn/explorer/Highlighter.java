package dev.tarn.explorer;

import dev.tarn.Result;
import dev.tarn.Tarn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds where some lines hold the words of a search.
 *
 * <p>It has no idea of its own of what a word is, and asks {@code tokenize}. That gives a line's words but not their places, so it
 * is also asked about each character alone. A word begins at the next character that is a word, and folding its case has not changed
 * how many characters it has.
 */
final class Highlighter {
    private final Map<String, List<String>> words = new HashMap<>();
    private final List<String> wanted;
    private final Match match;

    /** A stretch of a line, in UTF-16 units as JavaScript too counts them. */
    record Span(int start, int end) {}

    Highlighter(Tarn tarn, String query, Match match, List<String> lines) {
        Set<String> texts = new HashSet<>(lines);
        lines.stream().flatMapToInt(String::codePoints).distinct().forEach(c -> texts.add(Character.toString(c)));
        texts.add(query);
        try (Result result = tarn.query("SELECT s, tokenize(s) FROM UNNEST(?) AS t(s)", List.copyOf(texts))) {
            result.forEach(row -> words.put(
                    row.getString(0),
                    ((List<?>) Objects.requireNonNull(row.get(1)))
                            .stream().map(String::valueOf).toList()));
        }
        this.wanted = wordsOf(query);
        this.match = match;
    }

    boolean hasWords() {
        return !wanted.isEmpty();
    }

    /** Returns what to mark in one of the lines. A phrase is one span, and so are words that touch. */
    List<Span> marks(String line) {
        List<String> found = wordsOf(line);
        List<Span> places = places(line, found);
        boolean phrase = hasWords() && (match == Match.PHRASE || match == Match.PHRASE_PREFIX);
        int length = phrase ? wanted.size() : 1;
        Set<String> any = new HashSet<>(wanted);
        BitSet marked = new BitSet();
        for (int i = 0; i + length <= found.size(); i++) {
            if (phrase ? isPhrase(found.subList(i, i + length)) : any.contains(found.get(i))) {
                marked.set(places.get(i).start(), places.get(i + length - 1).end());
            }
        }
        List<Span> marks = new ArrayList<>();
        for (int start = marked.nextSetBit(0); start >= 0; start = marked.nextSetBit(marked.nextClearBit(start))) {
            marks.add(new Span(start, marked.nextClearBit(start)));
        }
        return marks;
    }

    private boolean isPhrase(List<String> found) {
        int last = wanted.size() - 1;
        return match == Match.PHRASE
                ? found.equals(wanted)
                : found.get(last).startsWith(wanted.get(last))
                        && found.subList(0, last).equals(wanted.subList(0, last));
    }

    private List<Span> places(String line, List<String> found) {
        List<Span> places = new ArrayList<>();
        int at = 0;
        for (String word : found) {
            while (wordsOf(Character.toString(line.codePointAt(at))).isEmpty()) {
                at = line.offsetByCodePoints(at, 1);
            }
            int start = at;
            at = line.offsetByCodePoints(start, word.codePointCount(0, word.length()));
            places.add(new Span(start, at));
        }
        return places;
    }

    private List<String> wordsOf(String text) {
        return Objects.requireNonNull(words.get(text));
    }
}
