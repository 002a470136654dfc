package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DATE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTERVAL;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTERVAL_DAY_TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTERVAL_YEAR_MONTH;
import static dev.tarn.internal.vector.data.type.Type.Scalar.TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.PLAIN;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.ZONED;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.function.time.CalendarUnit;
import dev.tarn.internal.vector.function.time.Civil;
import dev.tarn.internal.vector.function.time.MixedInterval;
import dev.tarn.internal.vector.function.time.Ticks;
import dev.tarn.internal.vector.function.time.TimeArithmetic;
import dev.tarn.internal.vector.function.time.TimeBuckets;
import dev.tarn.internal.vector.function.time.TimeField;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Functions that take a time apart, round it or put it together. A zoned one is read on the session's clock. */
final class CalendarFunctions {

    private CalendarFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Parts of dates and times");
        defineFields(library);
        defineRounding(library);
        defineConstructors(library);
    }

    private static void defineFields(Library<KernelFactory> library) {
        library.define(
                        "date_part(field, time)",
                        "A field by name, as `EXTRACT(field FROM time)` gives it: a unit from `microsecond` to `millennium`, `dow`, `isodow`, `doy`, `isoyear` or `epoch`.")
                .alias("datepart")
                .example("date_part('year', DATE '2026-03-01')", "2026")
                .example("date_part(['month', 'day'], DATE '2026-03-01')", "{'month': 3, 'day': 1}")
                .form(
                        taking(2, CalendarFunctions::epochPart),
                        site -> dropFirst(ClockFunctions.epochSeconds(site.parameter(1))))
                .form(
                        returns(BIGINT, VARCHAR, PLAIN),
                        site -> Kernels.compiling(0, name -> Kernels.mapLongs(TimeField.named(name)::of)))
                .form(
                        returns(BIGINT, VARCHAR, TIME),
                        site -> Kernels.compiling(0, name -> fieldOfTime(TimeField.named(name))))
                .form(
                        returns(BIGINT, VARCHAR, INTERVAL_DAY_TIME),
                        site -> Kernels.compiling(0, name -> fieldOfInterval(ofIntervals(name))))
                .form(
                        returns(BIGINT, VARCHAR, INTERVAL_YEAR_MONTH),
                        site -> Kernels.compiling(0, name -> fieldOfMonths(ofIntervals(name))))
                .form(
                        returns(BIGINT, VARCHAR, INTERVAL),
                        site -> Kernels.compiling(0, name -> fieldOfMixed(ofIntervals(name))));
        field(library, TimeField.YEAR, "year", "The year.", "2026");
        field(library, TimeField.ISOYEAR, "isoyear", "The year to which the ISO week belongs.", "2026");
        field(library, TimeField.DECADE, "decade", "The year without its last digit.", "202");
        field(library, TimeField.CENTURY, "century", "The century, of which the first began with the year 1.", "21");
        field(library, TimeField.MILLENNIUM, "millennium", "The millennium, likewise.", "3");
        field(library, TimeField.QUARTER, "quarter", "The quarter, 1 to 4.", "1");
        field(library, TimeField.MONTH, "month", "The month, 1 to 12.", "3");
        field(library, TimeField.WEEK, "week", "The ISO week, 1 to 53.", "9").alias("weekofyear");
        field(library, TimeField.DAY, "day", "The day of the month.", "1").alias("dayofmonth");
        field(library, TimeField.DOY, "dayofyear", "The day of the year, from 1.", "60");
        field(library, TimeField.DOW, "dayofweek", "The day of the week, from Sunday as 0.", "0")
                .alias("weekday");
        field(library, TimeField.YEARWEEK, "yearweek", "The ISO year times 100, plus the ISO week.", "202609");
        field(library, TimeField.ISODOW, "isodow", "The day of the week, from Monday as 1.", "7");
        field(library, TimeField.HOUR, "hour", "The hour, 0 to 23.", "12");
        field(library, TimeField.MINUTE, "minute", "The minute.", "34");
        field(library, TimeField.SECOND, "second", "The whole seconds.", "56");
        field(library, TimeField.MILLISECOND, "millisecond", "The milliseconds of the minute.", "56000");
        field(library, TimeField.MICROSECOND, "microsecond", "The microseconds of the minute.", "56000000");
    }

    private static Definition<KernelFactory> field(
            Library<KernelFactory> library, TimeField field, String name, String description, String example) {
        Definition<KernelFactory> function = library.define(name + "(time)", description)
                .trait(NEVER_FAILS)
                .example(name + "(TIMESTAMP '2026-03-01 12:34:56')", example)
                .form(returns(BIGINT, PLAIN), site -> Kernels.mapLongs(field::of));
        if (field.measuresIntervals()) {
            function.form(returns(BIGINT, INTERVAL_DAY_TIME), site -> fieldOfInterval(field))
                    .form(returns(BIGINT, INTERVAL_YEAR_MONTH), site -> fieldOfMonths(field))
                    .form(returns(BIGINT, INTERVAL), site -> fieldOfMixed(field));
        }
        return field.isWithinDay() ? function.form(returns(BIGINT, TIME), site -> fieldOfTime(field)) : function;
    }

    private static void defineRounding(Library<KernelFactory> library) {
        library.define("date_trunc(unit, time)", "The start of the unit in which a time lies. Weeks start on Monday.")
                .alias("datetrunc")
                .example("date_trunc('hour', TIMESTAMP '2026-03-01 12:34:56')", "2026-03-01 12:00:00")
                .form(
                        returns(PLAIN, VARCHAR, PLAIN),
                        site -> byUnit(unit -> TimeArithmetic.truncate(unit, false, site.zone())))
                .form(
                        returns(ZONED, VARCHAR, ZONED),
                        site -> byUnit(unit -> TimeArithmetic.truncate(unit, true, site.zone())));
        Definition<KernelFactory> timeBucket = library.define(
                        "time_bucket(interval, time[, origin or offset])",
                        "The start of the bucket in which a time lies. Buckets are counted in UTC from Monday, 2000-01-03, or those of months from 2000-01-01, unless a time is given to count from or an interval to move them by.")
                .example("time_bucket(INTERVAL '5' MINUTE, TIMESTAMP '2026-03-01 12:34:56')", "2026-03-01 12:30:00");
        for (Type width : List.of(INTERVAL_DAY_TIME, INTERVAL_YEAR_MONTH, INTERVAL)) {
            for (Type time : List.<Type>of(PLAIN, ZONED, DATE, TIME)) {
                timeBucket.form(
                        returns(time, width, time), site -> TimeBuckets.kernel(site.parameters(), site.result()));
                for (Type third : List.of(time, INTERVAL_DAY_TIME, INTERVAL_YEAR_MONTH, INTERVAL)) {
                    timeBucket.form(
                            returns(time, width, time, third),
                            site -> TimeBuckets.kernel(site.parameters(), site.result()));
                }
            }
        }
        library.define("last_day(time)", "The last day of the month.")
                .trait(NEVER_FAILS)
                .example("last_day(DATE '2024-02-10')", "2024-02-29")
                .form(returns(DATE, PLAIN), site -> Kernels.mapLongs(CalendarFunctions::lastDay));
        library.define("to_date(time)", "The date of a timestamp.")
                .alias("date")
                .trait(NEVER_FAILS)
                .example("to_date('2026-03-01 12:34:56')", "2026-03-01")
                .form(returns(DATE, DATE), site -> Kernels.identity())
                .form(returns(DATE, PLAIN), site -> Kernels.mapLongs(CalendarUnit.DAY::count));
    }

    private static void defineConstructors(Library<KernelFactory> library) {
        library.define("make_date(year, month, day)", "The date with these fields.")
                .example("make_date(2026, 3, 1)", "2026-03-01")
                .form(
                        returns(DATE, BIGINT, BIGINT, BIGINT),
                        site -> Kernels.longs(in -> Numbers.checked(date(in).toEpochDay(), DATE)));
        library.define(
                        "make_timestamp(year, month, day, hour, minute, seconds)",
                        "The timestamp with these fields; or, given one number, so many microseconds after 1970.")
                .example("make_timestamp(2026, 3, 1, 12, 0, 1.5)", "2026-03-01 12:00:01.5")
                .form(returns(PLAIN, BIGINT), site -> Kernels.identity())
                .form(
                        returns(PLAIN, BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE),
                        site -> Kernels.longs(
                                in -> Math.addExact(Ticks.ofLocal(date(in).atStartOfDay()), microsOfDay(in, 3))));
        library.define("make_time(hour, minute, seconds)", "The time of day with these fields.")
                .example("make_time(12, 0, 1.5)", "12:00:01.5")
                .form(
                        returns(TIME, BIGINT, BIGINT, DOUBLE),
                        site -> Kernels.longs(in -> microsOfDay(in, 0) % Ticks.MICROS_PER_DAY * Ticks.NANOS_PER_MICRO));
    }

    /** Reads an hour, a minute and seconds, from the argument {@code first} on. */
    private static long microsOfDay(ArgumentRow in, int first) {
        double seconds = in.getDouble(first + 2);
        ChronoField.SECOND_OF_MINUTE.checkValidValue((long) Math.floor(seconds));
        return ChronoField.HOUR_OF_DAY.checkValidValue(in.getLong(first)) * Ticks.MICROS_PER_HOUR
                + ChronoField.MINUTE_OF_HOUR.checkValidValue(in.getLong(first + 1)) * Ticks.MICROS_PER_MINUTE
                + Ticks.ofSeconds(seconds);
    }

    private static @Nullable Shape epochPart(Arguments arguments) {
        Type type = ClockFunctions.measured(arguments.type(1));
        return type != null
                        && arguments.constant(0) instanceof Bytes name
                        && name.toString().equalsIgnoreCase("epoch")
                ? shape(DOUBLE, VARCHAR, type)
                : null;
    }

    private static Kernel dropFirst(Kernel kernel) {
        return (arguments, rows, out) -> kernel.apply(arguments.subList(1, arguments.size()), rows, out);
    }

    private static Kernel fieldOfTime(TimeField field) {
        if (!field.isWithinDay()) {
            throw new TarnException(ErrorKind.INVALID_DATA, "A TIME has no " + field);
        }
        return Kernels.mapLongs(nanos -> field.of(nanos / Ticks.NANOS_PER_MICRO));
    }

    private static TimeField ofIntervals(String name) {
        TimeField field = TimeField.named(name);
        if (!field.measuresIntervals()) {
            throw new TarnException(ErrorKind.INVALID_DATA, "An INTERVAL has no " + field);
        }
        return field;
    }

    private static Kernel fieldOfInterval(TimeField field) {
        return Kernels.mapLongs(micros -> field.isWithinDay()
                ? Long.signum(micros) * field.of(Math.abs(micros % Ticks.MICROS_PER_DAY))
                : field == TimeField.DAY ? micros / Ticks.MICROS_PER_DAY : field == TimeField.QUARTER ? 1 : 0);
    }

    private static Kernel fieldOfMonths(TimeField field) {
        return Kernels.mapLongs(months -> new MixedInterval(months, 0, 0).get(field));
    }

    private static Kernel fieldOfMixed(TimeField field) {
        return Kernels.longs(in -> MixedInterval.read(in, 0).get(field));
    }

    private static long lastDay(long time) {
        long date = Civil.date(Ticks.days(time));
        return Ticks.days(time) - Civil.day(date) + Civil.lengthOfMonth(Civil.year(date), Civil.month(date));
    }

    private static LocalDate date(ArgumentRow in) {
        return LocalDate.of(
                Math.toIntExact(in.getLong(0)), Math.toIntExact(in.getLong(1)), Math.toIntExact(in.getLong(2)));
    }

    static Kernel byUnit(Function<CalendarUnit, Kernel> kernel) {
        return Kernels.compiling(0, name -> kernel.apply(CalendarUnit.named(name)));
    }
}
