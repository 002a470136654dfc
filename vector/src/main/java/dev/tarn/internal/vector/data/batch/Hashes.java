package dev.tarn.internal.vector.data.batch;

import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.Arrays;

/** Hashes for tables in memory. They are never stored, so they may change. */
public final class Hashes {
    public static final long NULL = 0x5851F42D4C957F2DL;

    private static final long GOLDEN = 0x9E3779B97F4A7C15L;
    private static final long ODD = 0xD6E8FEB86659FD93L;

    private Hashes() {}

    /** Mixes without losing anything: different values never share a hash. */
    public static long of(long value) {
        long mixed = (value ^ (value >>> 32)) * ODD;
        mixed = (mixed ^ (mixed >>> 32)) * ODD;
        return mixed ^ (mixed >>> 32);
    }

    @PerValue
    public static long of(Buffer data, long start, int length) {
        long hash = length * GOLDEN;
        if (length < Long.BYTES) {
            return of(hash ^ data.bytesAt(start, length));
        }
        for (int i = 0; i < length - Long.BYTES; i += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ data.longAt(start + i)) * GOLDEN, 29);
        }
        // The last word overlaps the one before it, which spares a loop over the tail.
        return of(hash ^ data.longAt(start + length - Long.BYTES));
    }

    /** Writes a hash of each row of {@code keys}, a column at a time. */
    public static void ofRows(Batch keys, long[] hashes) {
        int rows = keys.rows();
        Arrays.fill(hashes, 0, rows, 0);
        for (Column column : keys.columns()) {
            Vector values = column.values();
            if (column.isConstant()) {
                addConstant(values.hash(0), rows, hashes);
            } else if (values instanceof LongVector longs && !longs.mayHaveNulls()) {
                addLongs(longs, column.ids(), rows, hashes);
            } else if (values instanceof BytesVector bytes && !bytes.mayHaveNulls()) {
                addBytes(bytes, column.ids(), rows, hashes);
            } else if (values instanceof StructVector structs && !structs.mayHaveNulls()) {
                addMembers(Batch.select(structs.members(), column.ids(), rows), hashes);
            } else {
                addAny(values, column.ids(), rows, hashes);
            }
        }
    }

    private static void addConstant(long hash, int rows, long[] hashes) {
        for (int row = 0; row < rows; row++) {
            hashes[row] = combine(hashes[row], hash);
        }
    }

    private static void addLongs(LongVector values, int[] ids, int rows, long[] hashes) {
        for (int row = 0; row < rows; row++) {
            hashes[row] = combine(hashes[row], of(values.get(ids[row])));
        }
    }

    private static void addBytes(BytesVector values, int[] ids, int rows, long[] hashes) {
        for (int row = 0; row < rows; row++) {
            hashes[row] = combine(hashes[row], of(values.data(), values.start(ids[row]), values.length(ids[row])));
        }
    }

    private static void addMembers(Batch members, long[] hashes) {
        long[] own = new long[members.rows()];
        ofRows(members, own);
        for (int row = 0; row < own.length; row++) {
            hashes[row] = combine(hashes[row], own[row]);
        }
    }

    private static void addAny(Vector values, int[] ids, int rows, long[] hashes) {
        for (int row = 0; row < rows; row++) {
            hashes[row] = combine(hashes[row], values.hash(ids[row]));
        }
    }

    /** Folds the hash of one more key into those before it. Order matters. */
    public static long combine(long before, long next) {
        return Long.rotateLeft(before * GOLDEN, 31) + next;
    }
}
