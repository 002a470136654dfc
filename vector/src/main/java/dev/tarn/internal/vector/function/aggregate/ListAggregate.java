package dev.tarn.internal.vector.function.aggregate;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.function.list.ElementBatches;
import dev.tarn.internal.vector.plan.AggregateCall;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Computes an aggregate over each array, whose elements are a group. The second operand is its name, and the others are its own. */
public record ListAggregate(Signature aggregate) implements Expr.Call.Body, KernelFactory {
    @Override
    public Kernel create(Site site) {
        AggregateCall call = new AggregateCall(
                aggregate.name(),
                IntStream.range(0, aggregate.parameters().size()).boxed().toList(),
                false,
                OptionalInt.empty(),
                aggregate.result());
        return (arguments, rows, out) -> {
            try (Arena scratch = site.arena().newChild()) {
                Accumulator groups = Aggregates.create(call, aggregate.parameters(), scratch);
                groups.ensureGroups(rows);
                ElementBatches batch = new ElementBatches(arguments.get(0), rows);
                while (batch.next()) {
                    List<Column> values = new ArrayList<>(List.of(batch.elements()));
                    arguments.subList(2, arguments.size()).forEach(other -> values.add(batch.spread(other)));
                    groups.add(new Batch(values, batch.count()), batch.owners());
                }
                groups.finish(0, rows, out);
            }
            ElementBatches.passNulls(arguments.get(0), rows, out);
        };
    }
}
