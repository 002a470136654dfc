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

    /** Most text has no letters with a case but ASCII's, so it is changed a word at a time until that proves wrong. */
    private static void change(ArgumentRow in, boolean upper, TextBuilder out) {
        Buffer data = in.data(0);
        long start = in.start(0);
        long end = start + in.length(0);
        if (out.appendSwitchingCase(data, start, end, upper ? 'a' : 'A')) {
            return;
        }
        long at = firstOtherChange(data, start, end, upper);
        out.drop(end - at);
        while (at < end) {
            int character = Utf8.read(data, at, end);
            out.appendCodePoint(change(Utf8.codePoint(character), upper));
            at += Utf8.width(character);
        }
    }

    /** Returns where the first character beyond ASCII stands that changes or is malformed, or {@code end}. */
    private static long firstOtherChange(Buffer data, long from, long end, boolean upper) {
        long at = Utf8.skipAscii(data, from, end);
        while (at < end) {
            int character = Utf8.read(data, at, end);
            if (character < 0 || change(Utf8.codePoint(character), upper) != Utf8.codePoint(character)) {
                break;
            }
            at = Utf8.skipAscii(data, at + Utf8.width(character), end);
        }
        return at;
    }

    private static int change(int codePoint, boolean upper) {
        return upper ? Character.toUpperCase(codePoint) : Character.toLowerCase(codePoint);
    }
}
