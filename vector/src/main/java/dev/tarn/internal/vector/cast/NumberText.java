package dev.tarn.internal.vector.cast;

import dev.tarn.internal.vector.kernel.Numbers;
import dev.tarn.internal.vector.type.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers to and from text. Parsing gives null for text that is no number. */
final class NumberText {
    /** Far more digits than any type keeps; {@link BigDecimal} takes quadratic time over them. */
    private static final int LONGEST_NUMBER = 2_000;

    private static final Pattern NUMBER = Pattern.compile("[-+]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?+\\d{1,8})?");

    private NumberText() {}

    static @Nullable Object parseExact(String text, Type type) {
        if (type.isInteger() && isShortInteger(text)) {
            long value = Long.parseLong(text);
            return value >= Numbers.min(type) && value <= Numbers.max(type) ? value : null;
        }
        return isNumber(text) ? Numbers.fit(new BigDecimal(text), type) : null;
    }

    static @Nullable Double parseFloating(String text, Type type) {
        if (isNumber(text)) {
            return type == Type.Scalar.FLOAT ? Float.parseFloat(text) : Double.parseDouble(text);
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan", "+nan", "-nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> null;
        };
    }

    private static boolean isNumber(String text) {
        return text.length() <= LONGEST_NUMBER && NUMBER.matcher(text).matches();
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
        BigDecimal digits = shortest(value, type == Type.Scalar.FLOAT).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        if (exponent >= -4 && exponent < 16) {
            return digits.setScale(Math.max(1, digits.scale()), RoundingMode.UNNECESSARY)
                    .toPlainString();
        }
        return digits.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    /** Before Java 19, {@code toString} now and then gives a digit too many. */
    private static BigDecimal shortest(double value, boolean single) {
        BigDecimal printed = new BigDecimal(single ? Float.toString((float) value) : Double.toString(value));
        int alwaysExact = single ? 6 : 15;
        if (printed.precision() <= alwaysExact) {
            return printed;
        }
        BigDecimal exact = new BigDecimal(value);
        for (int digits = alwaysExact; ; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if ((single ? rounded.floatValue() : rounded.doubleValue()) == value) {
                return rounded;
            }
        }
    }
}
