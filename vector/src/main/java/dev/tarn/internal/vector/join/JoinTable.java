package dev.tarn.internal.vector.join;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.RowStore;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.hash.KeyCursor;
import dev.tarn.internal.vector.hash.KeyTable;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.memory.Buffer;
import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.type.Type;
import java.util.List;

/** The build rows of a join, in which those with equal keys are chained together. */
final class JoinTable {
    static final int END = -1;
    /** A table up to this size counts as a dictionary for the operators above the join. */
    private static final int DICTIONARY_ROWS = 65_536;

    private final List<JoinKey> keys;
    private final List<Integer> keyColumns;

    private final RowStore rows;
    private final KeyTable keyTable;
    private final KeyCursor cursor;
    /** By key number, the last row with that key. */
    private final Buffer heads;
    /** By row, the previous row with the same key. */
    private final Buffer links;
    /** By row, a byte that is set once it has matched. Racing tasks all write the same value. */
    private final Buffer matched;

    private int chained;

    JoinTable(List<Type> types, List<JoinKey> keys, Arena arena) {
        this.keys = keys;
        this.keyColumns = keys.stream().map(JoinKey::build).toList();
        this.rows = new RowStore(types, arena);
        this.keyTable = new KeyTable(keyColumns.stream().map(types::get).toList(), arena);
        this.cursor = keyTable.newCursor();
        this.heads = arena.newBuffer();
        this.links = arena.newBuffer();
        this.matched = arena.newBuffer();
    }

    /** Chains a batch of rows, once all have been added. Returns true when none is left. */
    boolean indexStep() {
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
        int count = 0;
        for (int row = 0; row < batch.rows(); row++) {
            positions[count] = row;
            count += canMatch(batch, row) ? 1 : 0;
        }

        int known = keyTable.size();
        int[] numbers = new int[count];
        if (count > 0) {
            cursor.findOrAdd(batch.select(positions, count), numbers);
        }
        links.ensure((long) rows.size() * Integer.BYTES);
        heads.ensure((long) keyTable.size() * Integer.BYTES);
        for (int key = known; key < keyTable.size(); key++) {
            heads.setInt(key, END);
        }
        for (int i = 0; i < count; i++) {
            links.setInt(chained + positions[i], heads.getInt(numbers[i]));
            heads.setInt(numbers[i], chained + positions[i]);
        }
        chained += batch.rows();
    }

    private boolean canMatch(Batch batch, int row) {
        for (int i = 0; i < keys.size(); i++) {
            if (batch.column(i).isNull(row) && !keys.get(i).nullsMatch()) {
                return false;
            }
        }
        return true;
    }

    RowStore rows() {
        return rows;
    }

    KeyTable keyTable() {
        return keyTable;
    }

    /** Returns a row with the key of that number, or {@link #END} for an absent key. */
    int firstRow(int keyNumber) {
        return keyNumber == KeyTable.ABSENT ? END : heads.getInt(keyNumber);
    }

    /** Returns another row with the same key, or {@link #END}. */
    int nextRow(int row) {
        return links.getInt(row);
    }

    void setMatched(int row) {
        matched.putByteAt(row, (byte) 1);
    }

    boolean isMatched(int row) {
        return matched.byteAt(row) != 0;
    }
}
