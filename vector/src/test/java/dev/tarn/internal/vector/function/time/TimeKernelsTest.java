package dev.tarn.internal.vector.function.time;

import static dev.tarn.internal.vector.data.type.Type.Timestamp.PLAIN;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.ZONED;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.ZONED_NANOS;
import static dev.tarn.internal.vector.testing.KernelRuns.anyLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.text.TextBuilder;
import dev.tarn.internal.vector.testing.KernelRuns;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.IsoFields;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What works on numbers and bytes agrees with {@code java.time}. */
class TimeKernelsTest {
    private static final int ROWS = Integer.getInteger("tarn.kernel.rows", 400);
    private static final ZoneId ZONE = ZoneId.of("Australia/Lord_Howe");

    private final Random random = new Random(1);

    @Test
    void theCalendar() {
        for (int i = 0; i < 5 * ROWS; i++) {
            long days = anyLong(random) % Integer.MAX_VALUE;
            int months = random.nextInt(-50, 50);
            LocalDate expected = LocalDate.ofEpochDay(days);
            long date = Civil.date(days);
            assertThat(new long[] {
                        Civil.year(date),
                        Civil.month(date),
                        Civil.day(date),
                        Civil.dayOfWeek(days),
                        Civil.dayOfYear(days),
                        Civil.isoYear(days),
                        Civil.isoWeek(days),
                        Civil.plusMonths(days, months)
                    })
                    .isEqualTo(new long[] {
                        expected.getYear(),
                        expected.getMonthValue(),
                        expected.getDayOfMonth(),
                        expected.getDayOfWeek().getValue(),
                        expected.getDayOfYear(),
                        expected.get(IsoFields.WEEK_BASED_YEAR),
                        expected.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
                        expected.plusMonths(months).toEpochDay()
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"America/New_York", "Australia/Lord_Howe", "Pacific/Apia", "Asia/Kolkata", "-03:30"})
    void offsetsAroundEachChangeOfTheClocks(String name) {
        ZoneId zone = ZoneId.of(name);
        ZoneOffsets offsets = ZoneOffsets.of(zone);
        for (int i = 0; i < ROWS; i++) {
            Instant instant = Instant.ofEpochSecond(random.nextLong(-4_000_000_000L, 5_000_000_000L));
            ZoneOffsetTransition change = zone.getRules().nextTransition(instant);
            long near = change == null ? instant.getEpochSecond() : change.toEpochSecond();
            long seconds = near + 1_800L * random.nextInt(-4, 4) - random.nextInt(2);
            ZonedDateTime shown = Instant.ofEpochSecond(seconds).atZone(zone);
            assertThat(offsets.atInstant(seconds)).isEqualTo(shown.getOffset().getTotalSeconds());
            LocalDateTime local = shown.toLocalDateTime().plusMinutes(30L * random.nextInt(-2, 3));
            long reading = local.toEpochSecond(ZoneOffset.UTC);
            assertThat(reading - offsets.atReading(reading))
                    .isEqualTo(local.atZone(zone).withLaterOffsetAtOverlap().toEpochSecond());
            assertThat(reading - offsets.atFirstReading(reading))
                    .isEqualTo(local.atZone(zone).toEpochSecond());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"America/Havana", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia"})
    void arithmeticAroundEachChangeOfTheClocks(String name) {
        ZoneId zone = ZoneId.of(name);
        for (CalendarUnit unit : List.of(CalendarUnit.HOUR, CalendarUnit.DAY, CalendarUnit.MONTH)) {
            checkNearChanges(zone, TimeArithmetic.truncate(unit, true, zone), micros -> {
                ZonedDateTime clock = Ticks.toClock(micros, ZONED, zone);
                LocalDateTime start = Ticks.toLocal(unit.truncate(Ticks.ofLocal(clock.toLocalDateTime())));
                return Ticks.of(
                        ZonedDateTime.ofLocal(start, zone, clock.getOffset()).toInstant(), ZONED);
            });
        }
        checkNearChanges(
                zone,
                TimeArithmetic.shift(ZONED, CalendarUnit.DAY, -1, zone),
                micros -> Ticks.ofClock(
                        Ticks.toClock(micros, ZONED, zone).toLocalDateTime().minusDays(1), ZONED, zone));
        checkNearChanges(
                zone,
                TimeArithmetic.shift(ZONED, CalendarUnit.MONTH, 1, zone),
                micros -> Ticks.ofClock(
                        Ticks.toClock(micros, ZONED, zone).toLocalDateTime().plusMonths(1), ZONED, zone));
        checkNearChanges(
                zone,
                TimeArithmetic.moveClock(PLAIN, zone, ZONE),
                micros -> Ticks.ofLocal(Ticks.toLocal(micros)
                        .atZone(zone)
                        .withZoneSameInstant(ZONE)
                        .toLocalDateTime()));
    }

    /** The kernel's second argument is 1. */
    private void checkNearChanges(ZoneId zone, Kernel kernel, LongUnaryOperator model) {
        List<List<Object>> rows = random.longs(ROWS, -2_000_000_000L, 5_000_000_000L)
                .map(seconds -> {
                    ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.ofEpochSecond(seconds));
                    return (change == null ? seconds : change.toEpochSecond()) + 1_800L * random.nextInt(-52, 52);
                })
                .mapToObj(seconds -> List.<Object>of(seconds * Ticks.MICROS_PER_SECOND + random.nextInt(-1, 2), 1L))
                .toList();
        List<Object> results = KernelRuns.run(arena -> kernel, List.of(ZONED, Scalar.BIGINT), ZONED, rows);
        KernelRuns.assertEach(zone.getId(), rows, results, row -> model.applyAsLong((Long) row.get(0)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        %Y-%m-%d %H           | uuuu-MM-dd HH
        %c.%g %z %Z           | uuuu-MM-dd HH:mm:ss.SSS x VV
        %-d/%-m/%y %-I:%M %p  | d/M/uu h:mm a
        %j %-j %a %A %b %B    | DDD D EEE EEEE MMM MMMM
        %H%M%S %f %n 100%% 日 | HHmmss SSSSSS SSSSSSSSS 100% 日
        %d %z                 | dd x
        """)
    void writingRunsAndScatteredTimes(String format, String pattern) {
        DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern, Locale.US);
        // Just before the clocks there went back by half an hour.
        long start = Instant.parse("2026-04-04T14:00:00Z").toEpochMilli() * 1_000_000;
        List<List<Object>> rows = LongStream.concat(
                        LongStream.iterate(start, nanos -> nanos + random.nextLong(20_000_000_000L))
                                .limit(3L * ROWS),
                        random.longs(ROWS, 0, 5_000_000_000_000_000_000L))
                .mapToObj(List::<Object>of)
                .toList();
        TimeWriter writer = TimeFormat.strftime(format).writer(ZoneOffsets.of(ZONE));
        Kernel kernel = TextBuilder.kernel((in, text) -> {
            writer.write(Ticks.seconds(in.getLong(0), ZONED_NANOS), Ticks.nanos(in.getLong(0), ZONED_NANOS), text);
        });
        KernelRuns.assertEach(
                format,
                rows,
                KernelRuns.run(arena -> kernel, List.of(ZONED_NANOS), Scalar.VARCHAR, rows),
                row -> Bytes.utf8(formatter
                        .format(Ticks.toClock((Long) row.get(0), ZONED_NANOS, ZONE))
                        .replace("+1030", "+10:30")
                        .replace("+1130", "+11:30")));
    }

    @Test
    void writingWeeks() {
        List<List<Object>> rows = random.longs(ROWS, 0, 4_000_000_000_000_000L)
                .mapToObj(micros -> List.<Object>of(micros, Bytes.utf8("%-U %-W %-V %G %u %w")))
                .toList();
        KernelRuns.check("strftime", List.of(PLAIN, Scalar.VARCHAR), ZONE, rows, row -> {
            LocalDateTime time = Ticks.toLocal((Long) row.get(0));
            int weekday = time.getDayOfWeek().getValue();
            return Bytes.utf8("%d %d %d %d %d %d"
                    .formatted(
                            time.get(TimeCodes.SUNDAY_WEEK),
                            time.get(TimeCodes.MONDAY_WEEK),
                            time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
                            time.get(IsoFields.WEEK_BASED_YEAR),
                            weekday,
                            weekday % 7));
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "%Y-%m-%dT%H:%M:%S.%gZ",
                "%d/%b/%Y:%H:%M:%S %z",
                "%z %Y%m%d%H%M",
                "%a, %B %-d %y %I:%M %p",
                "%A %H %p %S.%n",
                "%Y年%m月%d日 %I%%",
                "mysql %Y-%m-%d %h:%i:%s.%f",
                "mysql %e %M %Y",
                "mysql yyyy-MM-dd hh:mm"
            })
    void readingTextThatNearlyFollowsItsFormat(String source) {
        TimeFormat format =
                source.startsWith("mysql ") ? TimeFormat.mysql(source.substring(6)) : TimeFormat.strftime(source);
        TimeWriter writer = format.writer(ZoneOffsets.of(ZONE));
        List<List<Object>> times = random.longs(ROWS, -3_000_000_000L, 10_000_000_000L)
                .mapToObj(List::<Object>of)
                .toList();
        Kernel writing =
                TextBuilder.kernel((in, text) -> writer.write(in.getLong(0), random.nextInt(1_000_000_000), text));
        List<List<Object>> rows =
                KernelRuns.run(arena -> writing, List.of(Scalar.BIGINT), Scalar.VARCHAR, times).stream()
                        .map(Object::toString)
                        .map(text -> List.<Object>of(
                                Bytes.utf8(KernelRuns.mutated(text, "0012359+-:.  \t\nZztaPſ日", random))))
                        .toList();
        for (Type.Timestamp type : List.of(PLAIN, ZONED, ZONED_NANOS)) {
            TimeReader reader = format.reader(type, ZONE);
            Kernel kernel = Kernels.longsOrNull(reader::read, in -> reader.ticks());
            List<Object> read = KernelRuns.run(arena -> kernel, List.of(Scalar.VARCHAR), type, rows);
            KernelRuns.assertEach(source, rows, read, row -> {
                TimeParser.Reading reading = format.parse(row.get(0).toString());
                return reading == null ? null : reading.toTicks(type, ZONE);
            });
            assertThat(read).containsNull().anyMatch(Objects::nonNull);
        }
    }
}
