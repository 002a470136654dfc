package dev.tarn.internal.vector.operator.group;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.plan.AggregateCall;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One aggregate call within a {@link GroupTable}: its accumulator, behind its FILTER and its DISTINCT. */
final class GroupedCall {
    private final AggregateCall call;
    private final List<Integer> operands;
    private final boolean singleGroup;
    private final Supplier<Accumulator> emptyState;
    private final int[] positions;
    private Accumulator accumulator;
    private @Nullable DistinctArguments distinct;
    private long accumulated;

    GroupedCall(AggregateCall call, List<Type> inputTypes, boolean singleGroup, Arena arena) {
        this.operands = call.operands();
        List<Type> argumentTypes = operands.stream().map(inputTypes::get).toList();
        this.call = call;
        this.singleGroup = singleGroup;
        this.emptyState = () -> Aggregates.create(call, argumentTypes, arena);
        this.accumulator = emptyState.get();
        this.distinct = call.distinct() ? new DistinctArguments(argumentTypes, singleGroup, arena) : null;
        this.positions = new int[call.distinct() || call.filter().isPresent() ? Batch.MAX_ROWS : 0];
    }

    boolean keepsGroupsApart() {
        return distinct == null && accumulator.keepsGroupsApart();
    }

    /** Returns how many values it holds beyond its groups' state, which a merge has to go through. */
    long heldValues() {
        return distinct != null ? distinct.size() : accumulator.keepsValues() ? accumulated : 0;
    }

    boolean livesOnHeap() {
        return accumulator.livesOnHeap();
    }

    void ensureGroups(int count) {
        accumulator.ensureGroups(count);
    }

    void add(Batch input, int[] groups) {
        Batch arguments = input.project(operands);
        if (call.filter().isEmpty()) {
            addArguments(arguments, groups);
            return;
        }
        Column filter = input.column(call.filter().getAsInt());
        int count = 0;
        for (int row = 0; row < input.rows(); row++) {
            if (!filter.isNull(row) && filter.longs().get(filter.id(row)) != 0) {
                positions[count++] = row;
            }
        }
        // A copy, because DISTINCT is about to reuse the positions.
        addArguments(arguments.select(Arrays.copyOf(positions, count), count), pick(groups, count));
    }

    void addArguments(Batch arguments, int[] groups) {
        if (distinct == null) {
            accumulate(arguments, groups);
        } else if (!arguments.isEmpty()) {
            int count = distinct.selectNew(arguments, groups, positions);
            accumulate(arguments.select(positions, count), pick(groups, count));
        }
    }

    /** Forgets what was accumulated, but not the arguments that DISTINCT has seen. */
    void restart(int groupCount) {
        accumulator = emptyState.get();
        accumulator.ensureGroups(groupCount);
        accumulated = 0;
    }

    /** Makes this a plain call, once no other table has accumulated any of its values. */
    void dropDistinct() {
        if (distinct != null) {
            distinct.free();
            distinct = null;
        }
    }

    void accumulate(Batch arguments, int[] groups) {
        accumulated += arguments.rows();
        if (singleGroup) {
            accumulator.addAll(arguments);
        } else {
            accumulator.add(arguments, groups);
        }
    }

    private int[] pick(int[] groups, int count) {
        int[] picked = new int[count];
        Arrays.setAll(picked, i -> groups[positions[i]]);
        return picked;
    }

    /** Returns the arguments seen, if the call is DISTINCT. Such a call merges by adding those again. */
    @Nullable
    DistinctArguments distinct() {
        return distinct;
    }

    /** Folds in groups of another table's call. Does nothing for DISTINCT, where both may have seen a value. */
    void merge(GroupedCall other, int[] from, int[] into, int count) {
        if (other.distinct == null) {
            accumulator.merge(other.accumulator, from, into, count);
        }
    }

    /** Appends the results of some groups, whose numbers rise. */
    void finish(int[] groups, int count, Vector into) {
        for (int from = 0, to = 1; from < count; from = to++) {
            while (to < count && groups[to] == groups[to - 1] + 1) {
                to++;
            }
            accumulator.finish(groups[from], to - from, into);
        }
    }
}
