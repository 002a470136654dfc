package dev.tarn.internal.vector.operator.group;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.operator.hash.KeyTable;
import java.util.ArrayList;
import java.util.List;

/** The pairs of group and arguments that a DISTINCT call has seen. */
final class DistinctArguments {
    private final boolean singleGroup;
    private final KeyTable seen;
    private final KeyLookup adder;
    private final LongVector groupColumn;
    private final int[] numbers = new int[Batch.MAX_ROWS];

    DistinctArguments(List<Type> argumentTypes, boolean singleGroup, Arena arena) {
        List<Type> types = new ArrayList<>(argumentTypes);
        if (!singleGroup) {
            types.add(Type.Scalar.INTEGER);
        }
        this.singleGroup = singleGroup;
        this.seen = new KeyTable(types, arena);
        this.adder = seen.newAdder();
        this.groupColumn = new LongVector(arena);
    }

    /** Remembers a batch, writes the positions of the rows that were new, and returns how many. */
    int selectNew(Batch arguments, int[] groups, int[] positions) {
        int before = seen.size();
        adder.lookUp(withGroups(arguments, groups, groupColumn), numbers);
        for (int row = arguments.rows() - 1; row >= 0; row--) {
            if (numbers[row] >= before) {
                positions[numbers[row] - before] = row;
            }
        }
        return seen.size() - before;
    }

    private Batch withGroups(Batch arguments, int[] groups, LongVector room) {
        if (singleGroup) {
            return arguments;
        }
        room.reset(arguments.rows());
        for (int row = 0; row < arguments.rows(); row++) {
            room.set(row, groups[row]);
        }
        return arguments.beside(List.of(Column.flat(room)));
    }

    /** One thread's way to look pairs up, once no more are added. */
    @FunctionalInterface
    interface Finder {
        /** Writes the number of each pair, or {@link KeyTable#ABSENT}. */
        void find(Batch arguments, int[] groups, int[] pairs);
    }

    Finder newFinder(Arena memory) {
        KeyLookup finder = seen.newFinder(memory);
        LongVector room = new LongVector(memory);
        return (arguments, groups, pairs) -> finder.lookUp(withGroups(arguments, groups, room), pairs);
    }

    void free() {
        seen.dropIndex();
        seen.keys().forEach(Vector::close);
    }

    int size() {
        return seen.size();
    }

    int groupOf(int pair) {
        return singleGroup ? 0 : (int) ((LongVector) seen.keys().get(seen.keys().size() - 1)).get(pair);
    }

    Batch argumentsOf(int[] pairs, int count) {
        return Batch.select(seen.keys().subList(0, seen.keys().size() - (singleGroup ? 0 : 1)), pairs, count);
    }
}
