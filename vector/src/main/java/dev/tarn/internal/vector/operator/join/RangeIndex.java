package dev.tarn.internal.vector.operator.join;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.eval.Evaluator;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.operator.hash.KeyTable;
import dev.tarn.internal.vector.operator.sort.RunSorter;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the build rows of a key that meet a {@link RangeCondition}, without trying the others.
 *
 * <p>The rows are sorted by key and by the first range's value, so that its bounds leave a stretch of <em>positions</em>. A second
 * range sorts them again, which gives each a <em>rank</em>, and its bound leaves the ranks from some least one on. For {@code x
 * BETWEEN lo AND hi}, the stretch holds the intervals that start early enough, and a {@link MaxTree} of ranks skips those
 * in it that end too early.
 */
final class RangeIndex {
    /** What sorting takes for each row, and the two orders and the ranks. */
    private static final int HEAP_BYTES_PER_ROW = 36;
    /** The values before and after sorting, and the tree. */
    private static final int OTHER_BYTES_PER_ROW = 64;
    /** With fewer rows to a key, trying them all is as fast. */
    private static final int FEWEST_ROWS_PER_KEY = 32;
    /** The tree numbers its nodes with ints. */
    private static final int MOST_ROWS = 1 << 29;

    private static final int KEY = 0;

    /** By key number, its first position and rank. The rows that can match nothing come before those of key 0. */
    private final Buffer starts;
    /** By position, the build row. */
    private final Buffer rows;
    /** For each range, its values in order. */
    private final List<Vector> sorted = new ArrayList<>();

    private final MaxTree ranks;

    /** @param entries each build row's key number, and then its value for each range */
    private RangeIndex(RangeCondition condition, RowStore entries, int keys, Arena arena) {
        int size = entries.size();
        this.starts = starts((LongVector) entries.vector(KEY), keys, arena);
        int[] byPosition = sort(entries, condition.ranges().get(0), KEY + 1, arena);
        int[] rankOfRow = new int[size];
        if (condition.ranges().size() > 1) {
            int[] byRank = sort(entries, condition.ranges().get(1), KEY + 2, arena);
            for (int rank = 0; rank < size; rank++) {
                rankOfRow[byRank[rank]] = rank;
            }
        }
        this.ranks = new MaxTree(size, position -> rankOfRow[byPosition[position]], arena);
        this.rows = arena.newBuffer();
        rows.ensure((long) size * Integer.BYTES);
        for (int position = 0; position < size; position++) {
            rows.setInt(position, byPosition[position]);
        }
    }

    static boolean isWorthwhile(JoinTable table, Arena arena) {
        return table.rows().size() <= MOST_ROWS && table.hasChainsOf(FEWEST_ROWS_PER_KEY, arena);
    }

    /** Estimates the memory that making an index takes. */
    static long bytes(RangeCondition condition, RowStore rows) {
        boolean text = condition.ranges().stream()
                .anyMatch(range -> range.value().type().layout() == Layout.BYTES);
        return heapBytes(rows) + (long) rows.size() * OTHER_BYTES_PER_ROW + (text ? 2 * rows.byteSize() : 0);
    }

    /** Returns the part of that which is on the heap. */
    static long heapBytes(RowStore rows) {
        return (long) rows.size() * HEAP_BYTES_PER_ROW;
    }

    /** Returns null if some row's value cannot be computed. */
    static @Nullable RangeIndex of(RangeCondition condition, JoinTable table, Environment environment, Arena arena) {
        try (Arena scratch = arena.newChild()) {
            scratch.reserveHeap(heapBytes(table.rows()));
            RowStore entries = entries(condition.ranges(), table, environment, scratch);
            return entries == null
                    ? null
                    : new RangeIndex(condition, entries, table.keyTable().size(), arena);
        }
    }

    private static @Nullable RowStore entries(
            List<RangeCondition.Range> ranges, JoinTable table, Environment environment, Arena arena) {
        List<Type> types = new ArrayList<>(List.of(Type.Scalar.BIGINT));
        ranges.forEach(range -> types.add(range.value().type()));
        RowStore entries = new RowStore(types, arena);
        List<Evaluator> values = ranges.stream()
                .map(range -> Evaluators.evaluator(range.value(), environment, arena))
                .toList();
        KeyLookup finder = table.keyTable().newFinder(arena);
        int[] numbers = new int[Batch.MAX_ROWS];
        LongVector keys = new LongVector(arena);
        while (entries.size() < table.rows().size()) {
            Cancellation.check();
            Batch batch = table.rows().batchAt(entries.size());
            finder.lookUp(table.keysOf(batch), numbers);
            List<Column> columns = new ArrayList<>(List.of(Column.flat(keys)));
            for (int i = 0; i < ranges.size(); i++) {
                Column value = RangeCondition.tryEvaluate(values.get(i), batch);
                if (value == null) {
                    return null;
                }
                for (int row = 0; row < batch.rows() && !ranges.get(i).nullPasses(); row++) {
                    numbers[row] = value.isNull(row) ? KeyTable.ABSENT : numbers[row];
                }
                columns.add(value);
            }
            keys.reset(batch.rows());
            for (int row = 0; row < batch.rows(); row++) {
                keys.set(row, numbers[row]);
            }
            entries.append(new Batch(columns, batch.rows()));
        }
        return entries;
    }

    private static Buffer starts(LongVector keyOfRow, int keys, Arena arena) {
        Buffer starts = arena.newBuffer();
        starts.ensure((keys + 1L) * Integer.BYTES);
        starts.fill(0, (keys + 1L) * Integer.BYTES, (byte) 0);
        for (int row = 0; row < keyOfRow.size(); row++) {
            int next = (int) keyOfRow.get(row) + 1;
            starts.setInt(next, starts.getInt(next) + 1);
        }
        for (int key = 1; key <= keys; key++) {
            starts.setInt(key, starts.getInt(key) + starts.getInt(key - 1));
        }
        return starts;
    }

    /** Keeps a range's values in order, and returns their rows. */
    private int[] sort(RowStore entries, RangeCondition.Range range, int column, Arena arena) {
        int[] order = RunSorter.order(entries, List.of(new SortKey(KEY, false, false), range.order(column)));
        Vector values = Vector.create(range.value().type(), arena);
        values.append(new Column(entries.vector(column), order), order.length);
        sorted.add(values);
        return order;
    }

    /** Returns the first position and rank of a key, which is where those of the key before it end. */
    int start(int key) {
        return starts.getInt(key);
    }

    Vector sorted(int range) {
        return sorted.get(range);
    }

    /** Returns the ranks by position. Without a second range they are all 0. */
    MaxTree ranks() {
        return ranks;
    }

    int rowAt(int position) {
        return rows.getInt(position);
    }
}
