package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.simd.Loops;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * The MATCH operators, as a kernel over the text.
 *
 * <p>Most rows lack the terms, so it first searches the whole batch for an <em>anchor</em> of each: a stretch that any spelling of
 * the term must hold, such as {@code meout} for {@code timeout}. Only a row with the anchors is cut into terms, from the first of them on.
 */
public final class TermMatcher implements Kernel {
    /** Past so many searches, cutting every row into terms is cheaper. */
    private static final int MOST_ANCHORS = 4;

    private static final int LONGEST_ANCHOR = 16;

    private final MatchKind kind;
    private final Tokenizer tokenizer = new Tokenizer();
    private final TermNumbers numbers;
    private final byte[] term;

    /** The numbers of the terms that must follow one another. A prefix is not among them. */
    private final int[] phrase;

    /** For each start of the phrase, the length of its longest proper end that is a start too, as in Knuth, Morris and Pratt. */
    private final int[] borders;

    private final byte[] prefix;
    private final Anchor[] anchors;

    /** Whether no match can begin in a word before that of the first early anchor. */
    private final boolean skips;

    /** By term, the last text that had it. */
    private final long[] seenIn;

    private long texts;

    /** @param early whether a match may begin with its term */
    private record Anchor(Needle needle, NeedleScan scan, boolean early) {}

    public TermMatcher(MatchKind kind, String query, Loops loops) {
        List<Bytes> terms = Tokenizer.terms(query);
        int whole = kind == MatchKind.PHRASE_PREFIX ? Math.max(0, terms.size() - 1) : terms.size();
        this.kind = terms.isEmpty() ? MatchKind.ANY : kind;
        this.numbers = new TermNumbers(terms);
        this.term = new byte
                [terms.stream().mapToInt(each -> each.array().length).max().orElse(0) + 1 + Tokenizer.SLACK];
        this.phrase = terms.stream()
                .limit(whole)
                .mapToInt(each -> numbers.find(each.array(), each.array().length))
                .toArray();
        this.borders = new int[whole];
        for (int i = 1; i < whole; i++) {
            borders[i] = extend(borders[i - 1], phrase[i]);
        }
        this.prefix = whole < terms.size() ? terms.get(whole).array() : new byte[0];
        this.seenIn = new long[numbers.terms().size()];

        List<String> all = numbers.terms().stream().map(TermMatcher::anchor).toList();
        // The longest is likely to be the rarest, and the others are looked for only in rows that have it.
        List<String> chosen = all.stream()
                .filter(anchor -> !anchor.isEmpty())
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .limit(MOST_ANCHORS)
                .toList();
        List<String> early = this.kind == MatchKind.ANY || this.kind == MatchKind.ALL ? all : all.subList(0, 1);
        boolean complete = chosen.containsAll(early);
        this.anchors = chosen.stream()
                .filter(anchor -> complete || kind != MatchKind.ANY)
                .map(anchor -> new Anchor(
                        needle(anchor), new NeedleScan(needle(anchor), loops), complete && early.contains(anchor)))
                .toArray(Anchor[]::new);
        this.skips = complete;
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

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        Column column = arguments.get(0);
        BytesVector values = column.bytes();
        LongVector results = (LongVector) out;
        int first = results.extend(rows);
        for (Anchor anchor : anchors) {
            anchor.scan().beginBatch(column, rows);
        }
        for (int row = 0; row < rows; row++) {
            long from = values.start(column.id(row));
            long end = values.start(column.id(row) + 1);
            long earliest = findAnchors(values.data(), from, end);
            results.set(first + row, earliest < end && matches(values.data(), from, earliest, end) ? 1 : 0);
        }
    }

    /** Returns a place in or before the first word of any match, or {@code end} if there can be none. */
    private long findAnchors(Buffer data, long from, long end) {
        long earliest = skips ? end : from;
        for (int i = 0; i < anchors.length; i++) {
            long found = i == 0 || kind == MatchKind.ANY
                    ? anchors[i].scan().find(from, end)
                    : anchors[i].needle().find(data, from, end);
            if (found < 0 && kind != MatchKind.ANY) {
                return end;
            }
            earliest = found >= 0 && anchors[i].early() ? Math.min(earliest, found) : earliest;
        }
        return earliest;
    }

    private boolean matches(Buffer data, long from, long earliest, long end) {
        tokenizer.start(data, from, end);
        tokenizer.skipTo(earliest);
        return switch (kind) {
            case ANY -> hasTerms(1);
            case ALL -> hasTerms(seenIn.length);
            case PHRASE, PHRASE_PREFIX -> hasPhrase();
        };
    }

    private boolean hasTerms(int count) {
        texts++;
        int lacking = count;
        for (int length = nextTerm(); length > 0; length = nextTerm()) {
            int number = numbers.find(term, length);
            if (number != TermNumbers.ABSENT && seenIn[number] != texts) {
                seenIn[number] = texts;
                if (--lacking == 0) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean hasPhrase() {
        int matched = 0;
        for (int length = nextTerm(); length > 0; length = nextTerm()) {
            if (matched == phrase.length
                    && length >= prefix.length
                    && Arrays.equals(term, 0, prefix.length, prefix, 0, prefix.length)) {
                return true;
            }
            matched = phrase.length == 0 ? 0 : extend(matched, numbers.find(term, length));
            if (matched == phrase.length && prefix.length == 0) {
                return true;
            }
        }
        return false;
    }

    private int extend(int matched, int next) {
        int border = matched;
        while (border > 0 && (border == phrase.length || phrase[border] != next)) {
            border = borders[border - 1];
        }
        return phrase[border] == next ? border + 1 : 0;
    }

    /** A term is kept to one byte more than the query's longest, which tells it from all of them. */
    private int nextTerm() {
        return tokenizer.next(term, term.length - Tokenizer.SLACK);
    }
}
