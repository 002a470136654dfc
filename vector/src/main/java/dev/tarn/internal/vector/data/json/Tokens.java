package dev.tarn.internal.vector.data.json;

/**
 * Packs a token into a word. From the low end: its kind in 4 bits, whether it has escapes in 1, its offset within the document in
 * 29, and its extent in 29. The extent of an object or an array is how many tokens later it ends; any other's is its length in bytes.
 */
@SuppressWarnings("EnumOrdinal") // A tape is never stored.
final class Tokens {
    static final int OBJECT = JsonKind.OBJECT.ordinal();
    static final int ARRAY = JsonKind.ARRAY.ordinal();
    static final int END_OBJECT = JsonKind.END_OBJECT.ordinal();
    static final int END_ARRAY = JsonKind.END_ARRAY.ordinal();
    static final int NAME = JsonKind.NAME.ordinal();
    static final int STRING = JsonKind.STRING.ordinal();
    static final int INTEGER = JsonKind.INTEGER.ordinal();
    static final int REAL = JsonKind.REAL.ordinal();

    /** Added to the kind of a name or a string. */
    static final int ESCAPED = 1 << 4;

    static final int MAX_OFFSET = (1 << 29) - 1;

    private static final int OFFSET_SHIFT = 5;
    private static final int EXTENT_SHIFT = 34;

    private Tokens() {}

    static long of(int kind, long offset, long extent) {
        return kind | offset << OFFSET_SHIFT | extent << EXTENT_SHIFT;
    }

    /** Returns the token with another offset. */
    static long moved(long token, long bytes) {
        return token + (bytes << OFFSET_SHIFT);
    }

    static int code(JsonKind kind) {
        return kind.ordinal();
    }

    static int kind(long token) {
        return (int) token & (ESCAPED - 1);
    }

    static boolean isScalar(long token) {
        return kind(token) >= STRING;
    }

    static boolean isEscaped(long token) {
        return (token & ESCAPED) != 0;
    }

    static int offset(long token) {
        return (int) (token >>> OFFSET_SHIFT) & MAX_OFFSET;
    }

    static int extent(long token) {
        return (int) (token >>> EXTENT_SHIFT);
    }
}
