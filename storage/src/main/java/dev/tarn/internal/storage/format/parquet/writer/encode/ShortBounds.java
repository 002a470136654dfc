package dev.tarn.internal.storage.format.parquet.writer.encode;

import java.util.Arrays;

/** Shortens the least and greatest of some bytes to bounds that still enclose them: {@code abc} gives {@code ab} and {@code ac}. */
public final class ShortBounds {
    private ShortBounds() {}

    /** Returns a bound at or below a value, which is UTF-8 if that is {@code text}. */
    public static byte[] lower(byte[] least, int mostBytes, boolean text) {
        return least.length <= mostBytes ? least : Arrays.copyOf(least, endAtOrBefore(least, mostBytes, text));
    }

    /** Returns the value itself if nothing shorter is above it. */
    public static byte[] upper(byte[] greatest, int mostBytes, boolean text) {
        if (greatest.length <= mostBytes) {
            return greatest;
        }
        for (int end = endAtOrBefore(greatest, mostBytes, text);
                end > 0;
                end = endAtOrBefore(greatest, end - 1, text)) {
            byte last = greatest[end - 1];
            // In UTF-8, these two are the highest bytes that may end a character of their kind.
            if (last != (byte) 0xFF && !(text && (last == 0x7F || last == (byte) 0xBF))) {
                byte[] bound = Arrays.copyOf(greatest, end);
                bound[end - 1]++;
                return bound;
            }
        }
        return greatest;
    }

    private static int endAtOrBefore(byte[] value, int position, boolean text) {
        int end = position;
        while (text && end > 0 && (value[end] & 0xC0) == 0x80) {
            end--;
        }
        return end;
    }
}
