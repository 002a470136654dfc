package dev.tarn.internal.vector.data.json;

import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * A document without its scalars, by which others like it are read without parsing. One program writes the rows of a log, so most differ
 * in nothing else.
 *
 * <p>{@code {"a":1,"b":["x"]}} leaves three gaps around its scalars: <code>{"a":</code>, {@code ,"b":[} and <code>]}</code>. Text
 * that has the same gaps, and a valid scalar between each two, is JSON, and has the same tokens at other offsets.
 */
final class JsonShape {
    static final int MAX_TOKENS = 2048;
    static final int MAX_BYTES = 32 << 10;

    /** Whole words are read, which may reach so far into whatever follows the text. */
    private static final int OVERRUN = 3 * Long.BYTES;

    private static final int STEP = 4;
    private static final int NO_SCALAR = -1;
    private static final AtomicLong IDS = new AtomicLong();

    private final long id = IDS.incrementAndGet();

    /** For each piece of a gap, of up to 8 bytes: those bytes, their mask, their number, and the token of the scalar behind them. */
    private final long[] steps;

    /** Each with its offset within its gap. Of a scalar's only the kind is used. */
    private final long[] tokens;

    /** Takes the tokens of an object or an array that is within the limits. */
    JsonShape(Buffer data, long start, int length, Buffer tape, int first, int count) {
        LongStream.Builder newSteps = LongStream.builder();
        this.tokens = new long[count];
        int gap = 0;
        for (int i = 0; i < count; i++) {
            long token = tape.getLong(first + i);
            tokens[i] = Tokens.moved(token, -gap);
            if (Tokens.isScalar(token)) {
                addSteps(data, start + gap, start + Tokens.offset(token) - quoteLength(token), i, newSteps);
                gap = endOf(token);
            }
        }
        addSteps(data, start + gap, start + length, NO_SCALAR, newSteps);
        this.steps = newSteps.build().toArray();
    }

    private static int quoteLength(long scalar) {
        return Tokens.kind(scalar) == Tokens.STRING ? 1 : 0;
    }

    private static int endOf(long scalar) {
        return Tokens.offset(scalar) + Tokens.extent(scalar) + quoteLength(scalar);
    }

    private static void addSteps(Buffer data, long from, long end, int scalar, LongStream.Builder steps) {
        for (long at = from; at < end; at += Long.BYTES) {
            long bytes = Math.min(Long.BYTES, end - at);
            steps.add(JsonStrings.wordAt(data, at, end))
                    .add(-1L >>> (Long.SIZE - bytes * Byte.SIZE))
                    .add(bytes)
                    .add(at + bytes == end ? scalar : NO_SCALAR);
        }
    }

    /** Returns a number that no other shape has, and that is not 0. */
    long id() {
        return id;
    }

    int tokenCount() {
        return tokens.length;
    }

    /** Writes the tokens of the names and brackets between those that {@link #match} wrote. */
    void complete(Buffer tape, int first) {
        int gap = 0;
        for (int i = 0; i < tokens.length; i++) {
            if (Tokens.isScalar(tokens[i])) {
                gap = endOf(tape.getLong(first + i));
            } else {
                tape.setLong(first + i, Tokens.moved(tokens[i], gap));
            }
        }
    }

    /** Returns whether text has this shape, and if so writes the tokens of its scalars. The tape must have room for all tokens. */
    boolean match(Buffer data, long start, long end, Buffer tape, int first, JsonScanner scanner) {
        if (end > data.capacity() - OVERRUN || end - start > Tokens.MAX_OFFSET) {
            return false;
        }
        long[] steps = this.steps;
        long at = start;
        // With < the JIT takes this for a counted loop, and makes it a third slower.
        for (int i = 0; i != steps.length; i += STEP) {
            if (((data.longAt(at) ^ steps[i]) & steps[i + 1]) != 0) {
                return false;
            }
            at += steps[i + 2];
            if (at >= end) {
                return at == end && i + STEP == steps.length;
            }
            int scalar = (int) steps[i + 3];
            if (scalar == NO_SCALAR) {
                continue;
            }
            long token;
            if (data.byteAt(at) == '"') {
                long from = at + 1;
                at = skipPlain(data, from, end);
                int kind = Tokens.STRING;
                if (data.byteAt(at) != '"') {
                    at = scanner.endOfString(data, from, end, Tokens.STRING);
                    kind = scanner.kind();
                }
                if (at < 0) {
                    return false;
                }
                token = Tokens.of(kind, from - start, at++ - from);
            } else {
                long from = at;
                at = skipDigits(data, from, end);
                int kind = Tokens.INTEGER;
                boolean usual = at > from && (at == from + 1 || data.byteAt(from) != '0');
                if (data.byteAt(at) == '.') {
                    long fraction = at + 1;
                    at = skipDigits(data, fraction, end);
                    usual &= at > fraction;
                    kind = Tokens.REAL;
                }
                if (!usual || at - from > JsonScanner.MAX_DIGITS || (data.byteAt(at) | 0x20) == 'e') {
                    at = scanner.endOfBare(data, from, end, data.byteAt(from) & 0xFF);
                    kind = scanner.kind();
                }
                if (at < 0) {
                    return false;
                }
                token = Tokens.of(kind, from - start, at - from);
            }
            tape.setLong(first + scalar, token);
        }
        return false;
    }

    /** As {@link #skipDigits}, it may stop up to a word past the end, where no step then matches. */
    @PerValue
    private static long skipPlain(Buffer data, long from, long end) {
        long at = from;
        long stops;
        while ((stops = JsonStrings.specials(data.longAt(at))) == 0) {
            at += Long.BYTES;
            if (at >= end) {
                return end;
            }
        }
        return at + (Long.numberOfTrailingZeros(stops) >>> 3);
    }

    @PerValue
    private static long skipDigits(Buffer data, long from, long end) {
        long at = from;
        long stops;
        while ((stops = JsonScanner.nonDigits(data.longAt(at))) == 0) {
            at += Long.BYTES;
            if (at >= end) {
                return end;
            }
        }
        return at + (Long.numberOfTrailingZeros(stops) >>> 3);
    }
}
