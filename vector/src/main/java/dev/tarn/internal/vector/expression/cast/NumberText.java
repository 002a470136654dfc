package dev.tarn.internal.vector.expression.cast;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.text.TextBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers to and from text. Parsing gives null for text that is no number. */
final class NumberText {
    /** Far more digits than any type keeps; {@link BigDecimal} takes quadratic time over them. */
    private static final int LONGEST_NUMBER = 2_000;

    private static final int LOWEST_PLAIN_EXPONENT = -4;
    private static final int HIGHEST_PLAIN_EXPONENT = 15;

    private static final Pattern NUMBER = Pattern.compile("[-+]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?+\\d{1,8})?");

    private static final Pattern GROUPING = Pattern.compile("(?<=\\d)_(?=\\d)");
    private static final Pattern HEXADECIMAL_OR_BINARY = Pattern.compile("(?i)0(?:x[0-9a-f]{1,64}|b[01]{1,64})");

    private NumberText() {}

    static @Nullable Object parseExact(String text, Type type) {
        if (type.isInteger() && isShortInteger(text)) {
            long value = Long.parseLong(text);
            return value >= Numbers.min(type) && value <= Numbers.max(type) ? value : null;
        }
        BigDecimal number = type.isInteger() ? parseForInteger(text) : parseDecimal(text);
        return number == null ? null : Numbers.fit(number, type);
    }

    /** Reads a number that is yet to be rounded to an integer, and so may be hexadecimal or binary too. */
    static @Nullable BigDecimal parseForInteger(String text) {
        if (!HEXADECIMAL_OR_BINARY.matcher(text).matches()) {
            return parseDecimal(text);
        }
        int radix = Character.toLowerCase(text.charAt(1)) == 'x' ? 16 : 2;
        return new BigDecimal(new BigInteger(text.substring(2), radix));
    }

    private static @Nullable BigDecimal parseDecimal(String text) {
        String number = number(text);
        return number == null ? null : new BigDecimal(number);
    }

    static @Nullable Double parseFloating(String text, Type type) {
        String number = number(text);
        if (number != null) {
            return type == Type.Scalar.FLOAT ? Float.parseFloat(number) : Double.parseDouble(number);
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan", "+nan", "-nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> null;
        };
    }

    /** Returns a number without the underscores that may group its digits, or null if the text is none. */
    private static @Nullable String number(String text) {
        if (text.length() > LONGEST_NUMBER) {
            return null;
        }
        String plain = text.indexOf('_') < 0 ? text : GROUPING.matcher(text).replaceAll("");
        return NUMBER.matcher(plain).matches() ? plain : null;
    }

    private static boolean isShortInteger(String text) {
        int first = text.startsWith("-") ? 1 : 0;
        boolean digits = text.length() > first && text.length() <= Type.Decimal.MAX_LONG_PRECISION;
        for (int i = first; digits && i < text.length(); i++) {
            digits = text.charAt(i) >= '0' && text.charAt(i) <= '9';
        }
        return digits;
    }

    /** Writes the fewest digits that read back as the same value, with an exponent outside 1e-4 to 1e16. */
    static String formatFloating(double value, Type type) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
        }
        if (value == 0) {
            return Double.toString(value);
        }
        BigDecimal digits = new BigDecimal(shortest(value, type)).stripTrailingZeros();
        if (digits.precision() == 2) {
            // Java writes two digits where one would do, which shows among the very smallest numbers.
            BigDecimal one = digits.round(new MathContext(1)).stripTrailingZeros();
            digits = (type == Type.Scalar.FLOAT ? one.floatValue() : one.doubleValue()) == value ? one : digits;
        }
        int exponent = digits.precision() - digits.scale() - 1;
        if (exponent >= LOWEST_PLAIN_EXPONENT && exponent <= HIGHEST_PLAIN_EXPONENT) {
            return digits.setScale(Math.max(1, digits.scale()), RoundingMode.UNNECESSARY)
                    .toPlainString();
        }
        return digits.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    /** Writes what {@link #formatFloating} does. */
    static void putFloating(double value, Type type, ShortestDecimal decimal, TextBuilder text) {
        if (!decimal.find(value)) {
            text.append(formatFloating(value, type));
            return;
        }
        if (Double.doubleToRawLongBits(value) < 0) {
            text.append('-');
        }
        long digits = decimal.digits();
        int places = decimal.places();
        int exponent = Numbers.countDigits(digits) - 1 - places;
        if (exponent < LOWEST_PLAIN_EXPONENT || exponent > HIGHEST_PLAIN_EXPONENT) {
            while (digits % 10 == 0) {
                digits /= 10;
            }
            text.appendDecimal(digits, Numbers.countDigits(digits) - 1)
                    .append('e')
                    .appendTwoDigits(exponent < 0 ? '-' : '+', Math.abs(exponent));
        } else if (places > 0) {
            text.appendDecimal(digits, places).trimZeros();
        } else {
            text.appendNumber(digits * Numbers.powerOfTen(-places), 1)
                    .append('.')
                    .append('0');
        }
    }

    /** Before Java 19, {@code toString} now and then gives a digit too many. */
    private static String shortest(double value, Type type) {
        return type == Type.Scalar.FLOAT
                ? NumberOutput.toString((float) value, true)
                : NumberOutput.toString(value, true);
    }
}
