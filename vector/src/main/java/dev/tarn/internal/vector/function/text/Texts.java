package dev.tarn.internal.vector.function.text;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import java.util.function.IntPredicate;

/** The string functions that take more than a line. Those with a cursor read text from its first argument. */
public final class Texts {
    private Texts() {}

    public static int codePoints(ArgumentRow in) {
        return Utf8.codePoints(in.data(0), in.start(0), end(in));
    }

    /** Appends the code points from {@code from} up to {@code to}, counted from 0 and cut to those there are. */
    public static void slice(ArgumentRow in, long from, long to, Vector out) {
        long first = Math.max(0, from);
        long start = Utf8.skip(in.data(0), in.start(0), end(in), first);
        long end = to <= first ? start : Utf8.skip(in.data(0), start, end(in), to - first);
        append(in, start, end, out);
    }

    /** Appends the last code points, or as many as there are. */
    public static void last(ArgumentRow in, long count, Vector out) {
        append(in, Utf8.skipBack(in.data(0), in.start(0), end(in), count), end(in), out);
    }

    /** A negative start counts from the end, and a negative length takes what comes before the start. */
    public static void substring(ArgumentRow in, long start, long length, Vector out) {
        long from = start < 0 ? codePoints(in) + clamp(start) : clamp(start) - 1;
        slice(in, Math.min(from, from + clamp(length)), Math.max(from, from + clamp(length)), out);
    }

    /** Returns the first code point, or {@code none} if the text is empty. */
    public static int firstCodePoint(ArgumentRow in, int none) {
        return in.length(0) == 0 ? none : Utf8.codePointAt(in.data(0), in.start(0), end(in));
    }

    /** Returns the first code point from {@code from} on at which the needle occurs in an argument, counted from 1, or 0. */
    public static long position(ArgumentRow in, int argument, Needle needle, long from) {
        Buffer data = in.data(argument);
        long start = in.start(argument);
        long end = start + in.length(argument);
        long found = from < 1 ? -1 : needle.find(data, Utf8.skip(data, start, end, from - 1), end);
        long position = found < 0 ? 0 : Utf8.codePoints(data, start, found) + 1;
        // A start past the end is cut to the end, where the empty needle is found.
        return position < from ? 0 : position;
    }

    /** Returns the place of the text among the items between the second argument's commas, counted from 1, or 0. */
    public static int placeInList(ArgumentRow in) {
        Buffer list = in.data(1);
        long end = in.start(1) + in.length(1);
        long item = in.start(1);
        for (int place = 1; item <= end && in.length(1) > 0; place++) {
            long comma = Words.find(list, item, end, ',');
            if (comma - item == in.length(0) && list.isEqual(item, in.data(0), in.start(0), in.length(0))) {
                return place;
            }
            item = comma + 1;
        }
        return 0;
    }

    /** Joins the arguments that are not NULL. */
    public static void concatenate(ArgumentRow in, TextBuilder out) {
        for (int i = 0; i < in.count(); i++) {
            if (!in.isNull(i)) {
                out.append(in, i);
            }
        }
    }

    /** Joins the other arguments that are not NULL, with the first between them. */
    public static void join(ArgumentRow in, TextBuilder out) {
        if (in.isNull(0)) {
            out.setNull();
            return;
        }
        boolean first = true;
        for (int i = 1; i < in.count(); i++) {
            if (in.isNull(i)) {
                continue;
            }
            ListVector list = in.vector(i) instanceof ListVector lists ? lists : null;
            BytesVector values = (BytesVector) (list == null ? in.vector(i) : list.elements());
            int end = list == null ? in.id(i) + 1 : list.start(in.id(i) + 1);
            for (int at = list == null ? in.id(i) : list.start(in.id(i)); at < end; at++) {
                if (!values.isNull(at)) {
                    if (!first) {
                        out.append(in, 0);
                    }
                    out.append(values.data(), values.start(at), values.start(at + 1));
                    first = false;
                }
            }
        }
    }

