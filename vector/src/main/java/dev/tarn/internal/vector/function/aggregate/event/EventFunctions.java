package dev.tarn.internal.vector.function.aggregate.event;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.BOOLEAN;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTEGER;
import static dev.tarn.internal.vector.data.type.Type.Scalar.NULL;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.function.aggregate.state.AccumulatorFactory;
import dev.tarn.internal.vector.function.events.EventPattern;
import dev.tarn.internal.vector.function.events.Funnel;
import dev.tarn.internal.vector.function.events.Spans;
import dev.tarn.internal.vector.function.events.StepMarks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The aggregates that analyse what each user or device did, and in what order. */
public final class EventFunctions {
    private static final Type BOOLEANS = new Type.ArrayOf(BOOLEAN);

    private EventFunctions() {}

    public static void define(Library<AccumulatorFactory> library) {
        library.section("Event aggregates");
        library.define(
                        "window_funnel(window, mode, time, condition, …)",
                        "How many of the steps the longest chain of events takes within the window. See [funnels](analysis.md#funnels).")
                .example("window_funnel(1, 'default', x, x = 1, x = 2, x = 6)", "2")
                .example("window_funnel(5, x, 0, [x = 1, x = 2, x = 6])", "3")
                .form(
                        arguments -> funnelShape(arguments, 2, VARCHAR),
                        (signature, arena) -> funnel(signature, 2, arena))
                .form(
                        arguments -> funnelShape(arguments, 1, BIGINT),
                        (signature, arena) -> funnel(signature, 1, arena));
        library.define(
                        "retention(condition, …)",
                        "For each condition, whether some row meets it and some row meets the first.")
                .example("retention(x = 1, x = 3, x = 6)", "[true, false, true]")
                .form(arguments -> withConditions(List.of(), arguments, BOOLEANS), RetentionAggregate::new);
        library.define(
                        "sequence_match(pattern, time, condition, …)",
                        "Whether the events hold a [pattern](analysis.md#patterns).")
                .example("sequence_match('(?1)(?t>4)(?2)', x, x = 1, x > 1)", "true")
                .form(
                        arguments -> patternShape(arguments, BOOLEAN),
                        (signature, arena) -> pattern(signature, 1, arena));
        library.define("sequence_count(pattern, time, condition, …)", "How often they do, without overlap.")
                .example("sequence_count('(?1)(?1)', x, x > 0)", "1")
                .form(
                        arguments -> patternShape(arguments, BIGINT),
                        (signature, arena) -> pattern(signature, Long.MAX_VALUE, arena));
        library.define(
                        "next_steps(time, step, condition, count[, gap])",
                        "For each event that meets the condition, an array of the steps that follow it. See [paths](analysis.md#paths).")
                .example("next_steps(x, x * 10, x < 3, 2)", "[[20, 60], [60]]")
                .form(EventFunctions::pathShape, (signature, arena) -> new Paths(signature, true, arena));
        library.define(
                        "previous_steps(time, step, condition, count[, gap])",
                        "The same for the steps before it, nearest first.")
                .example("previous_steps(x, x * 10, x = 6, 2)", "[[20, 10]]")
                .form(EventFunctions::pathShape, (signature, arena) -> new Paths(signature, false, arena));
    }

    /** Doris has the mode's name before the time, and StarRocks its number after it. */
    private static Typing.@Nullable Shape funnelShape(Arguments arguments, int time, Type mode) {
        if (arguments.count() < 4 || !Coercion.isImplicit(arguments.type(3 - time), mode)) {
            return null;
        }
        Type clock = arguments.type(time);
        Type window = Spans.parameter(arguments.type(0), clock);
        return window == null
                ? null
                : withConditions(
                        time == 1 ? List.of(window, clock, mode) : List.of(window, mode, clock), arguments, INTEGER);
    }

    private static Accumulator funnel(Signature signature, int time, Arena arena) {
        List<Type> types = signature.parameters();
        return new ConditionAggregate(
                time,
                3,
                options -> new Funnel(
                                Spans.ticks(options.get(0), types.get(0), types.get(time)),
                                Funnel.Mode.of(options.get(1)))::longest,
                arena);
    }

    private static Typing.@Nullable Shape patternShape(Arguments arguments, Type result) {
        return arguments.count() > 2
                        && arguments.type(0) == VARCHAR
                        && Spans.isTime(arguments.type(1))
                        && !arguments.type(2).isNested()
                ? withConditions(arguments.types().subList(0, 2), arguments, result)
                : null;
    }

    private static Accumulator pattern(Signature signature, long enough, Arena arena) {
        List<Type> types = signature.parameters();
        return new ConditionAggregate(
                1,
                2,
                options -> {
                    EventPattern pattern =
                            new EventPattern(String.valueOf(options.get(0)), types.size() - 2, types.get(1));
                    return events -> pattern.count(events, enough);
                },
                arena);
    }

    /** Takes some leading parameters, and then conditions or one array of them. */
    private static Typing.@Nullable Shape withConditions(List<Type> leading, Arguments arguments, Type result) {
        List<Type> given = arguments.types().subList(leading.size(), arguments.count());
        Type wanted = given.size() == 1 && given.get(0).isNested() ? BOOLEANS : BOOLEAN;
        if (given.isEmpty() || !given.stream().allMatch(type -> Coercion.isImplicit(type, wanted))) {
            return null;
        }
        List<Type> parameters = new ArrayList<>(leading);
        parameters.addAll(Collections.nCopies(StepMarks.checkCount(given.size()), wanted));
        return new Typing.Shape(parameters, result);
    }

    private static Typing.@Nullable Shape pathShape(Arguments arguments) {
        if (arguments.count() < 4
                || arguments.count() > 5
                || !Spans.isTime(arguments.type(0))
                || !(arguments.type(2) == BOOLEAN || arguments.type(2) == NULL)
                || !arguments.type(3).isInteger()) {
            return null;
        }
        List<Type> parameters = new ArrayList<>(List.of(arguments.type(0), arguments.type(1), BOOLEAN, BIGINT));
        if (arguments.count() == 5) {
            Type gap = Spans.parameter(arguments.type(4), arguments.type(0));
            if (gap == null) {
                return null;
            }
            parameters.add(gap);
        }
        return new Typing.Shape(parameters, new Type.ArrayOf(new Type.ArrayOf(arguments.type(1))));
    }
}
