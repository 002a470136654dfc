package dev.tarn.internal.vector.function.aggregate;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.function.aggregate.state.Portable;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a {@link Portable} aggregate as two calls: one that gives its state for a part of a group, and one that merges those states. */
public final class TwoSteps {
    private static final String SAVING = "partial ";
    private static final String MERGING = "final ";

    private TwoSteps() {}

    /** Returns the first call, unless the aggregate cannot be split. */
    public static Optional<AggregateCall> first(AggregateCall call, List<Type> operandTypes, Arena scratch) {
        return !call.distinct() && Aggregates.create(call, operandTypes, scratch) instanceof Portable portable
                ? Optional.of(new AggregateCall(
                        SAVING + call.function(),
                        call.arguments(),
                        false,
                        call.filter(),
                        call.order(),
                        portable.stateType()))
                : Optional.empty();
    }

    /**
     * Returns the second.
     *
     * @param standIns gives for each operand a column of its type, which serves only to choose the function's form
     */
    public static AggregateCall second(AggregateCall call, int state, IntUnaryOperator standIns) {
        AggregateCall typed = new AggregateCall(
                        call.function(), call.arguments(), false, OptionalInt.empty(), call.order(), call.type())
                .remap(standIns);
        List<Integer> arguments =
                Stream.concat(Stream.of(state), typed.arguments().stream()).toList();
        return new AggregateCall(
                MERGING + call.function(), arguments, false, OptionalInt.empty(), typed.order(), call.type());
    }

    /** Returns nothing for a call that is neither. */
    static Optional<Accumulator> create(AggregateCall call, List<Type> operandTypes, Arena arena) {
        if (call.function().startsWith(SAVING)) {
            return Optional.of(
                    new Saving(whole(call.function().substring(SAVING.length()), call.order(), operandTypes, arena)));
        } else if (call.function().startsWith(MERGING)) {
            String function = call.function().substring(MERGING.length());
            List<Type> own = operandTypes.subList(1, operandTypes.size());
            Function<Arena, Portable> empty = memory -> whole(function, call.order(), own, memory);
            return Optional.of(new Merging(empty.apply(arena), empty, arena));
        }
        return Optional.empty();
    }

    private static Portable whole(String function, List<SortKey> order, List<Type> operandTypes, Arena arena) {
        int count = operandTypes.size() - order.size();
        Type result =
                Aggregates.resolve(function, operandTypes.subList(0, count)).result();
        List<Integer> arguments = IntStream.range(0, count).boxed().toList();
        return (Portable) Aggregates.create(
                new AggregateCall(function, arguments, false, OptionalInt.empty(), order, result), operandTypes, arena);
    }

    /** What both steps leave to the aggregate itself. */
    private interface Step extends Accumulator {
        Portable whole();

        @Override
        default void ensureGroups(int count) {
            whole().ensureGroups(count);
        }

        @Override
        default void merge(Accumulator other, int[] from, int[] into, int count) {
            whole().merge(((Step) other).whole(), from, into, count);
        }

        @Override
        default boolean livesOnHeap() {
            return whole().livesOnHeap();
        }
    }

    private record Saving(Portable whole) implements Step {
        @Override
        public void add(Batch arguments, int[] groups) {
            whole.add(arguments, groups);
        }

        @Override
        public void addAll(Batch arguments) {
            whole.addAll(arguments);
        }

        @Override
        public void finish(int first, int count, Vector into) {
            for (int group = first; group < first + count; group++) {
                into.appendValue(whole.save(group));
            }
        }
    }

    private record Merging(Portable whole, Function<Arena, Portable> empty, Arena arena) implements Step {
        @Override
        public void add(Batch arguments, int[] groups) {
            Column states = arguments.column(0);
            try (Arena scratch = arena.newChild()) {
                Portable parts = empty.apply(scratch);
                parts.ensureGroups(arguments.rows());
                for (int row = 0; row < arguments.rows(); row++) {
                    Object saved = states.getValue(row);
                    if (saved != null) {
                        parts.load(row, saved);
                    }
                }
                whole.merge(parts, IntStream.range(0, arguments.rows()).toArray(), groups, arguments.rows());
            }
        }

        @Override
        public void addAll(Batch arguments) {
            add(arguments, new int[arguments.rows()]);
        }

        @Override
        public void finish(int first, int count, Vector into) {
            whole.finish(first, count, into);
        }
    }
}
