package dev.tarn.explorer;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static java.time.temporal.ChronoUnit.MONTHS;
import static java.time.temporal.ChronoUnit.SECONDS;
import static java.time.temporal.ChronoUnit.YEARS;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The round stretch of time that one bar of a histogram covers. */
record BucketWidth(int amount, ChronoUnit unit) {
    private static final int MOST_BUCKETS = 80;

    /** From where {@code time_bucket} counts months and years, and two days later, on a Monday, all else. */
    private static final LocalDateTime ORIGIN = LocalDateTime.of(2000, 1, 1, 0, 0);

    private static final List<BucketWidth> ALL = Stream.of(
                    widths(SECONDS, 1, 2, 5, 10, 15, 30),
                    widths(MINUTES, 1, 2, 5, 10, 15, 30),
                    widths(HOURS, 1, 2, 3, 6, 12),
                    widths(DAYS, 1, 2, 7, 14),
                    widths(MONTHS, 1, 3, 6),
                    widths(YEARS, 1, 2, 5, 10, 50, 200, 1000, 10_000))
            .flatMap(Function.identity())
            .toList();

    private static Stream<BucketWidth> widths(ChronoUnit unit, int... amounts) {
        return IntStream.of(amounts).mapToObj(amount -> new BucketWidth(amount, unit));
    }

    /** Returns the narrowest that gives a period few enough bars. */
    static BucketWidth fitting(LocalDateTime from, LocalDateTime to) {
        Duration least = Duration.between(from, to).dividedBy(MOST_BUCKETS);
        return ALL.stream()
                .filter(width ->
                        width.unit.getDuration().multipliedBy(width.amount).compareTo(least) >= 0)
                .findFirst()
                .orElse(ALL.get(ALL.size() - 1));
    }

    /** Returns the start of a time's bucket, as {@code time_bucket} does. */
    LocalDateTime floor(LocalDateTime time) {
        LocalDateTime origin = unit == MONTHS || unit == YEARS ? ORIGIN : ORIGIN.plusDays(2);
        LocalDateTime near = origin.plus(unit.between(origin, time) / amount * amount, unit);
        return near.isAfter(time) ? near.minus(amount, unit) : near;
    }

    LocalDateTime next(LocalDateTime start) {
        return start.plus(amount, unit);
    }

    String interval() {
        return "INTERVAL %s %s".formatted(amount, unitName().toUpperCase(Locale.ROOT));
    }

    /** Returns what follows "per": {@code hour}, or {@code 6 hours}. */
    String description() {
        return amount == 1 ? unitName() : amount + " " + unitName() + "s";
    }

    private String unitName() {
        return unit.name().substring(0, unit.name().length() - 1).toLowerCase(Locale.ROOT);
    }
}
