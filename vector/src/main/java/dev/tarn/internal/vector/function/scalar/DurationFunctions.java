package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DATE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTERVAL_DAY_TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.PLAIN;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.PLAIN_NANOS;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.ZONED;
import static dev.tarn.internal.vector.function.Typing.accepts;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.Typing.shape;
import static dev.tarn.internal.vector.function.Typing.taking;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Casts;
import dev.tarn.internal.vector.expression.kernel.Arithmetic;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.Typing.Shape;
import dev.tarn.internal.vector.function.time.CalendarUnit;
import dev.tarn.internal.vector.function.time.TimeArithmetic;
import dev.tarn.internal.vector.function.time.TimeField;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Functions that move a time, or measure from one to another. */
final class DurationFunctions {
    private DurationFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Time arithmetic");
        defineDifferences(library);
        defineSteps(library);
    }

    /** Adds the forms that move a date, time or timestamp forward, or with a sign of -1 back. */
    static Definition<KernelFactory> shifting(Definition<KernelFactory> function, int sign) {
        return shifting(function, sign, returns(DATE, DATE, BIGINT));
    }

    static Definition<KernelFactory> shifting(Definition<KernelFactory> function, int sign, Typing byDays) {
        return function.form(
                        taking(2, DurationFunctions::shifted),
                        site -> TimeArithmetic.shift(
                                (Type.Timestamp) site.result(), site.parameter(1), sign, site.zone()))
                .form(byDays, site -> Arithmetic.add(DATE, sign < 0))
                .form(returns(TIME, TIME, INTERVAL_DAY_TIME), site -> TimeArithmetic.shiftTimeOfDay(sign));
    }

    static @Nullable Shape shifted(Arguments arguments) {
        Type time = arguments.type(0);
        Type interval = arguments.type(1);
        if (!interval.isInterval() || !accepts(PLAIN, time)) {
            return null;
        }
        Type result = time instanceof Type.Timestamp given
                ? new Type.Timestamp(Math.max(PLAIN.precision(), given.precision()), given.zoned())
                : PLAIN;
        return shape(result, result, interval);
    }

    private static void defineDifferences(Library<KernelFactory> library) {
        Typing between = returns(BIGINT, VARCHAR, PLAIN, PLAIN);
        KernelFactory wholeUnits = site -> CalendarFunctions.byUnit(
                unit -> Kernels.longs(in -> TimeArithmetic.wholeUnits(unit, in.getLong(0), in.getLong(1))));
        Typing betweenInstants = returns(BIGINT, VARCHAR, ZONED, ZONED);
        shifting(
                        library.define("date_add(time, interval or days)", "As `+`.")
                                .alias("adddate")
                                .example("date_add(DATE '2026-01-31', INTERVAL '1' MONTH)", "2026-02-28 00:00:00"),
                        1)
                .form(returns(PLAIN, PLAIN, BIGINT), site -> step(CalendarUnit.DAY, 1, site))
                .form(returns(PLAIN_NANOS, PLAIN_NANOS, BIGINT), site -> step(CalendarUnit.DAY, 1, site));
        shifting(
                        library.define(
                                        "date_sub(time, interval or days)",
                                        "As `-`. With a unit and two times, the whole units between them; 31 January to 28 February is a month.")
                                .alias("subdate", "datesub")
                                .example("date_sub(DATE '2026-03-01', 1)", "2026-02-28"),
                        -1)
                .form(returns(PLAIN, PLAIN, BIGINT), site -> step(CalendarUnit.DAY, -1, site))
                .form(returns(PLAIN_NANOS, PLAIN_NANOS, BIGINT), site -> step(CalendarUnit.DAY, -1, site))
                .form(between, wholeUnits)
                .form(betweenInstants, site -> onInstants(wholeUnits, site));
        KernelFactory boundaries =
                site -> CalendarFunctions.byUnit(unit -> Kernels.longs(in -> unit == CalendarUnit.WEEK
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
        KernelFactory elapsedUnits = site -> CalendarFunctions.byUnit(
                unit -> Kernels.longs(in -> TimeArithmetic.elapsedUnits(unit, in.getLong(0), in.getLong(1))));
        library.define(
                        "timestampdiff(unit, start, end)",
                        "The number of whole units between two times. As in MySQL, a month is whole only once the same day comes round.")
                .example("timestampdiff(MONTH,  DATE '2026-01-31', DATE '2026-02-01')", "0")
                .form(between, elapsedUnits)
                .form(betweenInstants, site -> onInstants(elapsedUnits, site));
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

    private static void defineSteps(Library<KernelFactory> library) {
        KernelFactory byName = site -> CalendarFunctions.byUnit(unit -> Kernels.swapped(step(unit, 1, site)));
        Definition<KernelFactory> add = library.define(
                        "timestampadd(unit, count, time)", "The time so many units later.")
                .example("timestampadd(HOUR, 2, DATE '2026-03-01')", "2026-03-01 02:00:00");
        Type.Timestamp.WIDEST.forEach(time -> add.form(returns(time, VARCHAR, BIGINT, time), byName));
        steps(library, CalendarUnit.YEAR, "2027-03-01 00:00:00");
        steps(library, CalendarUnit.MONTH, "2026-04-01 00:00:00").alias("add_months");
        steps(library, CalendarUnit.DAY, "2026-03-02 00:00:00");
        steps(library, CalendarUnit.HOUR, "2026-03-01 01:00:00");
        steps(library, CalendarUnit.MINUTE, "2026-03-01 00:01:00");
        steps(library, CalendarUnit.SECOND, "2026-03-01 00:00:01");
    }

    /** Defines the three functions that StarRocks and Doris have for each unit, and returns the one that adds. */
    private static Definition<KernelFactory> steps(
            Library<KernelFactory> library, CalendarUnit unit, String oneAfterFirstOfMarch) {
        String units = unit.name().toLowerCase(Locale.ROOT) + "s";
        String start = "2026-03-01 00:00:00";
        Definition<KernelFactory> add = library.define(units + "_add(time, count)", "So many " + units + " later.")
                .example(units + "_add('2026-03-01', 1)", oneAfterFirstOfMarch);
        Definition<KernelFactory> subtract = library.define(
                        units + "_sub(time, count)", "So many " + units + " earlier.")
                .example("%s_sub('%s', 1)".formatted(units, oneAfterFirstOfMarch), start);
        for (Type time : Type.Timestamp.WIDEST) {
            add.form(returns(time, time, BIGINT), site -> step(unit, 1, site));
            subtract.form(returns(time, time, BIGINT), site -> step(unit, -1, site));
        }
        library.define(
                        units + "_diff(end, start)",
                        "The whole " + units + " between two readings of the session's clock.")
                .example("%s_diff('%s', '2026-03-01')".formatted(units, oneAfterFirstOfMarch), "1")
                .form(
                        returns(BIGINT, PLAIN, PLAIN),
                        site -> Kernels.longs(in -> TimeArithmetic.elapsedUnits(unit, in.getLong(1), in.getLong(0))));
        return add;
    }

    private static Kernel step(CalendarUnit unit, int sign, KernelFactory.Site site) {
        return TimeArithmetic.shift((Type.Timestamp) site.result(), unit, sign, site.zone());
    }
}
