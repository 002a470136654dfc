package dev.tarn.internal.vector.function.format;

import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.function.text.TextBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/** One number as a placeholder asks for it, before it is padded. */
final class Numeral {
    private static final int DEFAULT_PRECISION = 6;
    private static final int LOWEST_PLAIN_EXPONENT = -4;
    private static final int MOST_PLAIN_DIGITS = 16;

    private byte[] text = new byte[64];
    private int length;
    private int prefixLength;

    int length() {
        return length;
    }

    /** Returns the length of the sign and the mark of the base, which zeros go behind. */
    int prefixLength() {
        return prefixLength;
    }

    @PerValue
    void copy(int from, int until, TextBuilder out) {
        for (int i = from; i < until; i++) {
            out.append(text[i]);
        }
    }

    void setWord(String word) {
        length = 0;
        prefixLength = 0;
        put(word);
    }

    void setInteger(long value, Placeholder placeholder, int precision, Digits digits) {
        int bits = bitsPerDigit(placeholder.style());
        if (bits > 0) {
            // Read as unsigned, the absolute value is right for the lowest long too.
            boolean signed = value < 0 && !placeholder.asInC();
            long size = signed ? -value : value;
            int count = Math.max(1, (Long.SIZE - Long.numberOfLeadingZeros(size) + bits - 1) / bits);
            beginInBase(signed, value == 0, count, placeholder, precision);
            for (int i = count - 1; i >= 0; i--) {
                put(cased(Character.forDigit((int) (size >>> (i * bits)) & ((1 << bits) - 1), 1 << bits), placeholder));
            }
        } else if (value == Long.MIN_VALUE || isScientific(placeholder.style())) {
            setInteger(BigInteger.valueOf(value), placeholder, precision, digits);
        } else {
            digits.set(Math.abs(value), 0);
            setWhole(value < 0, placeholder, precision, digits);
        }
    }

    void setInteger(BigInteger value, Placeholder placeholder, int precision, Digits digits) {
        int bits = bitsPerDigit(placeholder.style());
        if (bits > 0) {
            String spelled = value.abs().toString(1 << bits);
            beginInBase(value.signum() < 0, false, spelled.length(), placeholder, precision);
            spelled.chars().forEach(c -> put(cased((char) c, placeholder)));
        } else if (isScientific(placeholder.style())) {
            setFloating(value.doubleValue(), placeholder, precision, digits);
        } else {
            digits.set(new BigDecimal(value.abs()));
            setWhole(value.signum() < 0, placeholder, precision, digits);
        }
    }

    void setFloating(double value, Placeholder placeholder, int precision, Digits digits) {
        begin(Double.compare(value, 0) < 0, placeholder);
        double size = Math.abs(value);
        char style = Character.toLowerCase(placeholder.style());
        int wanted = precision < 0 ? DEFAULT_PRECISION : precision;
        if (!Double.isFinite(value)) {
            (Double.isNaN(value) ? "nan" : "inf").chars().forEach(c -> put(cased((char) c, placeholder)));
        } else if (style == 'f') {
            digits.setToPlaces(size, wanted);
            putPlain(digits, wanted, placeholder);
        } else if (style == 'e') {
            digits.setSignificant(size, wanted + 1);
            putScientific(digits, wanted, placeholder);
        } else if (style == 0 && precision < 0) {
            digits.setShortest(size);
            putGeneral(digits, MOST_PLAIN_DIGITS, digits.count(), 1, placeholder);
        } else {
            int significant = Math.max(1, wanted);
            digits.setSignificant(size, significant);
            boolean keepsZeros = placeholder.alternate() || (style == 0 && precision > 0);
            // DuckDB drops the zeros of a plain fraction all the same.
            boolean fraction =
                    digits.point() <= 0 && digits.point() > LOWEST_PLAIN_EXPONENT && !placeholder.alternate();
            putGeneral(
                    digits,
                    significant,
                    keepsZeros && !fraction ? significant : digits.count(),
                    keepsZeros ? 1 : 0,
                    placeholder);
        }
    }

    private void setWhole(boolean negative, Placeholder placeholder, int precision, Digits digits) {
        begin(negative, placeholder);
        if (Character.toLowerCase(placeholder.style()) == 'f') {
            putPlain(digits, precision < 0 ? DEFAULT_PRECISION : precision, placeholder);
        } else {
            putZeros(precision - digits.point());
            putWhole(digits, placeholder.separator());
        }
    }

    private void begin(boolean negative, Placeholder placeholder) {
        length = 0;
        if (negative || placeholder.sign() != 0) {
            put(negative ? '-' : placeholder.sign());
        }
        prefixLength = length;
    }

    private void beginInBase(boolean negative, boolean zero, int count, Placeholder placeholder, int precision) {
        begin(negative, placeholder);
        boolean octal = placeholder.style() == 'o';
        if (placeholder.alternate() && !(zero && (octal || placeholder.asInC())) && !(octal && precision > count)) {
            put('0');
            if (!octal) {
                put(placeholder.style());
            }
        }
        prefixLength = length;
        putZeros(precision - count);
    }

    /** Writes {@code shown} digits, with an exponent if the number is tiny or has more than {@code mostWhole} before its point. */
    private void putGeneral(Digits digits, int mostWhole, int shown, int leastPlaces, Placeholder placeholder) {
        if (digits.point() <= LOWEST_PLAIN_EXPONENT || digits.point() > mostWhole) {
            putScientific(digits, shown - 1, placeholder);
        } else {
            putPlain(digits, Math.max(leastPlaces, shown - digits.point()), placeholder);
        }
    }

    private void putPlain(Digits digits, int places, Placeholder placeholder) {
        putWhole(digits, placeholder.separator());
        if (places > 0 || placeholder.alternate()) {
            put(placeholder.separator() == '.' ? ',' : '.');
        }
        for (int i = 0; i < places; i++) {
            put(digits.at(digits.point() + i));
        }
    }

    private void putWhole(Digits digits, char separator) {
        int point = digits.point();
        for (int i = Math.min(0, point - 1); i < point; i++) {
            if (separator != 0 && i > 0 && (point - i) % 3 == 0) {
                put(separator);
            }
            put(digits.at(i));
        }
    }

    private void putScientific(Digits digits, int places, Placeholder placeholder) {
        for (int i = 0; i <= places; i++) {
            if (i == 1) {
                put(placeholder.separator() == '.' ? ',' : '.');
            }
            put(digits.at(i));
        }
        int exponent = Math.abs(digits.point() - 1);
        put(cased('e', placeholder));
        put(digits.point() < 1 ? '-' : '+');
        for (int unit = exponent < 100 ? 10 : 100; unit > 0; unit /= 10) {
            put((char) ('0' + exponent / unit % 10));
        }
    }

    private void putZeros(int count) {
        for (int i = 0; i < count; i++) {
            put('0');
        }
    }

    private void put(String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            put(ascii.charAt(i));
        }
    }

    private void put(char ascii) {
        if (length == text.length) {
            text = Arrays.copyOf(text, 2 * length);
        }
        text[length++] = (byte) ascii;
    }

    private static char cased(char letter, Placeholder placeholder) {
        return Character.isUpperCase(placeholder.style()) ? Character.toUpperCase(letter) : letter;
    }

    private static boolean isScientific(char style) {
        return "eEgG".indexOf(style) >= 0;
    }

    /** Returns 0 for a decimal style. */
    private static int bitsPerDigit(char style) {
        return switch (style) {
            case 'b', 'B' -> 1;
            case 'o' -> 3;
            case 'x', 'X' -> 4;
            default -> 0;
        };
    }
}
