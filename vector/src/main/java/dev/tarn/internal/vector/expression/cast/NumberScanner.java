package dev.tarn.internal.vector.expression.cast;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.expression.kernel.Int128;
import dev.tarn.internal.vector.expression.kernel.Numbers;

/**
 * Reads numbers such as {@code -12.5} and {@code 1e-3} straight from UTF-8 bytes. For one thread.
 *
 * <p>It is only the quick way: {@link NumberText} defines what is read, and gets every other text.
 */
final class NumberScanner {
    /** So many digits fit a long without its sign. */
    private static final int MOST_DIGITS = 19;

    private static final int MOST_EXPONENT_DIGITS = 3;
    private static final int LONGEST_TEXT = 40;
    private static final long EXACT_IN_FLOAT = 1L << 24;
    private static final int PLACES_EXACT_IN_FLOAT = 10;

    private final byte[] text = new byte[LONGEST_TEXT];
    private final char[] chars = new char[LONGEST_TEXT];
    private final Int128 wide = new Int128();
    private int first;
    private int end;
    private boolean negative;

    /** All the digits as one number, which is negative if they are too many. */
    private long digits;

    private int places;
    private boolean noNumber;

    /** Returns whether the text is digits, with perhaps spaces around them, a sign, a point and an exponent. */
    boolean scan(Buffer data, long start, int length) {
        end = Math.min(length, LONGEST_TEXT);
        data.read(start, text, 0, end);
        first = 0;
        while (first < end && text[first] == ' ') {
            first++;
        }
        while (first < end && text[end - 1] == ' ') {
            end--;
        }
        negative = first < end && text[first] == '-';
        first += negative || (first < end && text[first] == '+') ? 1 : 0;
        digits = 0;
        int point = readDigits(first);
        int at = point < end && text[point] == '.' ? readDigits(point + 1) : point;
        places = Math.max(0, at - point - 1);
        int count = point - first + places;
        if (count > MOST_DIGITS && count - leadingZeros() > MOST_DIGITS) {
            digits = -1;
        }
        if (count > 0 && at < end && (text[at] | 0x20) == 'e') {
            at = readExponent(at + 1);
        }
        noNumber = at < end ? isInNoNumber(at) : length <= LONGEST_TEXT;
        return at == end && count > 0 && length <= LONGEST_TEXT && (isDigit(text[end - 1]) || text[end - 1] == '.');
    }

    @PerValue
    private int readDigits(int from) {
        long value = digits;
        int at = from;
        for (; at < end && isDigit(text[at]); at++) {
            value = value * 10 + (text[at] - '0');
        }
        digits = value;
        return at;
    }

    private int leadingZeros() {
        int zeros = 0;
        for (int at = first; at < end && (text[at] == '0' || text[at] == '.'); at++) {
            zeros += text[at] == '0' ? 1 : 0;
        }
        return zeros;
    }

    private int readExponent(int from) {
        boolean down = from < end && text[from] == '-';
        int at = down || (from < end && text[from] == '+') ? from + 1 : from;
        int exponent = 0;
        for (int stop = Math.min(end, at + MOST_EXPONENT_DIGITS); at < stop && isDigit(text[at]); at++) {
            exponent = exponent * 10 + (text[at] - '0');
        }
        places += down ? exponent : -exponent;
        return at;
    }

    /** The general way also knows other white space, "inf", "nan", 0x1F, 0b1, 1_000 and longer exponents. */
    private boolean isInNoNumber(int at) {
        int lower = text[at] | 0x20;
        boolean word = at == first && (lower == 'i' || lower == 'n');
        boolean radix = at == first + 1 && text[first] == '0' && (lower == 'x' || lower == 'b');
        return text[at] > ' ' && text[at] != '_' && !isDigit(text[at]) && !word && !radix;
    }

    private static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }

    /** Returns whether the text that {@link #scan} refused is certainly no number in any spelling. */
    boolean isNoNumber() {
        return noNumber;
    }

    /** Returns the number at a scale, rounded half away from zero, or {@link Long#MIN_VALUE} if that is no plain matter. */
    long toExact(int scale) {
        long scaled = digits < 0 ? -1 : Numbers.movePoint(digits, scale - places);
        return scaled < 0 ? Long.MIN_VALUE : negative ? -scaled : scaled;
    }

    double toDouble() {
        double size = digits < 0 || places < 0 || places > Int128.EXACT_POWERS
                ? NumberInput.parseDouble(widen(), first, end - first, true)
                : wide.set(digits).toDouble(places);
        return negative ? -size : size;
    }

    /** Where both operands are exact, one division rounds correctly. */
    float toFloat() {
        float size = digits < 0 || digits > EXACT_IN_FLOAT || places < 0 || places > PLACES_EXACT_IN_FLOAT
                ? NumberInput.parseFloat(widen(), first, end - first, true)
                : (float) digits / Numbers.powerOfTen(places);
        return negative ? -size : size;
    }

    private char[] widen() {
        for (int i = first; i < end; i++) {
            chars[i] = (char) text[i];
        }
        return chars;
    }
}
