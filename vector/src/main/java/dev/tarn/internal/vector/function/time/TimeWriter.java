package dev.tarn.internal.vector.function.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.vector.function.text.TextBuilder;
import java.util.stream.Stream;

/** Writes times by the codes of {@code strftime}. For one thread, and one {@link TextBuilder}. */
public final class TimeWriter {
    private static final byte[][] MONTHS = TimeCodes.names('B');
    private static final byte[][] SHORT_MONTHS = TimeCodes.names('b');
    private static final byte[][] WEEKDAYS = TimeCodes.names('A');
    private static final byte[][] SHORT_WEEKDAYS = TimeCodes.names('a');

    private final TimeCodes.Part[] parts;
    private final ZoneOffsets offsets;
    private final byte[] zoneName;

    /** The seconds for which the text stays the same, or 0 if it shows fractions. Logs come in long runs of equal text. */
    private final long grain;

    private long runStart;
    private int runOffset;

    TimeWriter(String format, ZoneOffsets offsets) {
        this.parts = TimeCodes.parts(format).toArray(TimeCodes.Part[]::new);
        this.offsets = offsets;
        this.zoneName = offsets.zone().getId().getBytes(UTF_8);
        this.grain = Stream.of(parts).mapToLong(part -> grain(part.code())).reduce(Ticks.SECONDS_PER_DAY, Math::min);
    }

    private static long grain(char code) {
        return switch (code) {
            case 'g', 'f', 'n' -> 0;
            case 'S' -> 1;
            case 'M' -> 60;
            case 'H', 'I', 'p' -> 3_600;
            default -> Ticks.SECONDS_PER_DAY;
        };
    }

    /** Writes the time so long after 1970 began in UTC. */
    public void write(long epochSeconds, int nanos, TextBuilder text) {
        int offset = offsets.atInstant(epochSeconds);
        long reading = epochSeconds + offset;
        if (Long.compareUnsigned(reading - runStart, grain) < 0 && offset == runOffset && text.repeatLast()) {
            return;
        }
        long days = Math.floorDiv(reading, Ticks.SECONDS_PER_DAY);
        int seconds = (int) (reading - days * Ticks.SECONDS_PER_DAY);
        runStart = grain <= 1 ? reading : reading - seconds % (int) grain;
        runOffset = offset;
        long date = Civil.date(days);
        for (TimeCodes.Part part : parts) {
            switch (part.code()) {
                case TimeCodes.LITERAL -> text.append(part.literal().array());
                case 'Y' -> text.appendNumber(Civil.year(date), 4);
                case 'm' -> putTwo(Civil.month(date), part, text);
                case 'd' -> putTwo(Civil.day(date), part, text);
                case 'H' -> putTwo(seconds / 3_600, part, text);
                case 'M' -> putTwo(seconds / 60 % 60, part, text);
                case 'S' -> putTwo(seconds % 60, part, text);
                case 'g' -> text.appendNumber(nanos / 1_000_000, 3);
                case 'f' -> text.appendNumber(nanos / 1_000, 6);
                case 'n' -> text.appendNumber(nanos, 9);
                case 'I' -> putTwo((seconds / 3_600 + 11) % 12 + 1, part, text);
                case 'p' -> text.append(seconds < 12 * 3_600 ? 'A' : 'P').append('M');
                case 'z' -> TimePrinter.putOffset(offset, text);
                case 'Z' -> text.append(zoneName);
                default -> putOfDate(part, days, date, text);
            }
        }
    }

    private static void putOfDate(TimeCodes.Part part, long days, long date, TextBuilder text) {
        int weekday = Civil.dayOfWeek(days);
        switch (part.code()) {
            case 'y' -> putTwo((int) Math.abs(Civil.year(date) % 100), part, text);
            case 'j' -> text.appendNumber(Civil.dayOfYear(days), part.padded() ? 3 : 1);
            case 'b' -> text.append(SHORT_MONTHS[Civil.month(date) - 1]);
            case 'B' -> text.append(MONTHS[Civil.month(date) - 1]);
            case 'a' -> text.append(SHORT_WEEKDAYS[weekday - 1]);
            case 'A' -> text.append(WEEKDAYS[weekday - 1]);
            case 'u' -> text.appendNumber(weekday, 1);
            case 'w' -> text.appendNumber(weekday % 7, 1);
            case 'U' -> putTwo((Civil.dayOfYear(days) + 6 - weekday % 7) / 7, part, text);
            case 'W' -> putTwo((Civil.dayOfYear(days) + 7 - weekday) / 7, part, text);
            case 'V' -> putTwo(Civil.isoWeek(days), part, text);
            case 'G' -> text.appendNumber(Civil.isoYear(days), 4);
            default -> throw new IllegalStateException("%" + part.code() + " cannot be written");
        }
    }

    private static void putTwo(int number, TimeCodes.Part part, TextBuilder text) {
        if (part.padded() || number > 9) {
            text.appendTwoDigits(number);
        } else {
            text.append((char) ('0' + number));
        }
    }
}
