package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DATE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTERVAL_DAY_TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.PLAIN;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.ZONED;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Typing.accepts;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Casts;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.time.MixedInterval;
import dev.tarn.internal.vector.function.time.Ticks;
import dev.tarn.internal.vector.function.time.TimeArithmetic;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions of the present, of time zones, and of counts since 1970. */
final class ClockFunctions {
    private ClockFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Clocks, epochs and zones");
        defineClock(library);
        defineEpochs(library);
        defineZones(library);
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
        library.define("utc_timestamp()", "When the statement began, on a clock in UTC.")
                .trait(NEVER_FAILS)
                .example("utc_timestamp() = timezone('UTC', now())", "true")
                .form(
                        returns(PLAIN),
                        site -> constant(Ticks.of(site.environment().now(), PLAIN)));
        library.define("current_date", "current_date", "Today, in the session's zone.")
                .alias("today", "curdate")
                .trait(NEVER_FAILS)
                .example("current_date = CAST(now() AS DATE)", "true")
                .form(returns(DATE), site -> constant(clock(site).toLocalDate().toEpochDay()));
        library.define("current_time", "current_time", "The time of day to the millisecond, in the session's zone.")
                .alias("localtime", "curtime")
                .trait(NEVER_FAILS)
                .example("current_time >= TIME '00:00:00'", "true")
                .form(
                        returns(TIME),
                        site -> constant(clock(site)
                                .toLocalTime()
                                .truncatedTo(ChronoUnit.MILLIS)
                                .toNanoOfDay()));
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
        KernelFactory millis = site -> Kernels.mapLongs(ClockFunctions::millis);
        library.define(
                        "epoch_ms(time or milliseconds)",
                        "The milliseconds since 1970 or in an interval, rounded; or, given those, the timestamp.")
                .example("epoch_ms(1500)", "1970-01-01 00:00:01.5")
                .form(returns(BIGINT, PLAIN), millis)
                .form(returns(BIGINT, ZONED), millis)
                .form(returns(BIGINT, INTERVAL_DAY_TIME), millis)
                .form(returns(BIGINT, TIME), site -> Kernels.mapLongs(nanos -> millis(nanos / Ticks.NANOS_PER_MICRO)))
                .form(returns(PLAIN, BIGINT), site -> Kernels.mapLongs(count -> Math.multiplyExact(count, 1000)));
        library.define("epoch_us(time or interval)", "The microseconds since 1970, or in the interval.")
                .trait(NEVER_FAILS)
                .example("epoch_us(TIMESTAMP '1970-01-01 00:00:01')", "1000000")
                .form(returns(BIGINT, PLAIN), site -> Kernels.identity())
                .form(returns(BIGINT, ZONED), site -> Kernels.identity())
                .form(returns(BIGINT, INTERVAL_DAY_TIME), site -> Kernels.identity())
                .form(returns(BIGINT, TIME), site -> Kernels.mapLongs(nanos -> nanos / Ticks.NANOS_PER_MICRO));
        KernelFactory ofMicros = site -> Kernels.mapLongs(micros -> Math.multiplyExact(micros, Ticks.NANOS_PER_MICRO));
        library.define("epoch_ns(time or interval)", "The nanoseconds since 1970, or in the interval.")
                .example("epoch_ns(TIMESTAMP '1970-01-01 00:00:00.000000007')", "7")
                .form(returns(BIGINT, PLAIN), ofMicros)
                .form(returns(BIGINT, ZONED), ofMicros)
                .form(returns(BIGINT, Type.Timestamp.PLAIN_NANOS), site -> Kernels.identity())
                .form(returns(BIGINT, Type.Timestamp.ZONED_NANOS), site -> Kernels.identity())
                .form(returns(BIGINT, INTERVAL_DAY_TIME), ofMicros)
                .form(returns(BIGINT, TIME), site -> Kernels.identity());
        library.define("to_timestamp(seconds)", "The instant so many seconds after 1970.")
                .example("to_timestamp(60)", "1970-01-01 00:01:00+00")
                .form(returns(ZONED, DOUBLE), site -> Kernels.longs(in -> Ticks.ofSeconds(in.getDouble(0))));
    }

    private static void defineZones(Library<KernelFactory> library) {
        Definition<KernelFactory> timezone = library.define(
                        "timezone(zone, time)",
                        "As `time AT TIME ZONE zone`: the clock there at an instant, or the instant of a plain timestamp there.")
                .example("to_timestamp(0) AT TIME ZONE 'Asia/Shanghai'", "1970-01-01 08:00:00");
        for (Type.Timestamp from : Type.Timestamp.WIDEST) {
            Type to = new Type.Timestamp(from.precision(), !from.zoned());
            timezone.form(
                    returns(to, VARCHAR, from),
                    site -> Kernels.compiling(0, name -> Casts.kernel(from, to, false, TimeArithmetic.zone(name))));
        }
        Definition<KernelFactory> convert = library.define(
                        "convert_tz(time, from_zone, to_zone)",
                        "What a clock in one zone shows when one in another shows this.")
                .example("convert_tz('2026-03-01 12:00:00', 'UTC', '+08:00')", "2026-03-01 20:00:00");
        for (Type.Timestamp time : List.of(PLAIN, Type.Timestamp.PLAIN_NANOS)) {
            convert.form(
                    returns(time, time, VARCHAR, VARCHAR),
                    site -> Kernels.compiling(
                            2,
                            to -> Kernels.compiling(
                                    1,
                                    from -> TimeArithmetic.moveClock(
                                            time, TimeArithmetic.zone(from), TimeArithmetic.zone(to)))));
        }
    }

    /** Returns the type in which a time or interval is taken to count its microseconds, or null. */
    static @Nullable Type measured(Type type) {
        if (type.isInterval() || type == TIME) {
            return type;
        }

        return type instanceof Type.Timestamp timestamp && timestamp.zoned()
                ? ZONED
                : accepts(PLAIN, type) ? PLAIN : null;
    }

    static Kernel epochSeconds(Type type) {
        if (type.isInterval() && type != INTERVAL_DAY_TIME) {
            return Kernels.doubles(in -> MixedInterval.of(in.getValue(0), type).epoch());
        }
        double perSecond = type == TIME ? Ticks.NANOS_PER_SECOND : Ticks.MICROS_PER_SECOND;
        return Kernels.doubles(in -> in.getLong(0) / perSecond);
    }

    static long millis(long micros) {
        long half = Long.signum(micros) * 500L;
        return micros / 1000 + (micros % 1000 + half) / 1000;
    }

    private static LocalDateTime clock(KernelFactory.Site site) {
        return LocalDateTime.ofInstant(site.environment().now(), site.zone());
    }

    private static Kernel constant(long value) {
        return Kernels.longs(in -> value);
    }
}
