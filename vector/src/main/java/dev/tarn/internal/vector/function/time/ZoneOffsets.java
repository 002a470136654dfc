package dev.tarn.internal.vector.function.time;

import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Type;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A zone's offsets from UTC as a table, where {@link ZoneRules} would make several objects for each answer. All is in seconds. */
public final class ZoneOffsets {
    private static final Instant FIRST = Instant.parse("1700-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("2100-01-01T00:00:00Z");

    /** Only zones whose clocks have changed are kept, of which there are some hundreds. */
    private static final Map<ZoneId, ZoneOffsets> TABLES = new ConcurrentHashMap<>();

    static final ZoneOffsets UTC = new ZoneOffsets(ZoneOffset.UTC);

    private final ZoneId zone;
    private final long tableEnd;

    /** Each offset holds from an instant on, and from a reading of the clock on. */
    private final int[] offsets;

    private final long[] instants;
    private final long[] readings;

    /** From these on, it holds for the first occurrence of a reading too. */
    private final long[] firstReadings;

    private ZoneOffsets(ZoneId zone) {
        ZoneRules rules = zone.getRules();
        List<ZoneOffsetTransition> changes = Stream.iterate(
                        rules.nextTransition(FIRST),
                        change -> change != null && change.getInstant().isBefore(LAST),
                        change -> rules.nextTransition(change.getInstant()))
                .toList();
        this.zone = zone;
        tableEnd = rules.isFixedOffset() ? Long.MAX_VALUE : LAST.getEpochSecond() - Ticks.SECONDS_PER_DAY;
        offsets = new int[changes.size() + 1];
        instants = new long[offsets.length];
        readings = new long[offsets.length];
        firstReadings = new long[offsets.length];
        offsets[0] = rules.getOffset(FIRST).getTotalSeconds();
        for (int i = 1; i < offsets.length; i++) {
            offsets[i] = changes.get(i - 1).getOffsetAfter().getTotalSeconds();
            instants[i] = changes.get(i - 1).toEpochSecond();
            readings[i] = instants[i] + offsets[i];
            firstReadings[i] = instants[i] + Math.max(offsets[i - 1], offsets[i]);
        }
    }

    public static ZoneOffsets of(ZoneId zone) {
        return zone.getRules().isFixedOffset() ? new ZoneOffsets(zone) : TABLES.computeIfAbsent(zone, ZoneOffsets::new);
    }

    /** Returns the offsets by which a type's values are shown, which for a plain one are all zero. */
    public static ZoneOffsets of(Type.Timestamp type, ZoneId zone) {
        return type.zoned() ? of(zone) : UTC;
    }

    public ZoneId zone() {
        return zone;
    }

    public int atInstant(long seconds) {
        return seconds < tableEnd
                ? offsets[period(instants, seconds)]
                : zone.getRules().getOffset(Instant.ofEpochSecond(seconds)).getTotalSeconds();
    }

    /** Returns what to subtract from a reading of the clock to get its instant, as {@link Ticks#ofClock} does. */
    public int atReading(long seconds) {
        return seconds < tableEnd
                ? offsets[period(readings, seconds)]
                : (int) (seconds
                        - firstOccurrence(seconds).withLaterOffsetAtOverlap().toEpochSecond());
    }

    /** Does the same, but of a reading that occurs twice it takes the earlier, as {@link LocalDateTime#atZone} does. */
    int atFirstReading(long seconds) {
        return seconds < tableEnd
                ? offsets[period(firstReadings, seconds)]
                : (int) (seconds - firstOccurrence(seconds).toEpochSecond());
    }

    /** Returns what the clock shows at an instant. */
    long reading(long seconds) {
        return seconds + atInstant(seconds);
    }

    private ZonedDateTime firstOccurrence(long reading) {
        return LocalDateTime.ofEpochSecond(reading, 0, ZoneOffset.UTC).atZone(zone);
    }

    /** A binary search without branches to mispredict. The first period has no start. */
    @PerValue
    private static int period(long[] starts, long seconds) {
        int low = 0;
        for (int size = starts.length; size > 1; size -= size >>> 1) {
            int half = size >>> 1;
            low += half & (int) ((starts[low + half] - 1 - seconds) >> 63);
        }
        return low;
    }
}
