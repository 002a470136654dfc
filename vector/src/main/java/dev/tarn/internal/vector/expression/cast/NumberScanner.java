package dev.tarn.internal.vector.expression.cast;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.expression.kernel.Rounding;
import java.math.RoundingMode;

/**
 * Reads plain numbers such as {@code -12.5} straight from UTF-8 bytes. For one thread.
 *
 * <p>It is only the quick way: {@link NumberText} defines what is read, and gets every other text.
 */
final class NumberScanner {
    /** So many digits fit a long without its sign. */
    private static final int MOST_DIGITS = 19;

    private static final int LONGEST_TEXT = 32;
    private static final long EXACT_IN_DOUBLE = 1L << 53;
    private static final long EXACT_IN_FLOAT = 1L << 24;
    private static final int PLACES_EXACT_IN_FLOAT = 10;

    private final char[] chars = new char[LONGEST_TEXT];
    private boolean negative;

    /** All the digits as one number, which is negative if they are too many. */
    private long digits;

    private int places;
    private boolean noNumber;

    /** Returns whether the text is digits, with perhaps a minus before them and a point among them. */
    boolean scan(Buffer data, long start, int length) {
        noNumber = length == 0;
        if (length == 0 || length > LONGEST_TEXT) {
            return false;
        }
        negative = data.byteAt(start) == '-';
        int first = negative ? 1 : 0;
        int point = -1;
        long value = 0;
        for (int i = first; i < length; i++) {
            int digit = data.byteAt(start + i) - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (digit == '.' - '0' && point < 0) {
                point = i;
            } else {
                noNumber = digit == '.' - '0' || beginsNoNumber(digit + '0', i);
                return false;
            }
        }
        int count = length - first - (point < 0 ? 0 : 1);
        digits = count > MOST_DIGITS ? -1 : value;
        places = point < 0 ? 0 : length - point - 1;
        return count > 0;
    }

    /** Of the letters, only those of "inf" and "nan" may come first. */
    private static boolean beginsNoNumber(int next, int index) {
        int lower = next | 0x20;
        return index == 0 && lower >= 'a' && lower <= 'z' && lower != 'i' && lower != 'n';
    }

    /** Returns whether the text that {@link #scan} refused is certainly no number in any spelling. */
    boolean isNoNumber() {
        return noNumber;
    }

    /** Returns the number at a scale of at most 18, rounded half away from zero, or {@link Long#MIN_VALUE} if that is no plain matter. */
    long toExact(int scale) {
        int shift = scale - places;
        if (digits < 0 || shift < -Type.Decimal.MAX_LONG_PRECISION) {
            return Long.MIN_VALUE;
        }
        long factor = Numbers.powerOfTen(Math.abs(shift));
        long scaled = shift < 0 ? Rounding.divide(digits, factor, RoundingMode.HALF_UP) : digits * factor;
        if (shift > 0 && (scaled < 0 || Math.multiplyHigh(digits, factor) != 0)) {
            return Long.MIN_VALUE;
        }
        return negative ? -scaled : scaled;
    }

    /** Takes the text that was scanned. Where both operands are exact, one division rounds correctly. */
    double toDouble(Buffer data, long start, int length) {
        if (digits < 0 || digits > EXACT_IN_DOUBLE || places > Type.Decimal.MAX_LONG_PRECISION) {
            return NumberInput.parseDouble(widen(data, start, length), 0, length, true);
        }
        double value = (double) digits / Numbers.powerOfTen(places);
        return negative ? -value : value;
    }

    float toFloat(Buffer data, long start, int length) {
        if (digits < 0 || digits > EXACT_IN_FLOAT || places > PLACES_EXACT_IN_FLOAT) {
            return NumberInput.parseFloat(widen(data, start, length), 0, length, true);
        }
        float value = (float) digits / Numbers.powerOfTen(places);
        return negative ? -value : value;
    }

    private char[] widen(Buffer data, long start, int length) {
        for (int i = 0; i < length; i++) {
            chars[i] = (char) data.byteAt(start + i);
        }
        return chars;
    }
}
