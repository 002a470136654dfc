package dev.tarn.internal.vector.function.aggregate;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.collect.Fractions;
import dev.tarn.internal.vector.function.aggregate.collect.OrderedAggregate;
import dev.tarn.internal.vector.function.aggregate.event.EventFunctions;
import dev.tarn.internal.vector.function.aggregate.fold.RowChoice;
import dev.tarn.internal.vector.function.aggregate.sketch.BitmapAggregates;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.function.aggregate.state.AccumulatorFactory;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Finds aggregate functions. */
public final class Aggregates {
    private static final Library<AccumulatorFactory> LIBRARY = Library.of(library -> {
        AggregateFunctions.define(library);
        StatisticalFunctions.define(library);
        RegressionFunctions.define(library);
        EventFunctions.define(library);
        BitmapAggregates.define(library);
    });

    private static final Set<String> OWN_COMBINERS =
            Set.of("sum", "min", "max", "bool_and", "bool_or", "bit_and", "bit_or", "bit_xor", "bitmap_union");

    private Aggregates() {}

    /** Returns the aggregate that gives a function's result for some groups together from its results for each, if there is one. */
    public static Optional<String> combiner(String function) {
        return function.equals("count") || function.equals("count_if")
                ? Optional.of("sum")
                : Optional.of(function).filter(OWN_COMBINERS::contains);
    }

    /** Returns how a function picks among values of a type, if it is an exact percentile. */
    public static Optional<Fractions.Rule> percentileRule(String function, Type type) {
        return StatisticalFunctions.ruleOf(function, type);
    }

    /** Returns every name and alias, in lower case. */
    public static Set<String> names() {
        return LIBRARY.names();
    }

    /**
     * Chooses the form of an aggregate for arguments of these types. {@code count(*)} is {@code count} of none.
     *
     * @throws TarnException when there is no such aggregate, or it takes no such arguments
     */
    public static Signature resolve(String name, List<Type> argumentTypes) {
        return match(name, argumentTypes).signature();
    }

    /** Returns empty state for a call, which takes its {@link AggregateCall#operands}. DISTINCT and FILTER are the caller's to apply. */
    public static Accumulator create(AggregateCall call, List<Type> operandTypes, Arena arena) {
        return TwoSteps.create(call, operandTypes, arena).orElseGet(() -> createWhole(call, operandTypes, arena));
    }

    private static Accumulator createWhole(AggregateCall call, List<Type> operandTypes, Arena arena) {
        List<Type> argumentTypes = operandTypes.subList(0, call.arguments().size());
        Definition.Match<AccumulatorFactory> match = match(call.function(), argumentTypes);
        Signature signature = match.signature();
        if (!signature.parameters().equals(argumentTypes) || !signature.result().equals(call.type())) {
            throw new IllegalArgumentException(call + " over " + argumentTypes + " does not fit " + signature);
        }
        Function<Arena, Accumulator> function = memory -> match.implementation().create(signature, memory);
        if (call.order().isEmpty()) {
            return function.apply(arena);
        }
        List<SortKey> order = new ArrayList<>();
        for (SortKey key : call.order()) {
            order.add(new SortKey(argumentTypes.size() + order.size(), key.descending(), key.nullsFirst()));
        }
        return switch (signature.name()) {
            case "first", "last" -> RowChoice.atEnd(signature.name().equals("last"), operandTypes, order, arena);
            default -> new OrderedAggregate(operandTypes, order, function, arena);
        };
    }

    public static Library<?> library() {
        return LIBRARY;
    }

    private static Definition.Match<AccumulatorFactory> match(String name, List<Type> types) {
        // Under names of their own, these are not taken for the plain ones, which combine and can be read from
        // statistics.
        boolean several = types.size() == 2 && (name.equals("min") || name.equals("max"));
        return LIBRARY.get(several ? name + "_n" : name).match(new Arguments(types, List.of()));
    }
}
