package dev.tarn.internal.vector.operator.group;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates one DISTINCT call of a task's table anew, without the values that an earlier table has in the same group. Once all
 * tables have, the call merges like any other. That takes a lookup for each value and earlier table, and no new hash table.
 */
final class DistinctOverlap {
    private final GroupTable table;
    private final GroupedCall call;
    private final DistinctArguments pairs;
    private final Arena memory;
    private final List<Earlier> earlier;
    private final int[] candidates = new int[Batch.MAX_ROWS];
    private final int[] groups = new int[Batch.MAX_ROWS];
    private final int[] theirGroups = new int[Batch.MAX_ROWS];
    private final int[] found = new int[Batch.MAX_ROWS];
    private int next;

    /** An earlier table's groups, which are null without GROUP BY, and its values. */
    private record Earlier(@Nullable KeyLookup groups, DistinctArguments.Finder pairs) {}

    private DistinctOverlap(GroupTable table, int call, List<GroupTable> before, Arena arena) {
        this.table = table;
        this.call = table.calls().get(call);
        this.pairs = requireNonNull(this.call.distinct());
        this.memory = arena.newChild();
        this.earlier = before.stream()
                .map(other -> new Earlier(
                        other.hasKeys() ? other.newFinder(memory) : null,
                        requireNonNull(other.calls().get(call).distinct()).newFinder(memory)))
                .toList();
        this.call.restart(table.size());
    }

    /** Returns the work for all tables but the largest, which can run in parallel. */
    static List<BooleanSupplier> steps(List<GroupTable> tables, Arena arena) {
        List<GroupTable> largestFirst = tables.stream()
                .sorted(Comparator.comparingLong(GroupTable::heldValues).reversed())
                .toList();
        List<BooleanSupplier> steps = new ArrayList<>();
        for (int place = 1; place < tables.size(); place++) {
            GroupTable table = largestFirst.get(place);
            for (int call = 0; call < table.calls().size(); call++) {
                if (table.calls().get(call).distinct() != null) {
                    steps.add(new DistinctOverlap(table, call, largestFirst.subList(0, place), arena)::step);
                }
            }
        }
        return steps;
    }

    private boolean step() {
        if (next == pairs.size()) {
            memory.close();
            return true;
        }
        int count = Math.min(Batch.MAX_ROWS, pairs.size() - next);
        for (int i = 0; i < count; i++) {
            candidates[i] = next;
            groups[i] = pairs.groupOf(next++);
        }
        for (Earlier other : earlier) {
            count = count == 0 ? 0 : keepAbsentFrom(other, count);
        }
        call.accumulate(pairs.argumentsOf(candidates, count), groups);
        return false;
    }

    private int keepAbsentFrom(Earlier other, int count) {
        if (other.groups() != null) {
            other.groups().lookUp(table.keysOf(groups, count), theirGroups);
        }
        other.pairs().find(pairs.argumentsOf(candidates, count), theirGroups, found);
        int absent = 0;
        for (int i = 0; i < count; i++) {
            candidates[absent] = candidates[i];
            groups[absent] = groups[i];
            absent += found[i] >>> 31;
        }
        return absent;
    }
}
