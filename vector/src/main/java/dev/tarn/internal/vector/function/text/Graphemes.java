package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Functions that count in graphemes, the characters as a reader sees them: a letter with its accents, or an emoji with its modifiers.
 * Most text has no code points that join, and is left to the functions of {@link Texts}. As in DuckDB, so is all ASCII, even CR LF.
 */
public final class Graphemes {
    private final StringBuilder chars = new StringBuilder();
    private @Nullable Matcher clusters;

    /** The offset of each grapheme of the last text that was split, and then its length. */
    private int[] starts = new int[16];

    private int count;

    public long length(ArgumentRow in) {
        return split(in) ? count : Texts.codePoints(in);
    }

    /** As {@link Texts#substring}. */
    public void substring(ArgumentRow in, long start, long length, Vector out) {
        if (split(in)) {
            long from = start < 0 ? count + Texts.clamp(start) : Texts.clamp(start) - 1;
            long to = from + (length == Long.MAX_VALUE ? 1L << Integer.SIZE : Texts.clamp(length));
            slice(in, Math.min(from, to), Math.max(from, to), out);
        } else if (length == Long.MAX_VALUE) {
            Texts.substring(in, Math.max(-Limits.VALUE_BYTES, start), length, out);
        } else {
            Texts.substring(in, start, length, out);
        }
    }

    /** Appends as many graphemes from one end as the second argument says, or if that is negative all but so many. */
    public void end(ArgumentRow in, boolean left, Vector out) {
        boolean joins = split(in);
        long all = joins ? count : Texts.codePoints(in);
        long taken = in.getLong(1) < 0 ? Math.max(0, all + in.getLong(1)) : Math.min(all, in.getLong(1));
        long from = left ? 0 : all - taken;
        if (joins) {
            slice(in, from, from + taken, out);
        } else {
            Texts.slice(in, from, from + taken, out);
        }
    }

    public void reverse(ArgumentRow in, TextBuilder out) {
        if (!split(in)) {
            Texts.reverse(in, out);
            return;
        }
        for (int i = count - 1; i >= 0; i--) {
            out.append(in.data(0), in.start(0) + starts[i], in.start(0) + starts[i + 1]);
        }
    }

    private void slice(ArgumentRow in, long from, long to, Vector out) {
        int start = starts[(int) Math.max(0, Math.min(count, from))];
        int end = starts[(int) Math.max(0, Math.min(count, to))];
        ((BytesVector) out).append(in.data(0), in.start(0) + start, end - start);
    }

    /** Finds the graphemes of the first argument, or returns false if its code points will do for them. */
    private boolean split(ArgumentRow in) {
        Buffer data = in.data(0);
        long start = in.start(0);
        long end = start + in.length(0);
        if (Utf8.skipAscii(data, start, end) == end
                || !mayJoin(data, start, end)
                || !Utf8.isWellFormed(data, start, end)) {
            return false;
        }
        chars.setLength(0);
        for (long at = start; at < end; at = Utf8.skip(data, at, end, 1)) {
            chars.appendCodePoint(Utf8.codePointAt(data, at, end));
        }
        clusters = clusters == null ? Pattern.compile("\\X").matcher(chars) : clusters.reset(chars);
        long at = start;
        for (count = 0; clusters.find(); count++) {
            at = Utf8.skip(data, at, end, chars.codePointCount(clusters.start(), clusters.end()));
            starts = count + 1 < starts.length ? starts : Arrays.copyOf(starts, 2 * starts.length);
            starts[count + 1] = (int) (at - start);
        }
        return true;
    }

    private static boolean mayJoin(Buffer data, long start, long end) {
        long at = start;
        while (at < end) {
            int character = Utf8.read(data, at, end);
            if (!standsAlone(Utf8.codePoint(character))) {
                return true;
            }
            at += Utf8.width(character);
        }
        return false;
    }

    /** Knows the common blocks without marks: Latin, Greek and Cyrillic, Chinese, and the full-width forms. */
    private static boolean standsAlone(int c) {
        return (c < 0x300 && c != '\r')
                || (c >= 0x370 && c <= 0x482)
                || (c >= 0x3000 && c <= 0x3029)
                || (c >= 0x4E00 && c <= 0x9FFF)
                || (c >= 0xFF01 && c <= 0xFF5E);
    }
}
