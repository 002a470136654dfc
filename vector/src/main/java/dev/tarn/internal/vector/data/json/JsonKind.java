package dev.tarn.internal.vector.data.json;

/** What a token of a {@link JsonDocument} is. Containers come first, and scalars last. */
public enum JsonKind {
    OBJECT,
    ARRAY,
    END_OBJECT,
    END_ARRAY,
    /** The name of a member. Its value is the next token. */
    NAME,
    STRING,
    /** A number with neither a fraction nor an exponent, of up to 1,000 digits. */
    INTEGER,
    /** A number with a fraction or an exponent. */
    REAL,
    /** {@code NaN}, {@code Infinity} with or without a sign, {@code +INF} or {@code -INF}. */
    NON_FINITE,
    TRUE,
    FALSE,
    NULL;

    public boolean isContainer() {
        return this == OBJECT || this == ARRAY;
    }

    public boolean isNumber() {
        return this == INTEGER || this == REAL || this == NON_FINITE;
    }

    public boolean isBoolean() {
        return this == TRUE || this == FALSE;
    }
}
