package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.PLAIN;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.ZONED;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS_ON_FIRST;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Positions;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.text.TextBuilder;
import dev.tarn.internal.vector.function.time.CalendarUnit;
import dev.tarn.internal.vector.function.time.Ticks;
import dev.tarn.internal.vector.function.time.TimeCodes;
import dev.tarn.internal.vector.function.time.TimeCursor;
import dev.tarn.internal.vector.function.time.TimeField;
import dev.tarn.internal.vector.function.time.TimeFormat;
import dev.tarn.internal.vector.function.time.TimeReader;
import dev.tarn.internal.vector.function.time.TimeWriter;
import dev.tarn.internal.vector.function.time.ZoneOffsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that write times as text and read them back, in DuckDB's spelling and in MySQL's. */
final class TimeTextFunctions {
    private static final String MYSQL_DEFAULT = "%Y-%m-%d %T";

    private TimeTextFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Times as text");
        defineStrftime(library);
        defineMysql(library);
    }

    private static void defineStrftime(Library<KernelFactory> library) {
        Definition<KernelFactory> strftime = library.define(
                        "strftime(time, format)",
                        "Writes a time with C's codes: `%Y %y %m %d %j %H %I %M %S %p %a %A %b %B %u %w %U %W %V %G %z %Z`, `%g` for milliseconds, `%f` for microseconds and `%n` for nanoseconds. `%-d` drops the padding.")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("strftime(DATE '2026-03-01', '%Y%m%d')", "20260301");
        Type.Timestamp.WIDEST.forEach(
                time -> strftime.form(returns(VARCHAR, time, VARCHAR), site -> writing(TimeFormat::strftime, site)));
        Type.Timestamp.WIDEST.forEach(
                time -> strftime.form(returns(VARCHAR, VARCHAR, time), site -> formatFirst(time, site.zone())));
        library.define(
                        "strptime(text, format)",
                        "Reads a time with the codes of `strftime`. With `%z` or `%Z` in a constant format, the result is zoned, and with `%n` it has nanoseconds. Of a constant array of formats, the first that fits is used.")
                .example("strptime('01/Mar/2026', '%d/%b/%Y')", "2026-03-01 00:00:00")
                .form(
                        TimeTextFunctions::parsed,
                        site -> reading(TimeFormat::strftime, (Type.Timestamp) site.result(), site.zone(), false));
        library.define("try_strptime(text, format)", "As `strptime`, but gives NULL for text that does not fit.")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("try_strptime('soon', '%Y')", "NULL")
                .form(
                        TimeTextFunctions::parsed,
                        site -> reading(TimeFormat::strftime, (Type.Timestamp) site.result(), site.zone(), true));
        library.define("dayname(time)", "The English name of the weekday.")
                .trait(NEVER_FAILS)
                .example("dayname(DATE '2026-03-01')", "Sunday")
                .form(returns(VARCHAR, PLAIN), site -> names('A', TimeField.ISODOW, site));
        library.define("monthname(time)", "The English name of the month.")
                .trait(NEVER_FAILS)
                .example("monthname(DATE '2026-03-01')", "March")
                .form(returns(VARCHAR, PLAIN), site -> names('B', TimeField.MONTH, site));
    }

    private static void defineMysql(Library<KernelFactory> library) {
        library.define(
                        "date_format(time, format)",
                        "Writes a time with MySQL's codes: `%Y %y %m %c %d %e %j %H %k %h %l %i %s %f %p %T %r %a %W %b %M %w %v %x`. A format without `%` is in Java's style, as in `yyyy-MM-dd HH:mm:ss.SSS`.")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("date_format('2026-03-01 12:34:56', '%H:%i')", "12:34")
                .form(returns(VARCHAR, PLAIN, VARCHAR), site -> writing(TimeFormat::mysql, site));
        library.define(
                        "str_to_date(text, format)",
                        "Reads a timestamp with the codes of `date_format`, or gives NULL. With `%` codes, text after the format's end is passed over.")
                .trait(NEVER_FAILS_ON_FIRST)
                .example("str_to_date('20260301', '%Y%m%d')", "2026-03-01 00:00:00")
                .form(returns(PLAIN, VARCHAR, VARCHAR), site -> reading(TimeFormat::mysql, PLAIN, site.zone(), true));
        Typing seconds = arguments -> arguments.count() >= 1
                        && arguments.count() <= 2
                        && ArithmeticFunctions.commonNumber(List.of(arguments.type(0))) != null
                ? new Typing.Shape(List.<Type>of(DOUBLE, VARCHAR).subList(0, arguments.count()), VARCHAR)
                : null;
        library.define(
                        "from_unixtime(seconds[, format])",
                        "Writes the time so many whole seconds after 1970, in the session's zone.")
                .example("from_unixtime(86400)", "1970-01-02 00:00:00")
                .form(
                        seconds,
                        site -> site.parameters().size() == 1
                                ? writeSeconds(MYSQL_DEFAULT, site.zone())
                                : Kernels.compiling(1, format -> writeSeconds(format, site.zone())));
        library.define(
                        "unix_timestamp([time[, format]])",
                        "The whole seconds since 1970, of now or of a time in the session's zone. Text that is no time gives NULL.")
                .example("unix_timestamp('1970-01-02 00:00:00')", "86400")
                .form(
                        returns(BIGINT),
                        site -> Kernels.longs(in -> site.environment().now().getEpochSecond()))
                .form(returns(BIGINT, ZONED), site -> Kernels.mapLongs(CalendarUnit.SECOND::count))
                .form(returns(BIGINT, VARCHAR), site -> readSeconds(site.zone()))
                .form(returns(BIGINT, ZONED, VARCHAR), site -> Kernels.mapLongs(CalendarUnit.SECOND::count))
                .form(
                        returns(BIGINT, VARCHAR, VARCHAR),
                        site -> Kernels.compiling(1, source -> {
                            TimeReader reader = TimeFormat.mysql(source).reader(ZONED, site.zone());
                            return Kernels.longsOrNull(reader::read, in -> Ticks.seconds(reader.ticks(), ZONED));
                        }));
    }

    private static Typing.@Nullable Shape parsed(Arguments arguments) {
        String codes = arguments.constant(1) instanceof Bytes format
                ? format.toString().replace("%%", "")
                : "";
        Type result = new Type.Timestamp(codes.contains("%n") ? 9 : 6, codes.contains("%z") || codes.contains("%Z"));
        return returns(result, VARCHAR, VARCHAR).apply(arguments);
    }

    private static Kernel writing(Function<String, TimeFormat> dialect, KernelFactory.Site site) {
        return Kernels.compiling(
                1, format -> write(dialect.apply(format), (Type.Timestamp) site.parameter(0), site.zone()));
    }

    private static Kernel formatFirst(Type.Timestamp type, ZoneId zone) {
        return Kernels.compiling(0, format -> write(TimeFormat.strftime(format), type, zone));
    }

    private static Kernel write(TimeFormat format, Type.Timestamp type, ZoneId zone) {
        TimeWriter writer = (type.zoned() ? format : format.withoutZoneName()).writer(ZoneOffsets.of(type, zone));
        return TextBuilder.kernel((in, text) -> {
            long ticks = in.getLong(0);
            writer.write(Ticks.seconds(ticks, type), Ticks.nanos(ticks, type), text);
        });
    }

    /** Gives the name, as a code of {@code strftime} has it, of a field that counts from 1. */
    private static Kernel names(char code, TimeField field, KernelFactory.Site site) {
        BytesVector names = new BytesVector(site.arena());
        Positions positions = new Positions();
        return (arguments, rows, out) -> {
            if (names.size() == 0) {
                Stream.of(TimeCodes.names(code)).forEach(name -> names.append(name, 0, name.length));
            }
            Column times = arguments.get(0);
            int[] ids = positions.ensure(rows);
            for (int row = 0; row < rows; row++) {
                ids[row] = (int) field.of(times.longs().get(times.id(row))) - 1;
            }
            out.append(new Column(names, ids), rows);
        };
    }

    private static Kernel writeSeconds(String source, ZoneId zone) {
        TimeWriter writer = TimeFormat.mysql(source).writer(ZoneOffsets.of(zone));
        return TextBuilder.kernel((in, text) -> {
            double given = in.getDouble(0);
            if (Double.isNaN(given)) {
                text.setNull();
                return;
            }
            long seconds = (long) Math.floor(given);
            // Only java.time says where the calendar ends.
            writer.write(
                    Math.abs(given) < 1e16
                            ? seconds
                            : Instant.ofEpochSecond(seconds).atZone(zone).toEpochSecond(),
                    0,
                    text);
        });
    }

    private static Kernel reading(
            Function<String, TimeFormat> dialect, Type.Timestamp type, ZoneId zone, boolean orNull) {
        return Kernels.compiling(1, source -> {
            TimeReader reader = dialect.apply(source).reader(type, zone);
            if (!type.countsNanos() && source.replace("%%", "").contains("%n")) {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "A format with %n must be a constant, since it decides the type of the result.");
            }
            return Kernels.eachRow((in, out) -> {
                if (reader.read(in)) {
                    ((LongVector) out).append(reader.ticks());
                } else if (orNull) {
                    out.appendNull();
                } else {
                    throw unreadable(in, source);
                }
            });
        });
    }

    private static TarnException unreadable(ArgumentRow in, String format) {
        return new TarnException(
                ErrorKind.INVALID_DATA,
                "Cannot read %s with the format '%s'. try_strptime gives NULL for such text."
                        .formatted(ValueText.quote(in.getString(0)), format));
    }

    private static Kernel readSeconds(ZoneId zone) {
        TimeCursor cursor = new TimeCursor();
        ZoneOffsets offsets = ZoneOffsets.of(zone);
        return Kernels.eachRow((in, out) -> {
            long micros = cursor.isoTimestamp(in.data(0), in.start(0), in.length(0), ZONED, offsets);
            if (micros != TimeCursor.UNSURE) {
                ((LongVector) out).append(Ticks.seconds(micros, ZONED));
            } else if (ValueText.tryParse(in.getString(0), ZONED, zone) instanceof Long parsed) {
                ((LongVector) out).append(Ticks.seconds(parsed, ZONED));
            } else {
                out.appendNull();
            }
        });
    }
}
