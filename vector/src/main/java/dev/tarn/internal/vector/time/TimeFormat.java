package dev.tarn.internal.vector.time;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A format made of {@code %} codes, for writing and reading times. */
public final class TimeFormat {
    private static final Map<Character, String> COMMON_CODES = Map.ofEntries(
            Map.entry('m', "MM"),
            Map.entry('d', "dd"),
            Map.entry('H', "HH"),
            Map.entry('I', "hh"),
            Map.entry('S', "ss"),
            Map.entry('j', "DDD"),
            Map.entry('p', "a"),
            Map.entry('a', "EEE"),
            Map.entry('b', "MMM"),
            Map.entry('T', "HH:mm:ss"),
            Map.entry('%', "'%'"));
    private static final Map<Character, String> STRFTIME_CODES = Map.of(
            'M',
            "mm",
            'A',
            "EEEE",
            'B',
            "MMMM",
            'h',
            "MMM",
            'X',
            "HH:mm:ss",
            'x',
            "uuuu-MM-dd",
            'c',
            "uuuu-MM-dd HH:mm:ss",
            'Z',
            "VV");
    private static final Map<Character, String> MYSQL_CODES = Map.of(
            'i',
            "mm",
            's',
            "ss",
            'h',
            "hh",
            'c',
            "M",
            'e',
            "d",
            'k',
            "H",
            'l',
            "h",
            'M',
            "MMMM",
            'W',
            "EEEE",
            'r',
            "hh:mm:ss a");

    private static final Map<Long, String> DAYS_FROM_SUNDAY = LongStream.rangeClosed(1, 7)
            .boxed()
            .collect(Collectors.toUnmodifiableMap(day -> day, day -> Long.toString(day % 7)));
    private static final TemporalField SUNDAY_WEEK =
            WeekFields.of(DayOfWeek.SUNDAY, 7).weekOfYear();
    private static final TemporalField MONDAY_WEEK =
            WeekFields.of(DayOfWeek.MONDAY, 7).weekOfYear();
    private static final Pattern SPACES = Pattern.compile(" +");
    private static final int FIRST_TWO_DIGIT_YEAR = 1969;
    private static final int DEFAULT_YEAR = 1900;

    private final DateTimeFormatter formatter;
    private final DateTimeFormatter parser;

    private TimeFormat(String format, boolean mysql) {
        this.formatter = compile(format, mysql, false);
        this.parser = compile(withSingleSpaces(format), mysql, true);
    }

    /** In reading, any run of spaces stands for any other, as syslog's {@code Mar  1} needs. */
    private static String withSingleSpaces(String text) {
        return (text.contains("  ") ? SPACES.matcher(text).replaceAll(" ") : text).strip();
    }

    private static DateTimeFormatter compile(String format, boolean mysql, boolean reading) {
        DateTimeFormatterBuilder builder =
                new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
        int at = 0;
        while (at < format.length()) {
            char c = format.charAt(at++);
            if (c != '%') {
                builder.appendLiteral(c);
                continue;
            }
            boolean unpadded = !mysql && format.startsWith("-", at);
            at += unpadded ? 1 : 0;
            char code = at < format.length() ? format.charAt(at++) : ' ';
            String pattern = (mysql ? MYSQL_CODES : STRFTIME_CODES).getOrDefault(code, COMMON_CODES.get(code));
            if (pattern != null && (!unpadded || "mdHIMSj".indexOf(code) >= 0)) {
                builder.appendPattern(unpadded ? pattern.substring(0, 1) : pattern);
            } else if (unpadded || !appendSpecial(mysql ? fromMysql(code) : code, reading, builder)) {
                throw new TarnException(
                        ErrorKind.INVALID_DATA,
                        "The time format '%s' has a code that is not supported: %%%s%s"
                                .formatted(format, unpadded ? "-" : "", code));
            }
        }
        return builder.toFormatter(Locale.US);
    }

    /** Takes the codes of C's {@code strftime}, as DuckDB does. */
    public static TimeFormat strftime(String format) {
        return new TimeFormat(format, false);
    }

    /**
     * Takes the codes of MySQL's {@code date_format}, in which {@code %i} is the minute and {@code %M} the month's name.
     * A format without any is a pattern in Java's style, as Flink and Spark have them.
     */
    public static TimeFormat mysql(String format) {
        return format.contains("%") ? new TimeFormat(format, true) : strftime(JavaPatterns.toStrftime(format));
    }

