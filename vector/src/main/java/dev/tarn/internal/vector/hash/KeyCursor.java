package dev.tarn.internal.vector.hash;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.Column;
import java.util.Arrays;

/** One thread's access to a {@link KeyTable}. A cursor either adds keys or finds them, never both. */
public final class KeyCursor {
    /*
     * When every key column is a dictionary, the ids of a row already identify its key. We read them as the digits of
     * one code, and remember each code's number for as long as the dictionaries stay. A batch then costs an array
     * lookup per row, and only the first row of each code reaches the hash table.
     */

    private static final int MAX_CODES = 1 << 18;
    /** Clearing the memory of a code costs about a thirtieth of what hashing a row does. */
    private static final int CODES_PER_ROW = 32;

    private static final int UNKNOWN = -2;
    private static final int ASKED = -3;

    private final KeyTable table;
    private final KeyTable.Scratch scratch = new KeyTable.Scratch();
    private final long[] stamps;
    private int[] numberOfCode = {};
    private int[] codes = {};
    private int[] unknownRows = {};

    KeyCursor(KeyTable table) {
        this.table = table;
        this.stamps = new long[table.keys().size()];
    }

    /** Writes the number of each row's key, giving new keys the next numbers. */
    public void findOrAdd(Batch keys, int[] numbers) {
        lookUp(keys, true, numbers);
    }

    /** Writes the number of each row's key, or {@link KeyTable#ABSENT}. */
    public void find(Batch keys, int[] numbers) {
        lookUp(keys, false, numbers);
    }

    private void lookUp(Batch keys, boolean add, int[] numbers) {
        if (!prepareCodes(keys)) {
            table.probe(keys, add, scratch, numbers);
            return;
        }
        int rows = keys.rows();
        encode(keys);
        int unknown = 0;
        for (int row = 0; row < rows; row++) {
            if (numberOfCode[codes[row]] == UNKNOWN) {
                numberOfCode[codes[row]] = ASKED;
                unknownRows[unknown++] = row;
            }
        }
        if (unknown > 0) {
            table.probe(keys.select(unknownRows, unknown), add, scratch, numbers);
            for (int i = 0; i < unknown; i++) {
                numberOfCode[codes[unknownRows[i]]] = numbers[i];
            }
        }
        for (int row = 0; row < rows; row++) {
            numbers[row] = numberOfCode[codes[row]];
        }
    }

    /** Returns whether codes pay for this batch, having forgotten those of other dictionaries. */
    private boolean prepareCodes(Batch keys) {
        long codeCount = 1;
        boolean sameDictionaries = numberOfCode.length > 0;
        for (int i = 0; i < stamps.length; i++) {
            Column column = keys.column(i);
            long stamp = stamp(column);
            codeCount *= radix(column);
            if ((stamp == 0 && !column.isConstant()) || codeCount > MAX_CODES) {
                return false;
            }
            sameDictionaries &= stamp != 0 && stamp == stamps[i];
        }
        if (sameDictionaries) {
            return true;
        }
        if (codeCount > (long) CODES_PER_ROW * keys.rows()) {
            return false;
        }
        Arrays.setAll(stamps, i -> stamp(keys.column(i)));
        if (numberOfCode.length < codeCount) {
            numberOfCode = new int[(int) codeCount];
        }
        Arrays.fill(numberOfCode, 0, (int) codeCount, UNKNOWN);
        return true;
    }

    /** The same vector gives other codes as a constant than as a dictionary, so the two get different stamps. */
    private static long stamp(Column column) {
        return column.isConstant() ? -column.values().stamp() : column.values().stamp();
    }

    private static int radix(Column column) {
        return column.isConstant() ? 1 : column.values().size();
    }

    private void encode(Batch keys) {
        int rows = keys.rows();
        if (codes.length < rows) {
            codes = new int[Math.min(Batch.MAX_ROWS, 2 * rows)];
            unknownRows = new int[codes.length];
        }
        Arrays.fill(codes, 0, rows, 0);
        for (Column column : keys.columns()) {
            int radix = radix(column);
            int[] ids = column.ids();
            for (int row = 0; row < rows; row++) {
                codes[row] = codes[row] * radix + ids[row];
            }
        }
    }
}
