package dev.tarn.internal.vector.data.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.List;

/**
 * Walks JSON once, where it lies, checks all of it and notes each token on a tape.
 *
 * <p>The syntax is RFC 8259's, and besides a comma before a closing bracket and the numbers of {@link JsonKind#NON_FINITE}.
 */
final class JsonWalker {
    /*
     * There is no stack. While an object or an array is open, its token's extent says how far back its parent's token is.
     *
     * Text that is not JSON is common in logs, so it costs no exception. A method that finds where a token ends returns FAILED instead.
     */

    static final int FAILED = -1;

    private static final int MAX_DEPTH = 1000;
    private static final int MAX_DIGITS = 1000;
    private static final int MAX_NAME_CHARS = 50_000;
    private static final int END = -1;
    private static final int NO_BRACKET = -2;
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

    private final Buffer tape;
    private String problem = "";
    private long problemAt;

    /** The kind of the scalar or the name whose end was last found. */
    private int kind;

    private static final class Word {
        final byte[] spelling;
        final JsonKind kind;

        Word(String spelling, JsonKind kind) {
            this.spelling = spelling.getBytes(US_ASCII);
            this.kind = kind;
        }
    }

    JsonWalker(Buffer tape) {
        this.tape = tape;
    }

    /** Returns why the last walk failed. */
    String problem() {
        return problem;
    }

    /** Returns where in its buffer the last walk failed. */
    long problemAt() {
        return problemAt;
    }

    /** Writes tokens from {@code first} on, and returns the index behind the last, or {@link #FAILED}. */
    int walk(Buffer data, long start, long end, int first) {
        if (end - start > Tokens.MAX_OFFSET) {
            return fail("it is longer than 512 MB", start);
        }
        int next = first;
        int open = first;
        int depth = 0;
        int closer = NO_BRACKET;
        long at = start;
        while (true) {
            tape.ensure((next + 2L) * Long.BYTES);
            int c = peek(data, at, end);
            if (c <= ' ') {
                at = skipSpace(data, at, end);
                c = peek(data, at, end);
            }
            if (c == closer) {
                long opening = tape.getLong(open);
                tape.setLong(open, Tokens.of(Tokens.kind(opening), Tokens.offset(opening), next - open));
                tape.setLong(next++, Tokens.of(c == '}' ? Tokens.END_OBJECT : Tokens.END_ARRAY, at++ - start, 1));
                open -= Tokens.extent(opening);
                closer = --depth == 0 ? NO_BRACKET : Tokens.kind(tape.getLong(open)) == Tokens.OBJECT ? '}' : ']';
            } else {
                if (closer == '}') {
                    long quote = c == '"' ? endOfName(data, at + 1, end) : fail("a name in quotes is expected", at);
                    if (quote < 0) {
                        return FAILED;
                    }
                    tape.setLong(next++, Tokens.of(kind, at + 1 - start, quote - at - 1));
                    at = quote + 1;
                    if (peek(data, at, end) != ':') {
                        at = skipSpace(data, at, end);
                        if (peek(data, at, end) != ':') {
                            return fail("a colon is expected", at);
                        }
                    }
                    c = peek(data, ++at, end);
                    if (c <= ' ') {
                        at = skipSpace(data, at, end);
                        c = peek(data, at, end);
                    }
                }
                if (c == '"') {
                    long quote = endOfString(data, at + 1, end, Tokens.STRING);
                    if (quote < 0) {
                        return FAILED;
                    }
                    tape.setLong(next++, Tokens.of(kind, at + 1 - start, quote - at - 1));
                    at = quote + 1;
                } else if (c == '{' || c == '[') {
                    if (++depth > MAX_DEPTH) {
                        return fail("it is nested more than " + MAX_DEPTH + " deep", at);
                    }
                    tape.setLong(next, Tokens.of(c == '{' ? Tokens.OBJECT : Tokens.ARRAY, at++ - start, next - open));
                    open = next++;
                    closer = c == '{' ? '}' : ']';
                    continue;
                } else {
                    long behind = c <= '9' ? endOfNumber(data, at, end, c) : endOfWord(data, at, end);
                    if (behind < 0) {
                        return FAILED;
                    }
                    tape.setLong(next++, Tokens.of(kind, at - start, behind - at));
                    at = behind;
                }
            }
            if (depth == 0) {
                at = skipSpace(data, at, end);
                return at == end ? next : fail("more follows its end", at);
            }
            c = peek(data, at, end);
            if (c <= ' ') {
                at = skipSpace(data, at, end);
                c = peek(data, at, end);
            }
            if (c == ',') {
                at++;
            } else if (c != closer) {
                return fail(closer == '}' ? "a comma or } is expected" : "a comma or ] is expected", at);
            }
        }
    }

    private long endOfName(Buffer data, long from, long end) {
        long quote = endOfString(data, from, end, Tokens.NAME);
        return quote - from > MAX_NAME_CHARS && JsonStrings.countChars(data, from, quote) > MAX_NAME_CHARS
                ? fail("a name is longer than " + MAX_NAME_CHARS + " characters", from)
                : quote;
    }

    /** Returns where the closing quote is. */
    private long endOfString(Buffer data, long from, long end, int plainKind) {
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

    private static long skipDigits(Buffer data, long from, long end) {
        for (long at = from; ; at += Long.BYTES) {
            long values = JsonStrings.wordAt(data, at, end) ^ '0' * ONES;
            long others = ((values + (0x80 - 10) * ONES) | values) & (ONES << 7);
            if (others != 0) {
                return at + (Long.numberOfTrailingZeros(others) >>> 3);
            }
        }
    }

    private static long skipSpace(Buffer data, long from, long end) {
        long at = from;
        while (at < end && isSpace(data.byteAt(at))) {
            at++;
        }
        return at;
    }

    private static boolean isSpace(byte b) {
        return b == ' ' || b == '\n' || b == '\t' || b == '\r';
    }

    private static int peek(Buffer data, long at, long end) {
        return at < end ? data.byteAt(at) & 0xFF : END;
    }

    private int fail(String why, long at) {
        problem = why;
        problemAt = at;
        return FAILED;
    }
}
