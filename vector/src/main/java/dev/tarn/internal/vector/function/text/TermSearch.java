package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.expression.Environment;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Finds one term without cutting the text before it into words. It searches for the term's <em>anchor</em>, a stretch that any spelling of
 * it must hold, such as {@code meout} for {@code timeout}, and reads only the words in which that lies. For one thread.
 */
final class TermSearch {
    private static final int LONGEST_ANCHOR = 16;

    private final Tokenizer tokenizer = new Tokenizer();
    private final byte[] term;
    private final boolean prefix;
    private final byte[] word;
    private final Needle anchor;
    private final NeedleScan scan;

    private final PlainSpelling spelling;

    private final boolean shortAscii;

    /** How many bytes of the term come before its anchor. */
    private final int lead;

    private TermSearch(Bytes term, boolean prefix, String anchor, Environment environment) {
        String text = term.toString();
        this.term = term.array();
        this.prefix = prefix;
        this.word = new byte[this.term.length + 1 + Tokenizer.SLACK];
        this.anchor =
                anchor.equals(anchor.toUpperCase(Locale.ROOT)) ? Needle.of(anchor) : Needle.ignoringAsciiCase(anchor);
        this.scan = new NeedleScan(this.anchor, environment);
        this.spelling = new PlainSpelling(List.of(term), prefix);
        this.shortAscii = text.length() == this.term.length && text.length() <= LONGEST_ANCHOR;
        this.lead = Bytes.utf8(text.substring(0, text.indexOf(anchor))).array().length;
    }

    /** Gives nothing for a term that has no anchor. With {@code prefix}, it finds any word that begins with the term. */
    static Optional<TermSearch> of(Bytes term, boolean prefix, Environment environment) {
        String longest = "";
        StringBuilder stretch = new StringBuilder();
        for (int c : term.toString().codePoints().toArray()) {
            if (!WordCharacters.hasPlainSpelling(c)) {
                stretch.setLength(0);
            } else if (stretch.appendCodePoint(c).length() > longest.length() && stretch.length() <= LONGEST_ANCHOR) {
                longest = stretch.toString();
            }
        }
        return longest.isEmpty() ? Optional.empty() : Optional.of(new TermSearch(term, prefix, longest, environment));
    }

    int anchorLength() {
        return anchor.length();
    }

    void beginBatch(Column texts, int rows) {
        scan.beginBatch(texts, rows);
    }

    /**
     * Returns a place between words that no occurrence of the term in a row lies before, or -1 if the row has none.
     *
     * @param ahead whether to search on through the next rows, which pays if they too will be asked about
     */
    long find(Buffer data, long from, long end, boolean ahead) {
        long boundary = from;
        for (long next = from; next < end; ) {
            long found = ahead ? scan.find(next, end) : anchor.find(data, next, end);
            if (found < 0) {
                break;
            }
            long start = found - lead;
            if (spelling.isAt(data, from, start, end)) {
                return start;
            } else if (isAmidAscii(data, from, start, end)) {
                next = found + 1;
            } else {
                long among = findAround(data, boundary, found, end);
                if (among >= 0) {
                    return among;
                }
                boundary = tokenizer.place();
                next = boundary;
            }
        }
        return -1;
    }

    /** Does as {@link #find} for the words around a place, reading from a boundary before it at the earliest. */
    private long findAround(Buffer data, long boundary, long place, long end) {
        tokenizer.start(data, boundary, end);
        tokenizer.skipTo(place);
        while (tokenizer.place() <= place) {
            long start = tokenizer.place();
            int length = tokenizer.next(word, prefix ? term.length : term.length + 1);
            if (Arrays.equals(word, 0, length, term, 0, term.length)) {
                return start;
            }
        }
        return -1;
    }

    /** Tells quickly that a short term could lie at a place in no other way than plainly. */
    private boolean isAmidAscii(Buffer data, long from, long start, long end) {
        long to = Math.min(end, start + term.length + 1);
        return shortAscii && Utf8.skipAscii(data, Math.max(from, start - 1), to) == to;
    }
}
