package dev.tarn.internal.vector.operator.join;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Positions;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.operator.hash.KeyTable;
import dev.tarn.internal.vector.plan.JoinKey;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The build rows of a join, in which those with equal keys are chained together. */
final class JoinTable {
    static final int END = KeyTable.ABSENT;
    /** A table up to this size counts as a dictionary for the operators above the join. */
    private static final int DICTIONARY_ROWS = 1 << 20;

    private static final int SAMPLED_ROWS = 256;

    private final List<JoinKey> keys;
    private final List<Integer> keyColumns;

    private final RowStore rows;
    private final KeyTable keyTable;
    private final KeyLookup adder;
    /** By key number, the last row with that key. */
    private final Buffer heads;
    /** By row, the previous row with the same key. */
    private final Buffer links;
    /** By row, a byte that is set once it has matched. Racing tasks all write the same value. */
    private final Buffer matched;

    private int announced;
    private int chained;

    /** While each key's number is that of its one row, there are no chains. */
    private boolean oneToOne = true;

    JoinTable(List<Type> types, List<JoinKey> keys, Arena arena) {
        this.keys = keys;
        this.keyColumns = keys.stream().map(JoinKey::build).toList();
        this.rows = new RowStore(types, arena);
        this.keyTable = new KeyTable(keyColumns.stream().map(types::get).toList(), arena);
        this.adder = keyTable.newAdder();
        this.heads = arena.newBuffer();
        this.links = arena.newBuffer();
        this.matched = arena.newBuffer();
    }

    /** Chains a batch of rows, once all have been added. Returns true when none is left. */
    boolean indexStep() {
        if (announced < rows.size()) {
            Batch batch = rows.batchAt(announced).project(keyColumns);
            keyTable.expect(batch);
            announced += batch.rows();
            return false;
        }
        if (chained < rows.size()) {
            chain(rows.batchAt(chained).project(keyColumns));
            return false;
        }
        matched.ensure(rows.size());
        matched.fill(0, rows.size(), (byte) 0);
        if (rows.size() <= DICTIONARY_ROWS) {
            rows.vectors().forEach(Vector::freeze);
        }
        return true;
    }

    /** Rows whose key is NULL where NULL matches nothing stay out of the table, so no probe can find them. */
    private void chain(Batch batch) {
        int[] positions = new int[batch.rows()];
        int count = Positions.withoutNulls(
                IntStream.range(0, keys.size())
                        .filter(i -> !keys.get(i).nullsMatch())
                        .mapToObj(batch::column)
                        .toList(),
                batch.rows(),
                positions);

        int known = keyTable.size();
        int[] numbers = new int[count];
        if (count > 0) {
            adder.lookUp(count == batch.rows() ? batch : batch.select(positions, count), numbers);
        }
        if (oneToOne) {
            oneToOne =
                    count == batch.rows() && Arrays.equals(numbers, 0, count, Column.range(chained, count), 0, count);
            if (!oneToOne) {
                startChains();
            }
        }
        if (!oneToOne) {
            link(positions, numbers, known);
        }
        chained += batch.rows();
    }

    private void startChains() {
        links.ensure((long) rows.size() * Integer.BYTES);
        heads.ensure((long) chained * Integer.BYTES);
        for (int row = 0; row < chained; row++) {
            Cancellation.checkAt(row);
            heads.setInt(row, row);
            links.setInt(row, END);
        }
    }

    private void link(int[] positions, int[] numbers, int known) {
        heads.ensure((long) keyTable.size() * Integer.BYTES);
        for (int key = known; key < keyTable.size(); key++) {
            heads.setInt(key, END);
        }
        for (int i = 0; i < numbers.length; i++) {
            links.setInt(chained + positions[i], heads.getInt(numbers[i]));
            heads.setInt(numbers[i], chained + positions[i]);
        }
    }

    RowStore rows() {
        return rows;
    }

    KeyTable keyTable() {
        return keyTable;
    }

    /** Replaces the numbers of keys with a row that has each, or with {@link #END} for an absent key. */
    void firstRows(int[] numbers, int count) {
        for (int i = 0; i < count && !oneToOne; i++) {
            numbers[i] = numbers[i] == KeyTable.ABSENT ? END : heads.getInt(numbers[i]);
        }
    }

    /** Returns whether no two rows share a key. */
    boolean isUnique() {
        return keyTable.size() == rows.size();
    }

    /** Returns another row with the same key, or {@link #END}. */
    int nextRow(int row) {
        return oneToOne ? END : links.getInt(row);
    }

    void setMatched(int row) {
        matched.putByteAt(row, (byte) 1);
    }

    boolean isMatched(int row) {
        return matched.byteAt(row) != 0;
    }

    Batch keysOf(Batch buildRows) {
        return buildRows.project(keyColumns);
    }

    /** Returns whether, in a sample, a row shares its key with so many rows on average. */
    boolean hasChainsOf(int length, Arena arena) {
        if (rows.size() - keyTable.size() < length - 1) {
            return false;
        }
        int[] sample = IntStream.range(0, SAMPLED_ROWS)
                .map(i -> (int) ((long) i * rows.size() / SAMPLED_ROWS))
                .toArray();
        int[] firsts = new int[Batch.MAX_ROWS];
        keyTable.newFinder(arena).lookUp(keysOf(rows.select(sample, SAMPLED_ROWS)), firsts);
        firstRows(firsts, SAMPLED_ROWS);
        int missing = length * SAMPLED_ROWS;
        for (int i = 0; i < SAMPLED_ROWS; i++) {
            for (int row = firsts[i]; row != END && missing > 0; row = nextRow(row)) {
                missing--;
            }
        }
        return missing == 0;
    }
}
