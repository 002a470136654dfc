package dev.tarn.internal.jdbc;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Converts between {@code java.time} and the older classes of {@code java.sql}, which pin a wall-clock reading to a zone. */
@SuppressWarnings("JavaUtilDate")
final class JdbcValues {
    private JdbcValues() {}

    static @Nullable Object fromLegacy(@Nullable Object value) {
        if (value instanceof Timestamp timestamp) {
            return timestamp.toLocalDateTime();
        }
        if (value instanceof Date date) {
            return date.toLocalDate();
        }
        if (value instanceof Time time) {
            return time.toLocalTime().withNano(Math.floorMod(time.getTime(), 1000) * 1_000_000);
        }
        return value;
    }

    /** Returns what a clock in the calendar's zone reads at a moment, to the millisecond. */
    static LocalDateTime wallClock(java.util.Date moment, Calendar calendar) {
        return LocalDateTime.ofInstant(
                Instant.ofEpochMilli(moment.getTime()), calendar.getTimeZone().toZoneId());
    }

    static Date date(LocalDate date, @Nullable Calendar calendar) {
        return new Date(timestamp(date.atStartOfDay(), calendar).getTime());
    }

    static Time time(LocalTime time, @Nullable Calendar calendar) {
        return new Time(timestamp(time.atDate(LocalDate.EPOCH), calendar).getTime());
    }

    static Timestamp timestamp(LocalDateTime time, @Nullable Calendar calendar) {
        return calendar == null
                ? Timestamp.valueOf(time)
                : Timestamp.from(time.atZone(calendar.getTimeZone().toZoneId()).toInstant());
    }

    /** Returns a count for the older methods, which have only an int for it. */
    static int count(long count) {
        return (int) Math.min(count, Integer.MAX_VALUE);
    }
}
