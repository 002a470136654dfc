package dev.tarn.internal.vector.function;

import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Typing.accepts;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;
import static dev.tarn.internal.vector.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.type.Type.Scalar.DATE;
import static dev.tarn.internal.vector.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.type.Type.Scalar.INTERVAL_DAY_TIME;
import static dev.tarn.internal.vector.type.Type.Scalar.TIME;
import static dev.tarn.internal.vector.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.type.Type.Timestamp.PLAIN;
import static dev.tarn.internal.vector.type.Type.Timestamp.ZONED;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.batch.Column;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.cast.Casts;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.kernel.Arithmetic;
import dev.tarn.internal.vector.kernel.Cursor;
import dev.tarn.internal.vector.kernel.Kernel;
import dev.tarn.internal.vector.kernel.Kernels;
import dev.tarn.internal.vector.kernel.Numbers;
import dev.tarn.internal.vector.time.CalendarUnit;
import dev.tarn.internal.vector.time.Ticks;
import dev.tarn.internal.vector.time.TimeArithmetic;
import dev.tarn.internal.vector.time.TimeField;
import dev.tarn.internal.vector.type.Bytes;
import dev.tarn.internal.vector.type.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Functions that compute with dates and times. Most take plain timestamps, to which a zoned one is cast in the session's zone. */
final class TimeFunctions {
    private TimeFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Dates and times");
        defineClock(library);
        defineFields(library);
        defineRounding(library);
        defineDifferences(library);
        defineEpochs(library);
        defineConstructors(library);
    }

    /** Adds the forms that move a date, time or timestamp forward, or with a sign of -1 back. */
    static Definition<KernelFactory> shifting(Definition<KernelFactory> function, int sign) {
        return function.form(
                        taking(2, TimeFunctions::shifted),
                        site -> TimeArithmetic.shift(
                                (Type.Timestamp) site.result(), site.parameter(1), sign, site.zone()))
                .form(returns(DATE, DATE, BIGINT), site -> Arithmetic.add(DATE, sign < 0))
                .form(returns(TIME, TIME, INTERVAL_DAY_TIME), site -> TimeArithmetic.shiftTimeOfDay(sign));
    }

    static @Nullable Shape shifted(Arguments arguments) {
        Type time = arguments.type(0);
        Type interval = arguments.type(1);
        if (!ArithmeticFunctions.isInterval(interval) || !accepts(PLAIN, time)) {
            return null;
        }
        Type result = time instanceof Type.Timestamp given
                ? new Type.Timestamp(Math.max(PLAIN.precision(), given.precision()), given.zoned())
                : PLAIN;
        return shape(result, result, interval);
    }

    private static void defineClock(Library<KernelFactory> library) {
        library.define("now()", "When the statement began.")
                .alias("current_timestamp")
                .trait(NEVER_FAILS)
                .example("now() > TIMESTAMP '2020-01-01 00:00:00'", "true")
                .form(
                        returns(ZONED),
                        site -> constant(Ticks.of(site.environment().now(), ZONED)));
        library.define("localtimestamp", "localtimestamp", "When the statement began, on the session's clock.")
                .trait(NEVER_FAILS)
                .example("localtimestamp = CAST(now() AS TIMESTAMP)", "true")
                .form(returns(PLAIN), site -> constant(Ticks.ofLocal(clock(site))));
        library.define("current_date", "current_date", "Today, in the session's zone.")
                .alias("today", "curdate")
                .trait(NEVER_FAILS)
                .example("current_date = CAST(now() AS DATE)", "true")
                .form(returns(DATE), site -> constant(clock(site).toLocalDate().toEpochDay()));
        library.define("current_time", "current_time", "The time of day, in the session's zone.")
                .alias("localtime", "curtime")
                .trait(NEVER_FAILS)
                .example("current_time >= TIME '00:00:00'", "true")
                .form(
                        returns(TIME),
                        site -> constant(clock(site)
                                .toLocalTime()
                                .truncatedTo(ChronoUnit.MICROS)
                                .toNanoOfDay()));
    }

    private static void defineFields(Library<KernelFactory> library) {
        library.define(
                        "date_part(field, time)",
                        "A field by name, as `EXTRACT(field FROM time)` gives it: a unit from `microsecond` to `millennium`, `dow`, `isodow`, `doy`, `isoyear` or `epoch`.")
                .alias("datepart")
                .example("date_part('year', DATE '2026-03-01')", "2026")
                .form(taking(2, TimeFunctions::epochPart), site -> dropFirst(epochSeconds(site.parameter(1))))
                .form(
                        returns(BIGINT, VARCHAR, PLAIN),
                        site -> Kernels.compiling(0, name -> Kernels.mapLongs(TimeField.named(name)::of)))
                .form(
                        returns(BIGINT, VARCHAR, TIME),
                        site -> Kernels.compiling(0, name -> fieldOfTime(TimeField.named(name))));
        field(library, TimeField.YEAR, "year", "The year.", "2026");
        field(library, TimeField.QUARTER, "quarter", "The quarter, 1 to 4.", "1");
        field(library, TimeField.MONTH, "month", "The month, 1 to 12.", "3");
        field(library, TimeField.WEEK, "week", "The ISO week, 1 to 53.", "9").alias("weekofyear");
        field(library, TimeField.DAY, "day", "The day of the month.", "1").alias("dayofmonth");
        field(library, TimeField.DOY, "dayofyear", "The day of the year, from 1.", "60");
        field(library, TimeField.DOW, "dayofweek", "The day of the week, from Sunday as 0.", "0");
        field(library, TimeField.ISODOW, "isodow", "The day of the week, from Monday as 1.", "7");
        field(library, TimeField.HOUR, "hour", "The hour, 0 to 23.", "12");
        field(library, TimeField.MINUTE, "minute", "The minute.", "34");
        field(library, TimeField.SECOND, "second", "The whole seconds.", "56");
    }

    private static Definition<KernelFactory> field(
            Library<KernelFactory> library, TimeField field, String name, String description, String example) {
        Definition<KernelFactory> function = library.define(name + "(time)", description)
                .trait(NEVER_FAILS)
                .example(name + "(TIMESTAMP '2026-03-01 12:34:56')", example)
                .form(returns(BIGINT, PLAIN), site -> Kernels.mapLongs(field::of));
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
        KernelFactory bucket = site -> Kernels.longs(in -> bucket(in.getLong(0), in.getLong(1)));
        library.define(
                        "time_bucket(interval, time)",
                        "The start of the bucket in which a time lies. Buckets are counted from Monday, 2000-01-03 00:00 UTC.")
                .example("time_bucket(INTERVAL '5' MINUTE, TIMESTAMP '2026-03-01 12:34:56')", "2026-03-01 12:30:00")
                .form(returns(PLAIN, INTERVAL_DAY_TIME, PLAIN), bucket)
                .form(returns(ZONED, INTERVAL_DAY_TIME, ZONED), bucket);
        library.define("last_day(time)", "The last day of the month.")
                .trait(NEVER_FAILS)
                .example("last_day(DATE '2024-02-10')", "2024-02-29")
                .form(
                        returns(DATE, PLAIN),
                        site -> Kernels.mapLongs(time -> YearMonth.from(Ticks.toLocal(time))
                                .atEndOfMonth()
                                .toEpochDay()));
        library.define("to_date(time)", "The date of a timestamp.")
                .alias("date")
                .trait(NEVER_FAILS)
                .example("to_date('2026-03-01 12:34:56')", "2026-03-01")
                .form(returns(DATE, PLAIN), site -> Kernels.mapLongs(CalendarUnit.DAY::count));
    }

    private static void defineDifferences(Library<KernelFactory> library) {
        Typing between = returns(BIGINT, VARCHAR, PLAIN, PLAIN);
        KernelFactory wholeUnits = site ->
                byUnit(unit -> Kernels.longs(in -> TimeArithmetic.wholeUnits(unit, in.getLong(0), in.getLong(1))));
        Typing betweenInstants = returns(BIGINT, VARCHAR, ZONED, ZONED);
        shifting(
                        library.define("date_add(time, interval or days)", "As `+`.")
                                .alias("adddate")
                                .example("date_add(DATE '2026-01-31', INTERVAL '1' MONTH)", "2026-02-28 00:00:00"),
                        1)
                .form(returns(PLAIN, PLAIN, BIGINT), site -> addDays(1));
        shifting(
                        library.define(
                                        "date_sub(time, interval or days)",
                                        "As `-`. With a unit and two times, as `timestampdiff`.")
                                .alias("subdate")
                                .example("date_sub(DATE '2026-03-01', 1)", "2026-02-28"),
                        -1)
                .form(returns(PLAIN, PLAIN, BIGINT), site -> addDays(-1))
                .form(between, wholeUnits)
                .form(betweenInstants, site -> onInstants(wholeUnits, site));
        KernelFactory boundaries = site -> byUnit(unit -> Kernels.longs(in -> unit == CalendarUnit.WEEK
                ? (CalendarUnit.DAY.count(in.getLong(1)) - CalendarUnit.DAY.count(in.getLong(0))) / 7
                : Math.subtractExact(unit.count(in.getLong(1)), unit.count(in.getLong(0)))));
        library.define(
                        "date_diff(unit, start, end)",
                        "The number of the unit's boundaries between two times. `datediff(end, start)` counts days, as in MySQL.")
                .alias("datediff")
                .example("date_diff('month', DATE '2026-01-31', DATE '2026-02-01')", "1")
                .form(between, boundaries)
                .form(betweenInstants, site -> onInstants(boundaries, site))
                .form(
                        returns(BIGINT, PLAIN, PLAIN),
                        site -> Kernels.longs(
                                in -> CalendarUnit.DAY.count(in.getLong(0)) - CalendarUnit.DAY.count(in.getLong(1))));
        library.define("timestampdiff(unit, start, end)", "The number of whole units between two times.")
                .example("date_sub('month', DATE '2026-01-31', DATE '2026-02-01')", "0")
                .form(between, wholeUnits)
                .form(betweenInstants, site -> onInstants(wholeUnits, site));
    }

    private static void defineEpochs(Library<KernelFactory> library) {
        library.define(
                        "epoch(time or interval)",
                        "The seconds since 1970, or in the interval. A plain timestamp is read as UTC.")
                .trait(NEVER_FAILS)
                .example("epoch(TIMESTAMP '1970-01-01 00:01:00.5')", "60.5")
                .form(
                        taking(1, arguments -> {
                            Type type = measured(arguments.type(0));
                            return type == null ? null : shape(DOUBLE, type);
                        }),
                        site -> epochSeconds(site.parameter(0)));
        KernelFactory millis = site -> Kernels.mapLongs(micros -> Math.floorDiv(micros, 1000));
        library.define("epoch_ms(time or milliseconds)", "The milliseconds since 1970; or, given those, the timestamp.")
                .example("epoch_ms(1500)", "1970-01-01 00:00:01.5")
                .form(returns(BIGINT, PLAIN), millis)
                .form(returns(BIGINT, ZONED), millis)
                .form(returns(PLAIN, BIGINT), site -> Kernels.mapLongs(count -> Math.multiplyExact(count, 1000)));
        library.define("epoch_us(time)", "The microseconds since 1970.")
                .trait(NEVER_FAILS)
                .example("epoch_us(TIMESTAMP '1970-01-01 00:00:01')", "1000000")
                .form(returns(BIGINT, PLAIN), site -> Kernels.identity())
                .form(returns(BIGINT, ZONED), site -> Kernels.identity());
        library.define("to_timestamp(seconds)", "The instant so many seconds after 1970.")
                .example("to_timestamp(60)", "1970-01-01 00:01:00+00")
                .form(returns(ZONED, DOUBLE), site -> Kernels.longs(in -> micros(in.getDouble(0))));
        library.define(
                        "timezone(zone, time)",
                        "As `time AT TIME ZONE zone`: the clock there at an instant, or the instant of a plain timestamp there.")
                .example("timezone('Asia/Shanghai', to_timestamp(0))", "1970-01-01 08:00:00")
                .form(
                        returns(ZONED, VARCHAR, PLAIN),
                        site -> Kernels.compiling(
                                0, name -> Casts.kernel(PLAIN, ZONED, false, TimeArithmetic.zone(name))))
                .form(
                        returns(PLAIN, VARCHAR, ZONED),
                        site -> Kernels.compiling(
                                0, name -> Casts.kernel(ZONED, PLAIN, false, TimeArithmetic.zone(name))));
        library.define(
                        "convert_tz(time, from_zone, to_zone)",
                        "What a clock in one zone shows when one in another shows this.")
                .example("convert_tz('2026-03-01 12:00:00', 'UTC', '+08:00')", "2026-03-01 20:00:00")
                .form(
                        returns(PLAIN, PLAIN, VARCHAR, VARCHAR),
                        site -> Kernels.compiling(
                                2,
                                to -> Kernels.compiling(
                                        1, from -> moveClock(TimeArithmetic.zone(from), TimeArithmetic.zone(to)))));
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
                        site -> Kernels.longs(in -> {
                            LocalDateTime minute =
                                    date(in).atTime(Math.toIntExact(in.getLong(3)), Math.toIntExact(in.getLong(4)));
                            ChronoField.SECOND_OF_MINUTE.checkValidValue((long) Math.floor(in.getDouble(5)));
                            return Math.addExact(Ticks.ofLocal(minute), micros(in.getDouble(5)));
                        }));
    }

    /** Returns the type in which a time or interval is taken to count its microseconds, or null. */
    private static @Nullable Type measured(Type type) {
        if (type == INTERVAL_DAY_TIME || type == TIME) {
            return type;
        }
        return type instanceof Type.Timestamp timestamp && timestamp.zoned()
                ? ZONED
                : accepts(PLAIN, type) ? PLAIN : null;
    }

    private static @Nullable Shape epochPart(Arguments arguments) {
        Type type = measured(arguments.type(1));
        return type != null
                        && arguments.constant(0) instanceof Bytes name
                        && name.toString().equalsIgnoreCase("epoch")
                ? shape(DOUBLE, VARCHAR, type)
                : null;
    }

    private static Kernel epochSeconds(Type type) {
        double perSecond = type == TIME ? Ticks.NANOS_PER_SECOND : Ticks.MICROS_PER_SECOND;
        return Kernels.doubles(in -> in.getLong(0) / perSecond);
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

    /** Runs a difference of plain timestamps on instants: as they are for units below a day, else on the session's clock. */
    private static Kernel onInstants(KernelFactory difference, KernelFactory.Site site) {
        Kernel plain = difference.create(site);
        Kernel toClock = Casts.kernel(ZONED, PLAIN, false, site.zone());
        List<Vector> scratch = Vector.createAll(List.of(VARCHAR, PLAIN, PLAIN), site.arena());
        return Kernels.compiling(0, name -> {
            Kernel convert =
                    TimeField.valueOf(CalendarUnit.named(name).name()).isWithinDay() ? Kernels.identity() : toClock;
            return (arguments, rows, out) -> {
                scratch.forEach(Vector::clear);
                scratch.get(0).appendValue(Bytes.utf8(name));
                convert.apply(arguments.subList(0, 1), rows, scratch.get(1));
                convert.apply(arguments.subList(1, 2), rows, scratch.get(2));
                plain.apply(
                        List.of(
                                Column.constant(scratch.get(0)),
                                Column.flat(scratch.get(1)),
                                Column.flat(scratch.get(2))),
                        rows,
                        out);
            };
        });
    }

    private static Kernel addDays(int sign) {
        return Kernels.longs(
                in -> Math.addExact(in.getLong(0), Math.multiplyExact(in.getLong(1), sign * Ticks.MICROS_PER_DAY)));
    }

    private static Kernel moveClock(ZoneId from, ZoneId to) {
        return Kernels.mapLongs(time -> Ticks.ofLocal(
                Ticks.toLocal(time).atZone(from).withZoneSameInstant(to).toLocalDateTime()));
    }

    private static long bucket(long width, long time) {
        if (width <= 0) {
            throw new TarnException(ErrorKind.INVALID_DATA, "The interval of time_bucket must be positive");
        }
        long origin = 10_959 * Ticks.MICROS_PER_DAY;
        return Math.subtractExact(time, Math.floorMod(Math.subtractExact(time, origin), width));
    }

    private static long micros(double seconds) {
        double micros = Math.rint(seconds * Ticks.MICROS_PER_SECOND);
        if (Double.isNaN(micros) || Math.abs(micros) >= 0x1p63) {
            throw Numbers.overflow(PLAIN);
        }
        return (long) micros;
    }

    private static LocalDate date(Cursor in) {
        return LocalDate.of(
                Math.toIntExact(in.getLong(0)), Math.toIntExact(in.getLong(1)), Math.toIntExact(in.getLong(2)));
    }

    private static Kernel byUnit(Function<CalendarUnit, Kernel> kernel) {
        return Kernels.compiling(0, name -> kernel.apply(CalendarUnit.named(name)));
    }

    private static LocalDateTime clock(KernelFactory.Site site) {
        return LocalDateTime.ofInstant(site.environment().now(), site.zone());
    }

    private static Kernel constant(long value) {
        return Kernels.longs(in -> value);
    }
}
