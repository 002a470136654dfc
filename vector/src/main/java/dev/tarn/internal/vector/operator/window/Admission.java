package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.operator.hash.KeyTable;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows that an aggregate over a window sees: those that pass its FILTER and, under DISTINCT, are the first of their
 * partition with their arguments. The latter serves every frame that starts with the partition and excludes nothing.
 */
final class Admission {
    private final AggregateCall call;
    private final RowStore rows;
    private final List<Integer> identity;
    private final KeyTable seen;
    private final KeyLookup cursor;
    private final BitSet refused = new BitSet();

    Admission(AggregateCall call, Plan.Window plan, RowStore rows, Arena arena) {
        this.call = call;
        this.rows = rows;
        this.identity = Stream.concat(plan.partitionKeys().stream(), call.arguments().stream())
                .toList();
        this.seen = new KeyTable(
                identity.stream()
                        .map(column -> plan.input().fields().get(column).type())
                        .toList(),
                arena);
        this.cursor = seen.newAdder();
    }

    /** Decides about the next rows, at most a batch of them. */
    void judge(int from, int to) {
        for (int row = from; call.filter().isPresent() && row < to; row++) {
            refused.set(row, !passes(call, rows, row));
        }
        if (call.distinct()) {
            int[] passing = IntStream.range(from, to).filter(this::admits).toArray();
            int[] numbers = new int[passing.length];
            int known = seen.size();
            cursor.lookUp(rows.select(passing, passing.length).project(identity), numbers);
            BitSet met = new BitSet();
            for (int i = 0; i < passing.length; i++) {
                if (numbers[i] < known || met.get(numbers[i] - known)) {
                    refused.set(passing[i]);
                } else {
                    met.set(numbers[i] - known);
                }
            }
        }
    }

    /** Returns whether it can tell which rows count for a call, whatever the frame. */
    static boolean serves(WindowCall call) {
        return !call.call().distinct()
                || (call.start() == WindowCall.Edge.PARTITION && call.exclusion() == WindowCall.Exclusion.NO_OTHERS);
    }

    /** Returns whether a row passes a call's FILTER. */
    static boolean passes(AggregateCall call, RowStore rows, int row) {
        if (call.filter().isEmpty()) {
            return true;
        }
        LongVector filter = (LongVector) rows.vector(call.filter().getAsInt());
        return !filter.isNull(row) && filter.get(row) != 0;
    }

    boolean admits(int row) {
        return !refused.get(row);
    }
}