    public String format(ZonedDateTime time) {
        return formatter.format(time);
    }

    /** Returns null for text that does not follow the format. Fields that it lacks are those of 1900-01-01 00:00. */
    public TimeParser.@Nullable Reading parse(String text) {
        String stripped = withSingleSpaces(text);
        ParsePosition position = new ParsePosition(0);
        try {
            TemporalAccessor fields = parser.parseUnresolved(stripped, position);
            if (fields == null || position.getIndex() < stripped.length()) {
                return null;
            }
            checkNotByWeek(fields);
            return new TimeParser.Reading(
                    LocalDateTime.of(date(fields), time(fields)), fields.query(TemporalQueries.zone()));
        } catch (DateTimeException | ArithmeticException e) {
            return null;
        }
    }

    private static void checkNotByWeek(TemporalAccessor fields) {
        if (!fields.isSupported(ChronoField.DAY_OF_MONTH)
                && Stream.of(IsoFields.WEEK_OF_WEEK_BASED_YEAR, SUNDAY_WEEK, MONDAY_WEEK)
                        .anyMatch(fields::isSupported)) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED, "Reading a date by the number of its week is not supported.");
        }
    }

    private static LocalDate date(TemporalAccessor fields) {
        int year = get(fields, ChronoField.YEAR, DEFAULT_YEAR);
        return fields.isSupported(ChronoField.DAY_OF_YEAR)
                ? LocalDate.ofYearDay(year, get(fields, ChronoField.DAY_OF_YEAR, 1))
                : LocalDate.of(
                        year, get(fields, ChronoField.MONTH_OF_YEAR, 1), get(fields, ChronoField.DAY_OF_MONTH, 1));
    }

    private static LocalTime time(TemporalAccessor fields) {
        int byHalfDay =
                get(fields, ChronoField.CLOCK_HOUR_OF_AMPM, 0) % 12 + 12 * get(fields, ChronoField.AMPM_OF_DAY, 0);
        return LocalTime.of(
                get(fields, ChronoField.HOUR_OF_DAY, byHalfDay),
                get(fields, ChronoField.MINUTE_OF_HOUR, 0),
                get(fields, ChronoField.SECOND_OF_MINUTE, 0),
                get(fields, ChronoField.NANO_OF_SECOND, 0));
    }

    private static int get(TemporalAccessor fields, ChronoField field, int absent) {
        return fields.isSupported(field) ? field.checkValidIntValue(fields.getLong(field)) : absent;
    }

    /** Returns the code that means the same to {@code strftime}, or a space. */
    private static char fromMysql(char code) {
        return switch (code) {
            case 'Y', 'y', 'f', 'w' -> code;
            case 'v' -> 'V';
            case 'x' -> 'G';
            default -> ' ';
        };
    }

    /** Appends a code that no pattern letter stands for, and returns whether it is one. */
    private static boolean appendSpecial(char code, boolean reading, DateTimeFormatterBuilder builder) {
        switch (code) {
            case 'Y' -> builder.appendValue(ChronoField.YEAR, 4, 9, SignStyle.NORMAL);
            case 'y' -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_TWO_DIGIT_YEAR);
            case 'g' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 3, 3, false);
            case 'f' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 6, 6, false);
            case 'n' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 9, 9, false);
            case 'u' -> builder.appendValue(ChronoField.DAY_OF_WEEK, 1);
            case 'w' -> builder.appendText(ChronoField.DAY_OF_WEEK, DAYS_FROM_SUNDAY);
            case 'V' -> builder.appendValue(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2);
            case 'G' -> builder.appendValue(IsoFields.WEEK_BASED_YEAR, 4, 9, SignStyle.NORMAL);
            case 'U' -> builder.appendValue(SUNDAY_WEEK, 2);
            case 'W' -> builder.appendValue(MONDAY_WEEK, 2);
            // Only the shorter pattern reads minutes both with a colon and without.
            case 'z' ->
                builder.optionalStart()
                        .appendOffset(reading ? "+HH" : "+HH:mm", reading ? "Z" : "+00")
                        .optionalEnd();
            default -> {
                return false;
            }
        }
        return true;
    }
}
