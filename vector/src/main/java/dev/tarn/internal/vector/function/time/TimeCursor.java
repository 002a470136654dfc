package dev.tarn.internal.vector.function.time;

import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Numbers;

/**
 * Reads the usual spellings of a time straight from UTF-8 bytes. For one thread.
 *
 * <p>It is only the quick way: whatever it is {@link #UNSURE} of goes to {@link TimeParser} or {@link TimeFormat}, which define what is read.
 */
public final class TimeCursor {
    /** Stands in for a result that only the general parser can give. */
    public static final long UNSURE = Long.MIN_VALUE;

    static final int END = -1;
    static final int NO_OFFSET = Integer.MIN_VALUE;

    /** Nanoseconds end a little beyond this. */
    private static final long MOST_SECONDS_IN_NANOS = 9_000_000_000L;

    private static final int LONGEST_TEXT = 128;

    private final byte[] text = new byte[LONGEST_TEXT];
    private int at;
    private int end;

    /** Starts on a text, or returns false if it is too long. */
    boolean open(Buffer data, long start, int length) {
        at = 0;
        end = Math.min(length, LONGEST_TEXT);
        data.read(start, text, 0, end);
        return length == end;
    }

    /** Reads {@code 2026-03-01}, and returns its day or {@link #UNSURE}. */
    public long isoDate(Buffer data, long start, int length) {
        long days = open(data, start, length) ? date() : UNSURE;
        return at == end || (days != UNSURE && isoTime(days, Type.Timestamp.PLAIN, ZoneOffsets.UTC) != UNSURE)
                ? days
                : UNSURE;
    }

    /** Reads {@code 2026-03-01}, perhaps followed by the likes of {@code T10:00:00.5+08:00}, and returns its ticks or {@link #UNSURE}. */
    public long isoTimestamp(Buffer data, long start, int length, Type.Timestamp type, ZoneOffsets offsets) {
        long days = open(data, start, length) ? date() : UNSURE;
        if (days == UNSURE) {
            return UNSURE;
        }
        return at == end
                ? ticks(days * Ticks.SECONDS_PER_DAY, 0, NO_OFFSET, type, offsets)
                : isoTime(days, type, offsets);
    }

    /** Reads the likes of {@code 10:00:00.5}, and returns nanoseconds or {@link #UNSURE}. */
    public long timeOfDay(Buffer data, long start, int length) {
        if (!open(data, start, length) || end < 8 || text[2] != ':' || text[5] != ':') {
            return UNSURE;
        }
        at = 8;
        int seconds = secondOfDay(pair(0), pair(3), pair(6));
        int nanos = accept('.') ? fraction(9) : 0;
        return (seconds | nanos) < 0 || at < end ? UNSURE : seconds * Ticks.NANOS_PER_SECOND + nanos;
    }

    @PerValue
    private long date() {
        if (end < 10 || (text[4] != '-' && text[4] != '/') || text[7] != text[4]) {
            return UNSURE;
        }
        at = 10;
        int century = pair(0);
        int year = pair(2);
        return (century | year) < 0 ? UNSURE : days(century * 100 + year, pair(5), pair(8));
    }

    private long isoTime(long days, Type.Timestamp type, ZoneOffsets offsets) {
        if (end < 16 || (text[10] != ' ' && text[10] != 'T') || text[13] != ':') {
            return UNSURE;
        }
        boolean hasSeconds = end >= 19 && text[16] == ':';
        at = hasSeconds ? 19 : 16;
        int seconds = secondOfDay(pair(11), pair(14), hasSeconds ? pair(17) : 0);
        int nanos = hasSeconds && accept('.') ? fraction(9) : 0;
        boolean zoned = at < end;
        int offset = zoned ? offset() : NO_OFFSET;
        return (seconds | nanos) < 0 || at < end || (zoned && offset == NO_OFFSET)
                ? UNSURE
                : ticks(days * Ticks.SECONDS_PER_DAY + seconds, nanos, offset, type, offsets);
    }

