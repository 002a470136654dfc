package dev.tarn.internal.vector.data.json;

import static dev.tarn.internal.vector.data.json.JsonScanner.FAILED;
import static dev.tarn.internal.vector.data.json.JsonScanner.peek;
import static dev.tarn.internal.vector.data.json.JsonScanner.skipSpace;

import dev.tarn.internal.vector.data.memory.Buffer;

/**
 * Walks JSON once, where it lies, checks all of it and notes each token on a tape.
 *
 * <p>The syntax is RFC 8259's, and besides a comma before a closing bracket and the numbers of {@link JsonKind#NON_FINITE}.
 */
final class JsonWalker {
    /*
     * There is no stack. While an object or an array is open, its token's extent says how far back its parent's token is.
     */

    private static final int MAX_DEPTH = 1000;
    private static final int NO_BRACKET = -2;

    private final Buffer tape;
    private final JsonScanner scanner;

    JsonWalker(Buffer tape, JsonScanner scanner) {
        this.scanner = scanner;
        this.tape = tape;
    }

    /** Writes tokens from {@code first} on, and returns the index behind the last, or FAILED. */
    int walk(Buffer data, long start, long end, int first) {
        if (end - start > Tokens.MAX_OFFSET) {
            return scanner.fail("it is longer than 512 MB", start);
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
                    long quote = c == '"'
                            ? scanner.endOfName(data, at + 1, end)
                            : scanner.fail("a name in quotes is expected", at);
                    if (quote < 0) {
                        return FAILED;
                    }
                    tape.setLong(next++, Tokens.of(scanner.kind(), at + 1 - start, quote - at - 1));
                    at = quote + 1;
                    if (peek(data, at, end) != ':') {
                        at = skipSpace(data, at, end);
                        if (peek(data, at, end) != ':') {
                            return scanner.fail("a colon is expected", at);
                        }
                    }
                    c = peek(data, ++at, end);
                    if (c <= ' ') {
                        at = skipSpace(data, at, end);
                        c = peek(data, at, end);
                    }
                }
                if (c == '"') {
                    long quote = scanner.endOfString(data, at + 1, end, Tokens.STRING);
                    if (quote < 0) {
                        return FAILED;
                    }
                    tape.setLong(next++, Tokens.of(scanner.kind(), at + 1 - start, quote - at - 1));
                    at = quote + 1;
                } else if (c == '{' || c == '[') {
                    if (++depth > MAX_DEPTH) {
                        return scanner.fail("it is nested more than " + MAX_DEPTH + " deep", at);
                    }
                    tape.setLong(next, Tokens.of(c == '{' ? Tokens.OBJECT : Tokens.ARRAY, at++ - start, next - open));
                    open = next++;
                    closer = c == '{' ? '}' : ']';
                    continue;
                } else {
                    long behind = scanner.endOfBare(data, at, end, c);
                    if (behind < 0) {
                        return FAILED;
                    }
                    tape.setLong(next++, Tokens.of(scanner.kind(), at - start, behind - at));
                    at = behind;
                }
            }
            if (depth == 0) {
                at = skipSpace(data, at, end);
                return at == end ? next : scanner.fail("more follows its end", at);
            }
            c = peek(data, at, end);
            if (c <= ' ') {
                at = skipSpace(data, at, end);
                c = peek(data, at, end);
            }
            if (c == ',') {
                at++;
            } else if (c != closer) {
                return scanner.fail(closer == '}' ? "a comma or } is expected" : "a comma or ] is expected", at);
            }
        }
    }
}
