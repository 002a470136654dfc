package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;

/** Changes the case of each code point on its own, as DuckDB does, whatever the locale. */
public final class LetterCase {
    private LetterCase() {}

    public static Kernel lower() {
        return TextBuilder.kernel((in, out) -> change(in, false, out));
    }

    public static Kernel upper() {
        return TextBuilder.kernel((in, out) -> change(in, true, out));
    }

    /** A word is a run of letters and digits. */
    public static void capitalize(ArgumentRow in, TextBuilder out) {
        Buffer data = in.data(0);
        long at = in.start(0);
        long end = at + in.length(0);
        boolean inWord = false;
        while (at < end) {
            int character = Utf8.read(data, at, end);
            int c = Utf8.codePoint(character);
            out.appendCodePoint(inWord ? Character.toLowerCase(c) : Character.toTitleCase(c));
            inWord = Character.isLetterOrDigit(c);
            at += Utf8.width(character);
        }
    }

    private static void change(ArgumentRow in, boolean upper, TextBuilder out) {
        Buffer data = in.data(0);
        long at = in.start(0);
        long end = at + in.length(0);
        while (at < end) {
            long word = Words.at(data, at);
            if ((byte) word >= 0) {
                int ascii = (int) Math.min(end - at, Words.first(word & Words.HIGH_BITS));
                long letters = upper ? Words.between(word, 'a', 'z') : Words.between(word, 'A', 'Z');
                out.appendWord(word ^ letters >>> 2, ascii);
                at += ascii;
            } else {
                int character = Utf8.read(data, at, end);
                int c = Utf8.codePoint(character);
                out.appendCodePoint(upper ? Character.toUpperCase(c) : Character.toLowerCase(c));
                at += Utf8.width(character);
            }
        }
    }
}
