package dev.tarn.internal.vector.operator.hash;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Positions;
import java.util.List;

/**
 * Spares most lookups when every key column is a dictionary. The ids of a row then identify its key. We read them as the
 * digits of one code, and remember each code's number for as long as the dictionaries stay. A batch costs an array
 * lookup per row, and only the first row of each code reaches the table.
 */
public final class DictionaryCodes implements KeyLookup {
    private static final int MAX_CODES = 1 << 20;

    /** Clearing the memory of a code costs a small part of what hashing a row does. */
    private static final int CODES_PER_ROW = 16;

    /** A note is a number plus this, so that zero is free to mean "unknown". */
    private static final int NOTE_OFFSET = 2;

    private final KeyLookup table;
    private final long[] stamps;
    private final Buffer notes;
    private final Positions codeRoom = new Positions();
    private final Positions unknownRoom = new Positions();
    private final Positions firstRoom = new Positions();
    private final Positions answerRoom = new Positions();
    private long rowsSeen;
    private boolean started;

    private DictionaryCodes(KeyLookup table, int width, Arena arena) {
        this.table = table;
        this.stamps = new long[width];
        this.notes = arena.newBuffer();
    }

    /** Puts this in front of a table, unless its keys are integers, which it finds as quickly itself. */
    public static KeyLookup before(KeyLookup table, List<Type> types, Arena arena) {
        return Packing.empty(types) != null ? table : new DictionaryCodes(table, types.size(), arena);
    }

    @Override
    public void lookUp(Batch keys, int[] numbers) {
        if (!covers(keys)) {
            table.lookUp(keys, numbers);
            return;
        }
        int rows = keys.rows();
        int[] codes = encode(keys);
        if (!recall(codes, rows, numbers)) {
            learn(keys, codes, numbers);
        }
    }

    /** Returns whether every code was known. */
    private boolean recall(int[] codes, int rows, int[] numbers) {
        int signs = 0;
        for (int row = 0; row < rows; row++) {
            int note = notes.getInt(codes[row]);
            numbers[row] = note - NOTE_OFFSET;
            signs |= note - 1;
        }
        return signs >= 0;
    }

    private void learn(Batch keys, int[] codes, int[] numbers) {
        int[] unknown = unknownRoom.ensure(keys.rows());
        int missing = listUnknown(numbers, keys.rows(), unknown);
        int[] firsts = firstRoom.ensure(missing);
        int distinct = listFirsts(codes, unknown, missing, firsts);
        int[] answers = answerRoom.ensure(distinct);
        table.lookUp(keys.select(firsts, distinct), answers);
        note(codes, firsts, distinct, answers);
        recallAt(codes, unknown, missing, numbers);
    }

    private static int listUnknown(int[] numbers, int rows, int[] unknown) {
        int missing = 0;
        for (int row = 0; row < rows; row++) {
            unknown[missing] = row;
            missing += (numbers[row] + NOTE_OFFSET - 1) >>> 31;
        }
        return missing;
    }

    /** Lists the first row of each unknown code, and counts them. */
    private int listFirsts(int[] codes, int[] unknown, int missing, int[] firsts) {
        int distinct = 0;
        for (int i = 0; i < missing; i++) {
            int row = unknown[i];
            firsts[distinct] = row;
            distinct += 1 - notes.getInt(codes[row]);
            notes.setInt(codes[row], 1);
        }
        return distinct;
    }

    private void note(int[] codes, int[] rows, int count, int[] answers) {
        for (int i = 0; i < count; i++) {
            notes.setInt(codes[rows[i]], answers[i] + NOTE_OFFSET);
        }
    }

    private void recallAt(int[] codes, int[] rows, int count, int[] numbers) {
        for (int i = 0; i < count; i++) {
            numbers[rows[i]] = notes.getInt(codes[rows[i]]) - NOTE_OFFSET;
        }
    }

    /** Returns whether the notes are about these dictionaries, which it sees to once enough rows have come to repay that. */
    private boolean covers(Batch keys) {
        long codeCount = 1;
        for (int i = 0; i < stamps.length; i++) {
            Column column = keys.column(i);
            // The same vector gives other codes as a constant than as a dictionary.
            long stamp = column.isConstant()
                    ? -column.values().stamp()
                    : column.values().stamp();
            codeCount *= radix(column);
            if ((stamp == 0 && !column.isConstant()) || codeCount > MAX_CODES) {
                return false;
            }
            if (stamp == 0 || stamp != stamps[i]) {
                stamps[i] = stamp;
                rowsSeen = 0;
                started = false;
            }
        }
        rowsSeen += keys.rows();
        if (!started && rowsSeen * CODES_PER_ROW >= codeCount) {
            notes.ensure(codeCount * Integer.BYTES);
            notes.fill(0, codeCount * Integer.BYTES, (byte) 0);
            started = true;
        }
        return started;
    }

    private static int radix(Column column) {
        return column.isConstant() ? 1 : column.values().size();
    }

    private int[] encode(Batch keys) {
        int rows = keys.rows();
        int[] codes = null;
        for (Column column : keys.columns()) {
            if (!column.isConstant()) {
                codes = codes == null ? column.ids() : append(codes, radix(column), column.ids(), rows);
            }
        }
        return codes == null ? keys.column(0).ids() : codes;
    }

    private int[] append(int[] codes, int radix, int[] digits, int rows) {
        int[] longer = codeRoom.ensure(rows);
        for (int row = 0; row < rows; row++) {
            longer[row] = codes[row] * radix + digits[row];
        }
        return longer;
    }
}
