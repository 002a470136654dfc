package dev.tarn.internal.vector.function.time;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.ValueRange;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A format made of {@code %} codes, for writing and reading times. */
public final class TimeFormat {
    /** What MySQL's codes are to {@code strftime}, apart from those that both have. */
    private static final Map<String, String> MYSQL_CODES = Map.ofEntries(
            Map.entry("i", "%M"),
            Map.entry("s", "%S"),
            Map.entry("h", "%I"),
            Map.entry("c", "%-m"),
            Map.entry("e", "%-d"),
            Map.entry("k", "%-H"),
            Map.entry("l", "%-I"),
            Map.entry("M", "%B"),
            Map.entry("W", "%A"),
            Map.entry("r", "%I:%M:%S %p"),
            Map.entry("v", "%V"),
            Map.entry("x", "%G"));

    private static final String COMMON_CODES = "YymdjHISfpabwT%";
    private static final Pattern SPACES = Pattern.compile("\\s+");
    static final int DEFAULT_YEAR = 1900;

    private final String format;
    private final Dialect dialect;

    /** The formats by which text is read, of which the first that fits counts. */
    private final List<String> spellings;

    private final List<DateTimeFormatter> parsers;

    /** Each reads two-digit years into another hundred. */
    enum Dialect {
        DUCKDB(1969, 1),
        MYSQL(1970, 3),
        JAVA(2000, 4);

        private final int firstShortYear;
        private final int leastYearDigits;

        Dialect(int firstShortYear, int leastYearDigits) {
            this.firstShortYear = firstShortYear;
            this.leastYearDigits = leastYearDigits;
        }

        int fullYear(long shortYear) {
            return firstShortYear + Math.floorMod(shortYear - firstShortYear, 100);
        }

        int leastYearDigits() {
            return leastYearDigits;
        }
    }

    private TimeFormat(String format, Dialect dialect) {
        this.format = format;
        this.dialect = dialect;
        String spaced = withSingleSpaces(format);
        if (dialect == Dialect.MYSQL) {
            // MySQL passes over digits below a microsecond, and takes a short year for a long one.
            String fine = TimeCodes.replace(spaced, code -> code.equals("f") ? "%n" : "%" + code);
            this.spellings = List.of(fine, TimeCodes.replace(fine, code -> code.equals("Y") ? "%y" : "%" + code));
        } else {
            this.spellings = List.of(spaced);
        }
        this.parsers = spellings.stream()
                .map(spelling -> TimeCodes.parser(spelling, dialect.leastYearDigits))
                .toList();
    }

    /** In reading, any run of spaces stands for any other, as syslog's {@code Mar  1} needs. */
    private static String withSingleSpaces(String text) {
        return (text.contains("  ") || text.contains("\t")
                        ? SPACES.matcher(text).replaceAll(" ")
                        : text)
                .strip();
    }

    /** Takes the codes of C's {@code strftime}, as DuckDB does. */
    public static TimeFormat strftime(String format) {
        return new TimeFormat(format, Dialect.DUCKDB);
    }

    /**
     * Takes the codes of MySQL's {@code date_format}, in which {@code %i} is the minute and {@code %M} the month's name.
     * A format without any is a pattern in Java's style, as Flink and Spark have them.
     */
    public static TimeFormat mysql(String format) {
        return format.contains("%")
                ? new TimeFormat(TimeCodes.replace(format, code -> fromMysql(code, format)), Dialect.MYSQL)
                : new TimeFormat(JavaPatterns.toStrftime(format), Dialect.JAVA);
    }

    private static String fromMysql(String code, String format) {
        String same = code.length() == 1 && COMMON_CODES.contains(code) ? "%" + code : MYSQL_CODES.get(code);
        if (same == null) {
            throw TimeCodes.unsupported(format, code);
        }
        return same;
    }

    /** Returns the format for a plain timestamp, whose zone has no name. */
    public TimeFormat withoutZoneName() {
        return format.contains("%Z")
                ? new TimeFormat(TimeCodes.replace(format, code -> code.equals("Z") ? "" : "%" + code), dialect)
                : this;
    }

    public TimeWriter writer(ZoneOffsets offsets) {
        return new TimeWriter(format, offsets);
    }

    public TimeReader reader(Type.Timestamp type, ZoneId zone) {
        List<FormatScanner> scanners = spellings.stream()
                .flatMap(spelling -> Stream.ofNullable(FormatScanner.of(spelling, dialect)))
                .toList();
        return new TimeReader(this, scanners.size() == spellings.size() ? scanners : List.of(), type, zone);
    }

    /** Returns null for text that does not follow the format. Fields that it lacks are those of 1900-01-01 00:00. */
    public TimeParser.@Nullable Reading parse(String text) {
        String stripped = withSingleSpaces(text);
        TimeParser.Reading reading = null;
        for (int i = 0; i < parsers.size() && reading == null; i++) {
            reading = parse(stripped, parsers.get(i));
        }
        return reading;
    }

