package dev.tarn.internal.vector.data.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.List;

/**
 * Finds where a name or a scalar ends, a word at a time, and checks it on the way. Text that is not JSON is common in logs, so it costs no
 * exception: a method returns {@link #FAILED} instead.
 */
final class JsonScanner {
    static final int FAILED = -1;
    static final int MAX_DIGITS = 1000;

    private static final int MAX_NAME_CHARS = 50_000;
    private static final int END = -1;
    private static final long ONES = 0x0101_0101_0101_0101L;

    private static final List<Word> WORDS = List.of(
            new Word("true", JsonKind.TRUE),
            new Word("false", JsonKind.FALSE),
            new Word("null", JsonKind.NULL),
            new Word("NaN", JsonKind.NON_FINITE),
            new Word("Infinity", JsonKind.NON_FINITE),
            new Word("-Infinity", JsonKind.NON_FINITE),
            new Word("+Infinity", JsonKind.NON_FINITE),
            new Word("-INF", JsonKind.NON_FINITE),
            new Word("+INF", JsonKind.NON_FINITE));

    private String problem = "";
    private long problemAt;

    private int kind;

    private static final class Word {
        final byte[] spelling;
        final JsonKind kind;

        Word(String spelling, JsonKind kind) {
            this.spelling = spelling.getBytes(US_ASCII);
            this.kind = kind;
        }
    }

    /** Returns the kind of the name or the scalar whose end was last found, as {@link Tokens} has it. */
    int kind() {
        return kind;
    }

    /** Returns why it last failed. */
    String problem() {
        return problem;
    }

    /** Returns where in its buffer it last failed. */
    long problemAt() {
        return problemAt;
    }

    long endOfName(Buffer data, long from, long end) {
        long quote = endOfString(data, from, end, Tokens.NAME);
        return quote - from > MAX_NAME_CHARS && JsonStrings.countChars(data, from, quote) > MAX_NAME_CHARS
                ? fail("a name is longer than " + MAX_NAME_CHARS + " characters", from)
                : quote;
    }

    /** Returns where the closing quote is. */
    long endOfString(Buffer data, long from, long end, int plainKind) {
        long at = JsonStrings.findSpecial(data, from, end);
        if (peek(data, at, end) == '"') {
            kind = plainKind;
            return at;
        }
        kind = plainKind | Tokens.ESCAPED;
        return endOfEscapedString(data, at, end);
    }

    private long endOfEscapedString(Buffer data, long from, long end) {
        long at = from;
        while (peek(data, at, end) == '\\') {
            int length = JsonStrings.escapeLength(data, at, end);
            if (length == 0) {
                return fail("an escape is not understood", at);
            }
            at = JsonStrings.findSpecial(data, at + length, end);
        }
        if (at == end) {
            return fail("a closing quote is expected", at);
        }
        return data.byteAt(at) == '"' ? at : fail("a control character is not escaped", at);
    }

    /** Returns where a number or a word ends, given its first byte. */
    long endOfBare(Buffer data, long from, long end, int first) {
        return first <= '9' ? endOfNumber(data, from, end, first) : endOfWord(data, from, end);
    }

    private long endOfNumber(Buffer data, long from, long end, int first) {
        long whole = first == '-' ? from + 1 : from;
        long at = skipDigits(data, whole, end);
        long digits = at - whole;
        if (digits == 0) {
            return endOfWord(data, from, end);
        }
        if (data.byteAt(whole) == '0' && digits > 1) {
            return fail("a number has a leading zero", from);
        }
        kind = Tokens.INTEGER;
        int c = peek(data, at, end);
        if (c == '.') {
            long fraction = at + 1;
            at = skipDigits(data, fraction, end);
            if (at == fraction) {
                return fail("a digit is expected", at);
            }
            digits += at - fraction;
            kind = Tokens.REAL;
            c = peek(data, at, end);
        }
        if (c == 'e' || c == 'E') {
            c = peek(data, at + 1, end);
            long exponent = c == '+' || c == '-' ? at + 2 : at + 1;
            at = skipDigits(data, exponent, end);
            if (at == exponent) {
                return fail("a digit is expected", at);
            }
            digits += at - exponent;
            kind = Tokens.REAL;
        }
        return digits > MAX_DIGITS ? fail("a number has more than " + MAX_DIGITS + " digits", from) : at;
    }

    private long endOfWord(Buffer data, long from, long end) {
        for (int i = 0; i < WORDS.size(); i++) {
            Word word = WORDS.get(i);
            int matched = 0;
            while (matched < word.spelling.length && peek(data, from + matched, end) == word.spelling[matched]) {
                matched++;
            }
            if (matched == word.spelling.length) {
                kind = Tokens.code(word.kind);
                return from + matched;
            }
        }
        return fail("a value is expected", from);
    }

    @PerValue
    private static long skipDigits(Buffer data, long from, long end) {
        for (long at = from; ; at += Long.BYTES) {
            long others = nonDigits(JsonStrings.wordAt(data, at, end));
            if (others != 0) {
                return at + (Long.numberOfTrailingZeros(others) >>> 3);
            }
        }
    }

    /** Returns a word whose lowest byte that is not 0 is at the first byte that is no digit. */
    static long nonDigits(long word) {
        long values = word ^ '0' * ONES;
        return ((values + (0x80 - 10) * ONES) | values) & (ONES << 7);
    }

    static long skipSpace(Buffer data, long from, long end) {
        long at = from;
        while (at < end && isSpace(data.byteAt(at))) {
            at++;
        }
        return at;
    }

    private static boolean isSpace(byte b) {
        return b == ' ' || b == '\n' || b == '\t' || b == '\r';
    }

    static int peek(Buffer data, long at, long end) {
        return at < end ? data.byteAt(at) & 0xFF : END;
    }

    int fail(String why, long at) {
        problem = why;
        problemAt = at;
        return FAILED;
    }
}