    /** Appends the parts between separators; an empty separator parts every code point from the next. */
    public static void split(ArgumentRow in, Needle separator, Vector out) {
        long start = in.start(0);
        for (long end = partEnd(in, start, separator); end >= 0; end = partEnd(in, start, separator)) {
            append(in, start, end, out);
            start = end + separator.length();
        }
        append(in, start, end(in), out);
    }

    /** Appends one part, counted from 1 or back from -1, or the empty string if there is none such. */
    public static void part(ArgumentRow in, Needle separator, long number, Vector out) {
        long start = partStart(in, separator, number < 0 ? partCount(in, separator) + number : number - 1);
        long end = start < 0 ? -1 : partEnd(in, start, separator);
        append(in, start < 0 ? end(in) : start, end < 0 ? end(in) : end, out);
    }

    /** Appends the first {@code count} parts with their separators, or for a negative count the last. */
    public static void parts(ArgumentRow in, Needle separator, long count, Vector out) {
        if (count == 0 || separator.length() == 0) {
            ((BytesVector) out).extend(0);
            return;
        }
        long boundary = partStart(in, separator, count > 0 ? count : partCount(in, separator) + count);
        append(
                in,
                count > 0 || boundary < 0 ? in.start(0) : boundary,
                count < 0 || boundary < 0 ? end(in) : boundary - separator.length(),
                out);
    }

    /** Replaces each occurrence with the third argument. */
    public static void replace(ArgumentRow in, Needle needle, TextBuilder out) {
        Buffer data = in.data(0);
        long start = in.start(0);
        long end = end(in);
        if (needle.length() > 0 && (long) in.length(0) * in.length(2) > Limits.VALUE_BYTES) {
            ByteSizes.checkLength(in.length(0) + (partCount(in, needle) - 1) * (in.length(2) - needle.length()));
        }
        while (true) {
            long found = needle.length() == 0 ? -1 : needle.find(data, start, end);
            out.append(data, start, found < 0 ? end : found);
            if (found < 0) {
                return;
            }
            out.append(in, 2);
            start = found + needle.length();
        }
    }

    public static void trim(ArgumentRow in, IntPredicate unwanted, boolean left, boolean right, Vector out) {
        long start = left ? trimmedStart(in.data(0), in.start(0), end(in), unwanted) : in.start(0);
        append(in, start, right ? trimmedEnd(in.data(0), start, end(in), unwanted) : end(in), out);
    }

    /** Returns how many code points {@link #trim} would leave. */
    public static int trimmedLength(ArgumentRow in, IntPredicate unwanted) {
        long start = trimmedStart(in.data(0), in.start(0), end(in), unwanted);
        return Utf8.codePoints(in.data(0), start, trimmedEnd(in.data(0), start, end(in), unwanted));
    }

    /** Cuts or fills the text to the length in the second argument. */
    public static void pad(ArgumentRow in, boolean left, TextBuilder out) {
        int wanted = ByteSizes.checkLength(Math.max(0, in.getLong(1)));
        int missing = wanted - codePoints(in);
        if (missing <= 0) {
            out.append(in.data(0), in.start(0), Utf8.skip(in.data(0), in.start(0), end(in), wanted));
        } else if (left) {
            fill(in, missing, out);
            out.append(in, 0);
        } else {
            out.append(in, 0);
            fill(in, missing, out);
        }
    }

    public static void repeat(ArgumentRow in, TextBuilder out) {
        out.repeat(in.data(0), in.start(0), end(in), in.getLong(1));
    }

    public static void reverse(ArgumentRow in, TextBuilder out) {
        Buffer data = in.data(0);
        long start = in.start(0);
        long end = end(in);
        while (end > start) {
            int bytes = (int) Math.min(Long.BYTES, end - start);
            long word = Long.reverseBytes(Words.at(data, end - bytes)) >>> (Long.SIZE - bytes * Byte.SIZE);
            int ascii = Math.min(bytes, Words.first(word & Words.HIGH_BITS));
            if (ascii > 0) {
                out.appendWord(word, ascii);
                end -= ascii;
            } else {
                long character = Utf8.skipBack(data, start, end, 1);
                out.append(data, character, end);
                end = character;
            }
        }
    }

