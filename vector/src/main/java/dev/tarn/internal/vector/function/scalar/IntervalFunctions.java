package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTERVAL;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTERVAL_DAY_TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.TIME;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.data.type.Type.Timestamp.PLAIN;
import static dev.tarn.internal.vector.function.Typing.returns;
import static dev.tarn.internal.vector.function.time.MixedInterval.read;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.time.MixedInterval;
import dev.tarn.internal.vector.function.time.Ticks;
import dev.tarn.internal.vector.function.time.TimeArithmetic;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The forms for an interval that has months as well as days or time. */
final class IntervalFunctions {
    private IntervalFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.define("age(end, start)", "The years, months, days and time between two readings of the clock.")
                .example("age(DATE '2026-03-04', DATE '2025-01-01')", "1 year 2 months 3 days")
                .form(
                        returns(INTERVAL, PLAIN, PLAIN),
                        site -> intervals(in -> MixedInterval.age(in.getLong(0), in.getLong(1))));
        library.defineInternal("interval_length")
                .trait(Definition.Trait.NEVER_FAILS)
                .form(
                        returns(INTERVAL_DAY_TIME, INTERVAL),
                        site -> Kernels.longs(in -> read(in, 0).length()));
        library.extend("*")
                .form(mixed(INTERVAL, INTERVAL, DOUBLE), site -> scale())
                .form(mixed(INTERVAL, DOUBLE, INTERVAL), site -> Kernels.swapped(scale()));
        library.extend("/").form(mixed(INTERVAL, INTERVAL, DOUBLE), site -> Kernels.values(IntervalFunctions::divide));
        library.extend("+")
                .form(mixed(TIME, TIME, INTERVAL), site -> shiftTimeOfDay(1))
                .form(mixed(TIME, INTERVAL, TIME), site -> Kernels.swapped(shiftTimeOfDay(1)));
        library.extend("-").form(mixed(TIME, TIME, INTERVAL), site -> shiftTimeOfDay(-1));
        library.extend("date_trunc")
                .form(
                        mixed(INTERVAL, VARCHAR, INTERVAL),
                        site -> CalendarFunctions.byUnit(
                                unit -> intervals(in -> read(in, 0).truncated(unit))));
        library.extend("epoch_us")
                .form(
                        mixed(BIGINT, INTERVAL),
                        site -> Kernels.longs(in -> read(in, 0).length()));
        library.extend("epoch_ms")
                .form(
                        mixed(BIGINT, INTERVAL),
                        site -> Kernels.longs(
                                in -> ClockFunctions.millis(read(in, 0).length())));
        library.extend("epoch_ns")
                .form(
                        mixed(BIGINT, INTERVAL),
                        site -> Kernels.longs(
                                in -> Math.multiplyExact(read(in, 0).length(), Ticks.NANOS_PER_MICRO)));
    }

    /** As {@link Typing#returns}, but it reads no text as the interval. */
    static Typing mixed(Type result, Type... parameters) {
        Typing typing = returns(result, parameters);
        return arguments -> arguments.types().stream().anyMatch(Type::isInterval) ? typing.apply(arguments) : null;
    }

    static Kernel add(int sign) {
        return intervals(in -> read(in, 0).plus(read(in, 1).times(sign)));
    }

    static Kernel negate() {
        return intervals(in -> read(in, 0).times(-1));
    }

    static Kernel multiply(boolean intervalFirst) {
        Kernel kernel = intervals(in -> read(in, 0).times(in.getLong(1)));
        return intervalFirst ? kernel : Kernels.swapped(kernel);
    }

    private static Kernel scale() {
        return intervals(in -> read(in, 0).scaled(part -> part * in.getDouble(1)));
    }

    private static @Nullable Object divide(ArgumentRow in) {
        try {
            return read(in, 0).scaled(part -> part / in.getDouble(1)).to(INTERVAL);
        } catch (ArithmeticException e) {
            return null;
        }
    }

    private static Kernel shiftTimeOfDay(int sign) {
        return Kernels.longs(
                in -> TimeArithmetic.plusMicros(in.getLong(0), read(in, 1).micros(), sign));
    }

    private static Kernel intervals(Function<ArgumentRow, MixedInterval> function) {
        return Kernels.eachRow((in, out) -> function.apply(in).appendTo(out));
    }
}
