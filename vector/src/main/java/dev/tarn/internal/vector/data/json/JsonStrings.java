package dev.tarn.internal.vector.data.json;

import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.HexFormat;

/** The insides of JSON strings, and their escapes. */
final class JsonStrings {
    /** A backslash and a letter of these stands for the character at the same place in {@link #MEANINGS}. */
    static final String LETTERS = "\"\\bfnrt/";

    static final String MEANINGS = "\"\\\b\f\n\r\t/";

    private static final int UNICODE_ESCAPE = 6;
    private static final long ONES = 0x0101_0101_0101_0101L;

    private JsonStrings() {}

    /** Returns where the first quote, backslash or control character is, or else {@code end}. */
    @PerValue
    static long findSpecial(Buffer data, long from, long end) {
        for (long at = from; ; at += Long.BYTES) {
            long special = specials(wordAt(data, at, end));
            if (special != 0) {
                return at + (Long.numberOfTrailingZeros(special) >>> 3);
            }
        }
    }

    /** Returns a word whose lowest byte that is not 0 is at the first quote, backslash or control character. */
    static long specials(long word) {
        // Flipping one bit moves the quote next to the control characters, so that one subtraction finds them all.
        long low = (word ^ 0x02 * ONES) - 0x21 * ONES;
        long backslashes = (word ^ '\\' * ONES) - ONES;
        return (low | backslashes) & ~word & (ONES << 7);
    }

    /** Returns eight bytes, with zeros for those from {@code end} on. */
    static long wordAt(Buffer data, long at, long end) {
        return at <= end - Long.BYTES ? data.longAt(at) : data.bytesAt(at, (int) (end - at));
    }

    /** Returns the length of the escape whose backslash is at {@code at}, or 0 if it is none. */
    static int escapeLength(Buffer data, long at, long end) {
        int letter = at + 1 < end ? data.byteAt(at + 1) : 0;
        if (letter != 'u') {
            return LETTERS.indexOf(letter) < 0 ? 0 : 2;
        }
        for (long digit = at + 2; digit < at + UNICODE_ESCAPE; digit++) {
            if (digit >= end || !HexFormat.isHexDigit(data.byteAt(digit))) {
                return 0;
            }
        }
        return UNICODE_ESCAPE;
    }

    /** Counts the UTF-16 characters that a valid string stands for. */
    static int countChars(Buffer data, long from, long end) {
        int count = 0;
        for (long at = from; at < end; ) {
            int b = data.byteAt(at) & 0xFF;
            count += b >= 0xF0 ? 2 : (b & 0xC0) == 0x80 ? 0 : 1;
            at += b == '\\' ? escapeLength(data, at, end) : 1;
        }
        return count;
    }

    /** Writes what a valid string stands for, which is never longer, and returns where that ends. Half a surrogate pair becomes ?. */
    static long unescape(Buffer data, long from, long end, Buffer into, long offset) {
        long at = from;
        long to = offset;
        while (at < end) {
            if (data.byteAt(at) != '\\') {
                long plain = findSpecial(data, at, end) - at;
                into.write(to, data, at, plain);
                at += plain;
                to += plain;
            } else if (data.byteAt(at + 1) != 'u') {
                into.putByteAt(to++, (byte) MEANINGS.charAt(LETTERS.indexOf(data.byteAt(at + 1))));
                at += 2;
            } else {
                char unit = codeUnit(data, at);
                at += UNICODE_ESCAPE;
                int codePoint = Character.isSurrogate(unit) ? '?' : unit;
                if (Character.isHighSurrogate(unit) && isLowSurrogate(data, at, end)) {
                    codePoint = Character.toCodePoint(unit, codeUnit(data, at));
                    at += UNICODE_ESCAPE;
                }
                to = encode(codePoint, into, to);
            }
        }
        return to;
    }

    private static boolean isLowSurrogate(Buffer data, long at, long end) {
        return at < end
                && data.byteAt(at) == '\\'
                && data.byteAt(at + 1) == 'u'
                && Character.isLowSurrogate(codeUnit(data, at));
    }

    private static char codeUnit(Buffer data, long escape) {
        int unit = 0;
        for (int i = 2; i < UNICODE_ESCAPE; i++) {
            unit = unit << 4 | HexFormat.fromHexDigit(data.byteAt(escape + i));
        }
        return (char) unit;
    }

    private static long encode(int codePoint, Buffer into, long at) {
        if (codePoint < 0x80) {
            into.putByteAt(at, (byte) codePoint);
            return at + 1;
        }
        int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        into.putByteAt(at, (byte) (0xFF80 >> following | codePoint >> (6 * following)));
        for (int i = 1; i <= following; i++) {
            into.putByteAt(at + i, (byte) (0x80 | (codePoint >> (6 * (following - i)) & 0x3F)));
        }
        return at + 1 + following;
    }
}