    /** Appends bytes as text, which they must be. */
    public static void decode(ArgumentRow in, Vector out) {
        if (!Utf8.isWellFormed(in.data(0), in.start(0), end(in))) {
            throw notUtf8();
        }
        append(in, in.start(0), end(in), out);
    }

    /** Returns whether the text, cast to binary, is just its bytes. */
    public static boolean isPlainBinary(ArgumentRow in) {
        return Words.find(in.data(0), in.start(0), end(in), '\\') == end(in)
                && Utf8.isWellFormed(in.data(0), in.start(0), end(in));
    }

    static TarnException notUtf8() {
        return new TarnException(ErrorKind.INVALID_DATA, "The decoded bytes are not UTF-8 text");
    }

    /** Cuts a count down to one that is still beyond any text, but safe to calculate with. */
    public static long clamp(long count) {
        return Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, count));
    }

    private static long trimmedStart(Buffer data, long from, long end, IntPredicate unwanted) {
        long at = from;
        while (at < end) {
            int character = Utf8.read(data, at, end);
            if (!unwanted.test(Utf8.codePoint(character))) {
                break;
            }
            at += Utf8.width(character);
        }
        return at;
    }

    private static long trimmedEnd(Buffer data, long from, long end, IntPredicate unwanted) {
        long at = end;
        while (at > from) {
            long previous = Utf8.skipBack(data, from, at, 1);
            int character = Utf8.read(data, previous, at);
            if (previous + Utf8.width(character) != at || !unwanted.test(Utf8.codePoint(character))) {
                break;
            }
            at = previous;
        }
        return at;
    }

    /** Appends so many code points of the third argument, or of spaces if there is none. */
    private static void fill(ArgumentRow in, int count, TextBuilder out) {
        if (in.count() == 2) {
            for (int left = count; left > 0; left -= Long.BYTES) {
                out.appendWord(Words.repeat(' '), Math.min(Long.BYTES, left));
            }
            return;
        }
        Buffer data = in.data(2);
        long start = in.start(2);
        long end = start + in.length(2);
        int unit = Utf8.codePoints(data, start, end);
        if (unit == 0) {
            throw new TarnException(ErrorKind.INVALID_DATA, "Text cannot be padded with the empty string");
        }
        out.repeat(data, start, end, count / unit);
        out.append(data, start, Utf8.skip(data, start, end, count % unit));
    }

    private static long partCount(ArgumentRow in, Needle separator) {
        long count = 1;
        for (long end = partEnd(in, in.start(0), separator);
                end >= 0;
                end = partEnd(in, end + separator.length(), separator)) {
            count++;
        }
        return count;
    }

    /** Returns where the part with an index from 0 starts, or -1. */
    private static long partStart(ArgumentRow in, Needle separator, long index) {
        long start = index < 0 ? -1 : in.start(0);
        for (long i = 0; i < index && start >= 0; i++) {
            long end = partEnd(in, start, separator);
            start = end < 0 ? -1 : end + separator.length();
        }
        return start;
    }

    /** Returns where the next separator is, or -1 in the last part. */
    private static long partEnd(ArgumentRow in, long start, Needle separator) {
        if (separator.length() > 0) {
            return separator.find(in.data(0), start, end(in));
        }
        long next = Utf8.skip(in.data(0), start, end(in), 1);
        return next < end(in) ? next : -1;
    }

    private static long end(ArgumentRow in) {
        return in.start(0) + in.length(0);
    }

    private static void append(ArgumentRow in, long start, long end, Vector out) {
        ((BytesVector) out).append(in.data(0), start, (int) (end - start));
    }
}
