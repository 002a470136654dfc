package dev.tarn.internal.vector.plan;

import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An aggregate function over input columns, which have the types of its signature.
 *
 * @param filter a BOOLEAN input column that admits rows, as in {@code FILTER (WHERE …)}
 * @param order in which each group's rows reach the function; empty for any, which in a window is the window's
 */
public record AggregateCall(
        String function,
        List<Integer> arguments,
        boolean distinct,
        OptionalInt filter,
        List<SortKey> order,
        Type type) {
    public AggregateCall(String function, List<Integer> arguments, boolean distinct, OptionalInt filter, Type type) {
        this(function, arguments, distinct, filter, List.of(), type);
    }

    /** Returns the columns of the arguments, followed by those of the sort keys. */
    public List<Integer> operands() {
        return Stream.concat(arguments.stream(), order.stream().map(SortKey::column))
                .toList();
    }

    /** Returns every column that the call reads. */
    public IntStream columns() {
        return IntStream.concat(operands().stream().mapToInt(Integer::intValue), filter.stream());
    }

    /** Returns the same call on an input whose columns have moved. */
    public AggregateCall remap(IntUnaryOperator place) {
        return new AggregateCall(
                function,
                arguments.stream().map(place::applyAsInt).toList(),
                distinct,
                filter.stream().map(place).findAny(),
                order.stream().map(key -> key.remap(place)).toList(),
                type);
    }
}
