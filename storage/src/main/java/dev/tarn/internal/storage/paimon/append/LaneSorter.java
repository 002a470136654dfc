package dev.tarn.internal.storage.paimon.append;

import dev.tarn.internal.storage.paimon.shuffle.Lane;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.sort.RunSorter;
import dev.tarn.internal.vector.operator.sort.SortSink;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import dev.tarn.internal.vector.runtime.pipeline.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads lanes in the order of their destinations and then of the clustering columns. Rows that tie stay in order. For one thread. */
final class LaneSorter {
    /** A sort in memory is one step, which must not hold up other tasks or a cancellation for long. */
    private static final int MOST_ROWS_AT_ONCE = 1 << 18;

    private static final int SORTING_BYTES_PER_ROW = 24;

    private final List<Type> types;
    private final List<Integer> clustering;
    private final long mostBytes;
    private final RowStore piece;

    /** @param mostBytes the size past which a lane is sorted in runs, which may spill */
    LaneSorter(List<Type> types, List<Integer> clustering, long mostBytes, Arena arena) {
        this.types = types;
        this.clustering = clustering;
        this.mostBytes = mostBytes;
        this.piece = new RowStore(types, arena);
    }

    BatchReader read(Lane lane, Arena memory) {
        List<Integer> columns = new ArrayList<>(clustering);
        if (lane.hasSeveralDestinations()) {
            columns.add(0, types.size() - 1);
        }
        BatchReader rows = lane.reader(piece);
        if (columns.isEmpty()) {
            return rows;
        }
        return lane.bytes() <= mostBytes
                        && lane.rows() <= MOST_ROWS_AT_ONCE
                        && !memory.budget().heap().wouldPass(0.5, lane.rows() * SORTING_BYTES_PER_ROW)
                ? atOnce(lane, rows, columns, memory)
                : inRuns(rows, columns, memory);
    }

    private BatchReader atOnce(Lane lane, BatchReader rows, List<Integer> columns, Arena memory) {
        memory.reserveHeap(lane.rows() * SORTING_BYTES_PER_ROW);
        RowStore whole = new RowStore(types, memory);
        return Inline.sequence(List.of(
                () -> Inline.drain(rows, whole::append),
                () -> RunSorter.move(whole, keys(columns), new RowStore(types, memory))
                        .reader()));
    }

    /** Merging runs does not keep ties in order, so each row gets its number as one more key. */
    private BatchReader inRuns(BatchReader rows, List<Integer> columns, Arena memory) {

        List<Type> numberedTypes =
                Stream.concat(types.stream(), Stream.of(Type.Scalar.BIGINT)).toList();
        List<SortKey> keys =
                keys(Stream.concat(columns.stream(), Stream.of(types.size())).toList());
        SortSink sort =
                new SortSink(numberedTypes, keys, new Spill(memory.budget().spillDirectory()), memory);
        return Inline.sequence(List.of(
                () -> Inline.drain(Inline.through(rows, new Numbering(memory)), sort.newIntake()),
                () -> Inline.until(sort::finishStep),
                () -> sort.sorted(memory)));
    }

    /** NULLs come first, as they do when Paimon clusters. */
    private static List<SortKey> keys(List<Integer> columns) {
        return columns.stream().map(column -> new SortKey(column, false, true)).toList();
    }

    private static final class Numbering extends Operator.Mapping {
        private final LongVector numbers;
        private long next;

        Numbering(Arena arena) {
            this.numbers = new LongVector(arena);
        }

        @Override
        protected Batch map(Batch input) {
            numbers.reset(input.rows());
            for (int row = 0; row < input.rows(); row++) {
                numbers.set(row, next++);
            }
            return input.beside(List.of(Column.flat(numbers)));
        }
    }
}
