package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Bytes;
import java.util.List;

/** The usual way to write some terms: with a space between two words, and with capitals only from A to Z. It is quick to tell in a text. */
final class PlainSpelling {
    private final Needle needle;

    /** Whether a word must not begin before it, or go on after it. */
    private final boolean openStart;

    private final boolean openEnd;

    /** Takes at least one term. With {@code prefix}, the last need only begin a word. */
    PlainSpelling(List<Bytes> terms, boolean prefix) {
        StringBuilder text = new StringBuilder();
        boolean inWord = false;
        for (Bytes term : terms) {
            boolean joins = joins(term);
            text.append(inWord && joins ? " " : "").append(term);
            inWord = joins;
        }
        this.needle = Needle.ignoringAsciiCase(text.toString());
        this.openStart = joins(terms.get(0));
        this.openEnd = inWord && !prefix;
    }

    private static boolean joins(Bytes term) {
        return !WordCharacters.standsAlone(term.toString().codePointAt(0));
    }

    /** Returns true only if the terms lie at a place, which may be outside the row. */
    boolean isAt(Buffer data, long from, long place, long end) {
        long after = place + needle.length();
        return place >= from
                && after <= end
                && (!openStart || place == from || Tokenizer.separates(data.byteAt(place - 1)))
                && (!openEnd || after == end || Tokenizer.separates(data.byteAt(after)))
                && needle.isAt(data, place);
    }
}
