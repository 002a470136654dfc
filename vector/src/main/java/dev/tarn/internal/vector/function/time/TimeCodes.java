package dev.tarn.internal.vector.function.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Takes apart a format of {@code strftime}, and compiles the general parser for it. A number is read from at most as many digits as it is written with. */
public final class TimeCodes {
    static final TemporalField SUNDAY_WEEK = WeekFields.of(DayOfWeek.SUNDAY, 7).weekOfYear();
    static final TemporalField MONDAY_WEEK = WeekFields.of(DayOfWeek.MONDAY, 7).weekOfYear();

    /** Where the digits of {@code %y} are read to, before they have a century. */
    static final TemporalField SHORT_YEAR = ChronoField.YEAR_OF_ERA;

    /** The code of a {@link Part} that is text. */
    static final char LITERAL = '%';

    private static final Pattern CODE = Pattern.compile("%(-?.?)", Pattern.DOTALL);

    private static final Map<String, String> SHORTHANDS =
            Map.of("T", "%H:%M:%S", "X", "%H:%M:%S", "x", "%Y-%m-%d", "c", "%Y-%m-%d %H:%M:%S", "h", "%b");

    private static final Map<Character, Digits> NUMBERS = Map.ofEntries(
            Map.entry('m', new Digits(ChronoField.MONTH_OF_YEAR, 2)),
            Map.entry('d', new Digits(ChronoField.DAY_OF_MONTH, 2)),
            Map.entry('j', new Digits(ChronoField.DAY_OF_YEAR, 3)),
            Map.entry('H', new Digits(ChronoField.HOUR_OF_DAY, 2)),
            Map.entry('I', new Digits(ChronoField.CLOCK_HOUR_OF_AMPM, 2)),
            Map.entry('M', new Digits(ChronoField.MINUTE_OF_HOUR, 2)),
            Map.entry('S', new Digits(ChronoField.SECOND_OF_MINUTE, 2)),
            Map.entry('u', new Digits(ChronoField.DAY_OF_WEEK, 1)),
            Map.entry('V', new Digits(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2)),
            Map.entry('U', new Digits(SUNDAY_WEEK, 2)),
            Map.entry('W', new Digits(MONDAY_WEEK, 2)));

    private static final Map<Character, String> WORDS =
            Map.of('p', "a", 'a', "EEE", 'A', "EEEE", 'b', "MMM", 'B', "MMMM", 'Z', "VV");

    private static final String OTHER_CODES = "YGygfnwz%";

    private static final Map<Long, String> DAYS_FROM_SUNDAY = LongStream.rangeClosed(1, 7)
            .boxed()
            .collect(Collectors.toUnmodifiableMap(day -> day, day -> Long.toString(day % 7)));

    private final DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    private final int leastYearDigits;

    private record Digits(TemporalField field, int width) {}

    /** A code, or the text between two. */
    record Part(char code, boolean padded, Bytes literal) {}

    private TimeCodes(int leastYearDigits) {
        this.leastYearDigits = leastYearDigits;
    }

    static DateTimeFormatter parser(String format, int leastYearDigits) {
        TimeCodes codes = new TimeCodes(leastYearDigits);
        parts(format).forEach(codes::append);
        return codes.builder.toFormatter(Locale.US);
    }

    /**
     * Returns the parts of a format, with shorthands spelled out.
     *
     * @throws TarnException for a code that is not supported
     */
    static List<Part> parts(String written) {
        String format = replace(written, code -> SHORTHANDS.getOrDefault(code, "%" + code));
        List<Part> parts = new ArrayList<>();
        Matcher codes = CODE.matcher(format);
        int end = 0;
        for (; codes.find(); end = codes.end()) {
            addLiteral(format.substring(end, codes.start()), parts);
            String code = codes.group(1);
            if (code.isEmpty() || !exists(code.charAt(code.length() - 1), code.length() == 1)) {
                throw unsupported(written, code);
            }
            parts.add(new Part(
                    code.charAt(code.length() - 1), code.length() == 1, Bytes.utf8(code.equals("%") ? code : "")));
        }
        addLiteral(format.substring(end), parts);
        return parts;
    }

    private static void addLiteral(String text, List<Part> parts) {
        if (!text.isEmpty()) {
            parts.add(new Part(LITERAL, true, Bytes.utf8(text)));
        }
    }

    private static boolean exists(char code, boolean padded) {
        return NUMBERS.containsKey(code)
                || code == 'y'
                || (padded && (WORDS.containsKey(code) || OTHER_CODES.indexOf(code) >= 0));
    }

    /** Returns the English names of the months, or of the weekdays from Monday, as a code has them. Other codes have none. */
    public static byte[][] names(char code) {
        Enum<?>[] values = switch (code) {
            case 'b', 'B' -> Month.values();
            case 'a', 'A' -> DayOfWeek.values();
            default -> new Enum<?>[0];
        };
        return Stream.of(values)
                .map(value -> value.name().charAt(0) + value.name().substring(1).toLowerCase(Locale.ROOT))
                .map(name -> (Character.isLowerCase(code) ? name.substring(0, 3) : name).getBytes(UTF_8))
                .toArray(byte[][]::new);
    }

    static int fractionDigits(char code) {
        return code == 'g' ? 3 : code == 'f' ? 6 : 9;
    }

    /** Replaces each code, given without its percent sign. */
    static String replace(String format, UnaryOperator<String> replacement) {
        return CODE.matcher(format).replaceAll(code -> Matcher.quoteReplacement(replacement.apply(code.group(1))));
    }

    static TarnException unsupported(String format, String code) {
        return new TarnException(
                ErrorKind.INVALID_DATA,
                "The time format '%s' has a code that is not supported: %%%s".formatted(format, code));
    }

    private void append(Part part) {
        char code = part.code();
        switch (code) {
            case LITERAL -> builder.appendLiteral(part.literal().toString());
            case 'Y' -> appendNumber(ChronoField.YEAR, leastYearDigits, 4);
            case 'G' -> appendNumber(IsoFields.WEEK_BASED_YEAR, leastYearDigits, 4);
            case 'y' -> appendNumber(SHORT_YEAR, 1, 2);
            case 'g', 'f', 'n' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, fractionDigits(code), false);
            case 'w' -> builder.appendText(ChronoField.DAY_OF_WEEK, DAYS_FROM_SUNDAY);
            // Only the shorter pattern reads minutes both with a colon and without.
            case 'z' -> builder.parseLenient().appendOffset("+HH", "Z").parseStrict();
            default -> {
                Digits number = NUMBERS.get(code);
                if (number == null) {
                    builder.appendPattern(WORDS.get(code));
                } else {
                    appendNumber(number.field(), 1, number.width());
                }
            }
        }
    }

    private void appendNumber(TemporalField field, int least, int most) {
        // A section of its own keeps the formatter from saving digits for the next number.
        builder.append(new DateTimeFormatterBuilder()
                .appendValue(field, least, most, SignStyle.NOT_NEGATIVE)
                .toFormatter(Locale.US));
    }
}