    /** Returns a negative number unless there are two digits. */
    private int pair(int index) {
        int tens = text[index] - '0';
        int ones = text[index + 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : 10 * tens + ones;
    }

    /** Returns {@link #UNSURE} if there is no such date. */
    static long days(int year, int month, int day) {
        return month < 1 || month > 12 || day < 1 || (day > 28 && day > Civil.lengthOfMonth(year, month))
                ? UNSURE
                : Civil.days(year, month, day);
    }

    /** Returns -1 if there is no such time. */
    static int secondOfDay(int hour, int minute, int second) {
        return (hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59
                ? -1
                : hour * 3_600 + minute * 60 + second;
    }

    /** As {@link TimeParser.Reading#toTicks}, for years of four digits. */
    @PerValue
    static long ticks(long reading, int nanos, int offset, Type.Timestamp type, ZoneOffsets offsets) {
        long seconds = !type.zoned() ? reading : reading - (offset == NO_OFFSET ? offsets.atReading(reading) : offset);
        return type.countsNanos() && Math.abs(seconds) > MOST_SECONDS_IN_NANOS
                ? UNSURE
                : Ticks.of(seconds, nanos, type);
    }

    void rewind() {
        at = 0;
    }

    /** Returns the next byte, unsigned, or {@link #END}. */
    int peek() {
        return at < end ? text[at] & 0xFF : END;
    }

    void skip() {
        at++;
    }

    boolean accept(char expected) {
        if (peek() != expected) {
            return false;
        }
        at++;
        return true;
    }

    /** Reads a text of one byte just as it stands, unless spaces follow. Else it reads nothing. */
    @PerValue
    boolean acceptSeparator(byte[] separator) {
        if (separator.length != 1 || at + 1 >= end || text[at] != separator[0] || text[at + 1] == ' ') {
            return false;
        }
        at++;
        return true;
    }

    /** Reads two or four digits. If there are fewer, it reads none and returns a negative number. */
    @PerValue
    int digits(int count) {
        if (end - at < count) {
            return -1;
        }
        int upper = count == 4 ? pair(at) : 0;
        int lower = pair(at + count - 2);
        if ((upper | lower) < 0) {
            return -1;
        }
        at += count;
        return 100 * upper + lower;
    }

    /** Returns -1 if there are too few digits. */
    @PerValue
    int number(int leastDigits, int mostDigits) {
        int start = at;
        int stop = Math.min(end, start + mostDigits);
        int number = 0;
        int next = start;
        for (; next < stop && text[next] >= '0' && text[next] <= '9'; next++) {
            number = number * 10 + text[next] - '0';
        }
        at = next;
        return next - start < leastDigits ? -1 : number;
    }

    /** Returns nanoseconds, or a negative number if there is no digit. */
    int fraction(int mostDigits) {
        int start = at;
        int digits = number(1, mostDigits);
        return digits * (int) Numbers.powerOfTen(9 - (at - start));
    }

    /** Reads one of some words of letters, in any case, and returns its index or -1. */
    int word(byte[][] words) {
        for (int i = 0; i < words.length; i++) {
            if (isAt(words[i])) {
                at += words[i].length;
                return i;
            }
        }
        return -1;
    }

    @PerValue
    private boolean isAt(byte[] word) {
        if (end - at < word.length) {
            return false;
        }
        int differences = (text[at] ^ word[0]) | (text[at + 1] ^ word[1]);
        for (int i = 2; i < word.length && (differences & ~0x20) == 0; i++) {
            differences |= text[at + i] ^ word[i];
        }
        return (differences & ~0x20) == 0;
    }

    /** Reads {@code Z}, {@code +08}, {@code +0530} or {@code -05:30}, and returns seconds or {@link #NO_OFFSET}. */
    int offset() {
        if (accept('Z')) {
            return 0;
        }
        int sign = accept('+') ? 1 : accept('-') ? -1 : 0;
        int hours = number(2, 2);
        int minutes = accept(':') || atDigit() ? number(2, 2) : 0;
        return sign == 0 || (hours | minutes) < 0 || hours > 17 || minutes > 59 || atDigit() || peek() == ':'
                ? NO_OFFSET
                : sign * (hours * 3_600 + minutes * 60);
    }

    private boolean atDigit() {
        return peek() >= '0' && peek() <= '9';
    }
}
