package dev.tarn.internal.vector.function.format;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.nio.charset.StandardCharsets;

/** Reads a size such as {@code 1.5 KiB} or {@code 2e3 bytes}. */
public final class ByteCounts {
    private static final String PREFIXES = "kmgt";
    private static final String[] LONG_NAMES = {"kilobytes", "megabytes", "gigabytes", "terabytes"};

    /** A double holds so many digits exactly. */
    private static final int EXACT_DIGITS = 15;

    private ByteCounts() {}

    /** Returns the bytes that the first argument spells, without any fraction. */
    public static long parse(ArgumentRow in) {
        Buffer data = in.data(0);
        long end = in.start(0) + in.length(0);
        long start = skipSpaces(data, in.start(0), end);
        while (end > start && Character.isWhitespace(data.byteAt(end - 1))) {
            end--;
        }
        long at = start;
        while (at < end && "0123456789.eE-".indexOf(data.byteAt(at)) >= 0) {
            at++;
        }
        double bytes = number(data, start, at) * unit(data, skipSpaces(data, at, end), end);
        if (!(bytes >= 0 && bytes < 0x1p63)) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "Cannot read %s as a size. It needs a number and a unit from B to TB or TiB, and must fit a BIGINT."
                            .formatted(ValueText.quote(in.getString(0))));
        }
        return (long) bytes;
    }

    private static long skipSpaces(Buffer data, long start, long end) {
        long at = start;
        while (at < end && Character.isWhitespace(data.byteAt(at))) {
            at++;
        }
        return at;
    }

    /** Returns NaN for what is no number. */
    private static double number(Buffer data, long start, long end) {
        long digits = 0;
        long point = -1;
        boolean plain = end > start && end - start <= EXACT_DIGITS;
        for (long at = start; at < end && plain; at++) {
            byte b = data.byteAt(at);
            if (b == '.' && point < 0 && at > start) {
                point = at;
            } else {
                plain = b >= '0' && b <= '9';
                digits = 10 * digits + b - '0';
            }
        }
        if (plain) {
            return (double) digits / Numbers.powerOfTen(point < 0 ? 0 : (int) (end - point - 1));
        }
        byte[] text = new byte[(int) (end - start)];
        data.read(start, text, 0, text.length);
        try {
            return Double.parseDouble(new String(text, StandardCharsets.US_ASCII));
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    /** Returns NaN for what is no unit. */
    private static double unit(Buffer data, long start, long end) {
        if (spells(data, start, end, "b", 1) || spells(data, start, end, "bytes", "byte".length())) {
            return 1;
        }
        int prefix = start == end ? -1 : PREFIXES.indexOf(Character.toLowerCase(data.byteAt(start)));
        if (prefix < 0) {
            return Double.NaN;
        } else if (spells(data, start + 1, end, "ib", 2)) {
            return Math.pow(1024, prefix + 1);
        }
        String name = LONG_NAMES[prefix];
        return spells(data, start + 1, end, "b", 0) || spells(data, start, end, name, name.length() - 1)
                ? Math.pow(1000, prefix + 1)
                : Double.NaN;
    }

    /** Returns whether a range is, in any case, a word or at least so many of its first letters. */
    private static boolean spells(Buffer data, long start, long end, String word, int least) {
        boolean same = end - start >= least && end - start <= word.length();
        for (int i = 0; same && i < end - start; i++) {
            same = Character.toLowerCase(data.byteAt(start + i)) == word.charAt(i);
        }
        return same;
    }
}
