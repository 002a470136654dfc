package dev.tarn.internal.vector.expression.cast;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A scalar type of DuckDB's that only a cast knows: it checks the value, and gives it in a type that holds all of them. */
public enum CheckedType {
    UTINYINT(Scalar.SMALLINT, 8),
    USMALLINT(Scalar.INTEGER, 16),
    UINTEGER(Scalar.BIGINT, 32),
    // Only the decimal that is the sum of BIGINTs divides and shifts as an integer.
    UBIGINT(Numbers.sumType(Scalar.BIGINT), 64),
    UHUGEINT(Numbers.sumType(Scalar.BIGINT), 128),
    HUGEINT(Numbers.sumType(Scalar.BIGINT), 127),
    UUID(Scalar.VARCHAR, 128);

    private static final int DIGITS_OF_LONG = 16;
    private static final int MOST_DIGITS = 39;
    private static final Pattern UUID_DIGITS = Pattern.compile("\\p{XDigit}{32}");

    @SuppressWarnings("ImmutableEnumChecker") // Types are immutable.
    private final Type holder;

    private final int bits;

    CheckedType(Type holder, int bits) {
        this.holder = holder;
        this.bits = bits;
    }

    public Type holder() {
        return holder;
    }

    public boolean takes(Type from) {
        return this == UUID
                ? from == Scalar.VARCHAR || from == Scalar.VARBINARY || from == Scalar.VARIANT || from == Scalar.NULL
                : Coercion.isCastable(from, holder);
    }

    boolean holds(long value) {
        return value < 0 ? this == HUGEINT : bits >= Long.SIZE || value >> bits == 0;
    }

    /** Returns null for a value that the type lacks. One that only its holder lacks is an error, even for TRY_CAST. */
    @Nullable
    Object convert(Object value, Type from) {
        if (this == UUID) {
            return uuid((Bytes) value, from);
        }
        BigInteger whole = whole(value, from);
        // A literal of 39 digits is a DOUBLE, which may have been rounded up to the bound.
        boolean rounded = bits > Long.SIZE && value instanceof Double;
        if (whole == null || (whole.signum() < 0 && this != HUGEINT) || whole.bitLength() > bits + (rounded ? 1 : 0)) {
            return null;
        }
        Object held = Numbers.fit(new BigDecimal(whole), holder);
        if (held == null) {
            throw new TarnException(
                    ErrorKind.OUT_OF_RANGE, "A %s of more than 38 digits is not supported: %s.".formatted(this, whole));
        }
        return held;
    }

    private static @Nullable BigInteger whole(Object value, Type from) {
        if (value instanceof Double number) {
            return Double.isFinite(number) ? new BigDecimal(Math.rint(number)).toBigInteger() : null;
        }
        BigDecimal exact = from == Scalar.VARCHAR
                ? NumberText.parseForInteger(value.toString().strip())
                : Numbers.toBigDecimal(value, from);
        // Rounding would take very long for an exponent like that of 1e999999999.
        long digits =
                exact == null ? Long.MAX_VALUE : exact.signum() == 0 ? -1 : (long) exact.precision() - exact.scale();
        if (exact == null || digits > MOST_DIGITS) {
            return null;
        }
        return digits < 0
                ? BigInteger.ZERO
                : exact.setScale(0, RoundingMode.HALF_UP).toBigInteger();
    }

    private static @Nullable Bytes uuid(Bytes value, Type from) {
        String text = from == Scalar.VARCHAR ? value.toString() : HexFormat.of().formatHex(value.array());
        boolean braced = text.startsWith("{") && text.endsWith("}");
        String digits = (braced ? text.substring(1, text.length() - 1) : text).replace("-", "");
        if (!UUID_DIGITS.matcher(digits).matches()) {
            return null;
        }
        return Bytes.utf8(new java.util.UUID(
                        HexFormat.fromHexDigitsToLong(digits, 0, DIGITS_OF_LONG),
                        HexFormat.fromHexDigitsToLong(digits, DIGITS_OF_LONG, 2 * DIGITS_OF_LONG))
                .toString());
    }
}