    private TimeParser.@Nullable Reading parse(String text, DateTimeFormatter parser) {
        ParsePosition position = new ParsePosition(0);
        try {
            TemporalAccessor fields = parser.parseUnresolved(text, position);
            if (fields == null || !mayEndAt(text, position.getIndex())) {
                return null;
            }
            return new TimeParser.Reading(
                    LocalDateTime.of(date(fields), time(fields)), fields.query(TemporalQueries.zone()));
        } catch (DateTimeException | ArithmeticException e) {
            return null;
        }
    }

    /** MySQL passes over the text that is left when its format ends. A number that was cut short still fits none. */
    private boolean mayEndAt(String text, int end) {
        return end == text.length() || (dialect == Dialect.MYSQL && end > 0 && !Character.isDigit(text.charAt(end)));
    }

    /** Returns the date in a numbered week, or null if the format has none or names the day otherwise. */
    private @Nullable LocalDate dateInWeek(TemporalAccessor fields, int year) {
        boolean iso =
                fields.isSupported(IsoFields.WEEK_BASED_YEAR) || fields.isSupported(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
        boolean fromSunday = fields.isSupported(TimeCodes.SUNDAY_WEEK);
        boolean fromMonday = fields.isSupported(TimeCodes.MONDAY_WEEK);
        boolean hasYear = fields.isSupported(ChronoField.YEAR) || fields.isSupported(TimeCodes.SHORT_YEAR);
        boolean hasDay = fields.isSupported(ChronoField.DAY_OF_MONTH) || fields.isSupported(ChronoField.DAY_OF_YEAR);
        if (!(iso || fromSunday || fromMonday)
                || (hasDay && (hasYear || !fields.isSupported(IsoFields.WEEK_BASED_YEAR)))) {
            return null;
        }
        if (dialect != Dialect.DUCKDB
                || hasDay
                || fields.isSupported(ChronoField.MONTH_OF_YEAR)
                || (iso ? hasYear || fromSunday || fromMonday : fromSunday && fromMonday)) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "Reading a date by the number of its week is supported only in strptime, as %G with %V and %u, or %Y with %U or %W and %w.");
        }
        // The name of a weekday decides nothing.
        int weekday = format.contains(iso ? "%u" : "%w") ? get(fields, ChronoField.DAY_OF_WEEK, 1) : fromSunday ? 7 : 1;
        if (iso) {
            return LocalDate.of(get(fields, IsoFields.WEEK_BASED_YEAR, DEFAULT_YEAR), 1, 4)
                    .with(DayOfWeek.MONDAY)
                    .plusDays(7L * (get(fields, IsoFields.WEEK_OF_WEEK_BASED_YEAR, 1) - 1) + weekday - 1);
        }
        long week = fields.getLong(fromSunday ? TimeCodes.SUNDAY_WEEK : TimeCodes.MONDAY_WEEK);
        ValueRange.of(0, 53).checkValidValue(week, ChronoField.ALIGNED_WEEK_OF_YEAR);
        return LocalDate.of(year, 1, 1)
                .with(TemporalAdjusters.previous(fromSunday ? DayOfWeek.SUNDAY : DayOfWeek.MONDAY))
                .plusDays(7 * week + (fromSunday ? weekday % 7 : weekday - 1));
    }

    private LocalDate date(TemporalAccessor fields) {
        // The weekday decides nothing, but must be one.
        get(fields, ChronoField.DAY_OF_WEEK, 1);
        int year = fields.isSupported(TimeCodes.SHORT_YEAR)
                ? dialect.fullYear(fields.getLong(TimeCodes.SHORT_YEAR))
                : get(fields, ChronoField.YEAR, DEFAULT_YEAR);
        LocalDate inWeek = dateInWeek(fields, year);
        if (inWeek != null) {
            return inWeek;
        }
        return fields.isSupported(ChronoField.DAY_OF_YEAR)
                ? LocalDate.ofYearDay(year, get(fields, ChronoField.DAY_OF_YEAR, 1))
                : LocalDate.of(
                        year, get(fields, ChronoField.MONTH_OF_YEAR, 1), get(fields, ChronoField.DAY_OF_MONTH, 1));
    }

    private LocalTime time(TemporalAccessor fields) {
        boolean ofHalfDay = fields.isSupported(ChronoField.CLOCK_HOUR_OF_AMPM);
        int hour = get(fields, ofHalfDay ? ChronoField.CLOCK_HOUR_OF_AMPM : ChronoField.HOUR_OF_DAY, 0);
        if (fields.isSupported(ChronoField.AMPM_OF_DAY) || (ofHalfDay && dialect != Dialect.DUCKDB)) {
            hour = (int) ChronoField.HOUR_OF_AMPM.checkValidValue(hour == 12 ? 0 : hour)
                    + 12 * get(fields, ChronoField.AMPM_OF_DAY, 0);
        }
        return LocalTime.of(
                hour,
                get(fields, ChronoField.MINUTE_OF_HOUR, 0),
                get(fields, ChronoField.SECOND_OF_MINUTE, 0),
                get(fields, ChronoField.NANO_OF_SECOND, 0));
    }

    private static int get(TemporalAccessor fields, TemporalField field, int absent) {
        return fields.isSupported(field) ? field.range().checkValidIntValue(fields.getLong(field), field) : absent;
    }
}
