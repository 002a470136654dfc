package dev.tarn.internal.vector.function.format;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.ShortestDecimal;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Arrays;

/** The decimal digits of a number's absolute value, which is {@code 0.digits × 10^point}. Doubles are rounded from their exact value, half to even. */
final class Digits {
    /** Up to so many, a logarithm that is off by a hair changes no digit. */
    private static final int MOST_QUICK_DIGITS = 12;

    private static final int MOST_OF_A_LONG = 19;

    private final ShortestDecimal shortest = new ShortestDecimal(Type.Scalar.DOUBLE);
    private byte[] digits = new byte[MOST_OF_A_LONG];
    private int count;
    private int point;

    /** Returns how many digits there are, without the zeros at the end. */
    int count() {
        return count;
    }

    /** Returns how many digits stand before the point. For zero that is 1. */
    int point() {
        return point;
    }

    /** Gives zeros before the first digit and after the last. */
    char at(int index) {
        return index >= 0 && index < count ? (char) digits[index] : '0';
    }

    /** Takes a number that is not negative, of whose digits so many lie behind the point. */
    void set(long unscaled, int places) {
        count = unscaled == 0 ? 0 : Numbers.countDigits(unscaled);
        long rest = unscaled;
        for (int i = count - 1; i >= 0; i--, rest /= 10) {
            digits[i] = (byte) ('0' + rest % 10);
        }
        place(places);
    }

    void set(BigDecimal size) {
        byte[] text = size.unscaledValue().toString().getBytes(StandardCharsets.US_ASCII);
        digits = Arrays.copyOf(text, Math.max(MOST_OF_A_LONG, text.length));
        count = size.signum() == 0 ? 0 : text.length;
        place(size.scale());
    }

    void setShortest(double size) {
        if (shortest.find(size)) {
            set(shortest.digits(), shortest.places());
        } else {
            set(new BigDecimal(ValueText.format(size, Type.Scalar.DOUBLE, ZoneOffset.UTC)));
        }
    }

    void setToPlaces(double size, int places) {
        if (!setQuickly(size, places)) {
            BigDecimal exact = new BigDecimal(size);
            set(exact.setScale(Math.min(places, exact.scale()), RoundingMode.HALF_EVEN));
        }
    }

    void setSignificant(double size, int wanted) {
        if (size == 0) {
            set(0, 0);
        } else if (wanted > MOST_QUICK_DIGITS || !setQuickly(size, wanted - 1 - (int) Math.floor(Math.log10(size)))) {
            set(new BigDecimal(size).round(new MathContext(wanted, RoundingMode.HALF_EVEN)));
        }
    }

    /** One product decides, unless it was itself rounded to a midpoint. Then its error does. */
    private boolean setQuickly(double size, int places) {
        if (places < 0 || places > Type.Decimal.MAX_LONG_PRECISION) {
            return false;
        }
        double factor = (double) Numbers.powerOfTen(places);
        double scaled = size * factor;
        if (scaled >= 0x1p52) {
            return false;
        }
        double error = scaled - Math.floor(scaled) == 0.5 ? Math.fma(size, factor, -scaled) : 0;
        set((long) (error == 0 ? Math.rint(scaled) : error > 0 ? Math.ceil(scaled) : Math.floor(scaled)), places);
        return true;
    }

    private void place(int places) {
        point = count == 0 ? 1 : count - places;
        while (count > 0 && digits[count - 1] == '0') {
            count--;
        }
    }
}
