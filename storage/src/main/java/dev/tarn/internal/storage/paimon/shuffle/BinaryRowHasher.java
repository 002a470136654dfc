package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.util.Arrays;
import java.util.List;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.utils.MurmurHashUtils;

/** Works out {@link BinaryRow#hashCode} for a batch of keys, without making the rows. For one thread. */
public final class BinaryRowHasher {
    /*
     * That hash is 32-bit Murmur3 over the row's bytes: a header byte and a bit for each NULL, then a word for each field,
     * then what does not fit a word, padded to whole words. A field of the last kind has its offset and size in its word.
     * Murmur3 takes the words in order, so each part is mixed into all rows' states before the next.
     */

    private static final int HEADER_BITS = 8;
    private static final int WIDE_DECIMAL_BYTES = 16;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private final List<Type> types;
    private final int bitmapWords;
    private final int[] hashes = new int[Batch.MAX_ROWS];
    private final int[] sizes = new int[Batch.MAX_ROWS];
    private final long[] words = new long[Batch.MAX_ROWS];

    public BinaryRowHasher(List<Type> types) {
        this.types = types;
        this.bitmapWords = BinaryRow.calculateBitSetWidthInBytes(types.size()) / Long.BYTES;
    }

    /** Returns the hash of each row, in an array that the next call reuses. */
    public int[] hash(Batch keys) {
        int rows = keys.rows();
        Arrays.fill(hashes, 0, rows, MurmurHashUtils.DEFAULT_SEED);
        Arrays.fill(sizes, 0, rows, (bitmapWords + types.size()) * Long.BYTES);
        for (int word = 0; word < bitmapWords; word++) {
            spellNulls(keys, word);
            mixWords(rows);
        }
        for (int key = 0; key < types.size(); key++) {
            spellField(keys.column(key), types.get(key), rows);
            mixWords(rows);
        }
        for (int key = 0; key < types.size(); key++) {
            mixVariablePart(keys.column(key), types.get(key), rows);
        }
        for (int row = 0; row < rows; row++) {
            hashes[row] = MurmurHashUtils.fmix(hashes[row] ^ sizes[row]);
        }
        return hashes;
    }

    private void spellNulls(Batch keys, int word) {
        Arrays.fill(words, 0, keys.rows(), 0);
        for (int key = 0; key < types.size(); key++) {
            Column column = keys.column(key);
            int bit = key + HEADER_BITS;
            if (bit / Long.SIZE == word && column.values().mayHaveNulls()) {
                for (int row = 0; row < keys.rows(); row++) {
                    words[row] |= column.isNull(row) ? 1L << bit : 0;
                }
            }
        }
    }

    private void spellField(Column column, Type type, int rows) {
        if (type.layout() == Layout.BYTES) {
            spellBytes(column, rows);
        } else if (column.values() instanceof Int128Vector values) {
            for (int row = 0; row < rows; row++) {
                words[row] = place(row, WIDE_DECIMAL_BYTES) | (column.isNull(row) ? 0 : length(values, column.id(row)));
            }
        } else if (type instanceof Type.Timestamp time && !Timestamp.isCompact(time.precision())) {
            long perMilli = ticksPerMilli(time);
            for (int row = 0; row < rows; row++) {
                words[row] = place(row, Long.BYTES)
                        | Math.floorMod(ticks(column, row), perMilli) * (NANOS_PER_MILLI / perMilli);
            }
        } else {
            spellNumbers(column, type, rows);
        }
    }

    private void spellBytes(Column column, int rows) {
        BytesVector values = column.bytes();
        for (int row = 0; row < rows; row++) {
            int id = column.id(row);
            if (values.isNull(id)) {
                words[row] = 0;
                continue;
            }
            int length = values.length(id);
            words[row] = length < Long.BYTES
                    ? (0x80L | length) << 56 | values.data().bytesAt(values.start(id), length)
                    : place(row, (length + Long.BYTES - 1) & -Long.BYTES) | length;
        }
    }

    private void spellNumbers(Column column, Type type, int rows) {
        if (column.values() instanceof DoubleVector values) {
            for (int row = 0; row < rows; row++) {
                double value = values.get(column.id(row));
                words[row] = type == Type.Scalar.FLOAT
                        ? Integer.toUnsignedLong(Float.floatToRawIntBits((float) value))
                        : Double.doubleToRawLongBits(value);
            }
        } else {
            long mask = mask(type);
            long perMilli = type instanceof Type.Timestamp time
                    ? ticksPerMilli(time)
                    : type == Type.Scalar.TIME ? NANOS_PER_MILLI : 1;
            LongVector values = column.longs();
            for (int row = 0; row < rows; row++) {
                long value = values.get(column.id(row));
                words[row] = (perMilli == 1 ? value : Math.floorDiv(value, perMilli)) & mask;
            }
        }
        for (int row = 0; column.values().mayHaveNulls() && row < rows; row++) {
            words[row] = column.isNull(row) ? 0 : words[row];
        }
    }

    /** Gives a field room at the end of its row, and returns the offset as the field's word holds it. */
    private long place(int row, int bytes) {
        long offset = sizes[row];
        sizes[row] += bytes;
        return offset << Integer.SIZE;
    }

    private void mixVariablePart(Column column, Type type, int rows) {
        if (type.layout() == Layout.BYTES) {
            BytesVector values = column.bytes();
            for (int row = 0; row < rows; row++) {
                int id = column.id(row);
                if (!values.isNull(id) && values.length(id) >= Long.BYTES) {
                    hashes[row] = mix(hashes[row], values.data(), values.start(id), values.length(id));
                }
            }
        } else if (column.values() instanceof Int128Vector values) {
            for (int row = 0; row < rows; row++) {
                hashes[row] =
                        column.isNull(row) ? mix(mix(hashes[row], 0), 0) : mix(hashes[row], values, column.id(row));
            }
        } else if (type instanceof Type.Timestamp time && !Timestamp.isCompact(time.precision())) {
            long perMilli = ticksPerMilli(time);
            for (int row = 0; row < rows; row++) {
                hashes[row] = mix(hashes[row], Math.floorDiv(ticks(column, row), perMilli));
            }
        }
    }

    private void mixWords(int rows) {
        for (int row = 0; row < rows; row++) {
            hashes[row] = mix(hashes[row], words[row]);
        }
    }

    private static int mix(int hash, Buffer data, long start, int length) {
        int mixed = hash;
        int at = 0;
        for (; at <= length - Long.BYTES; at += Long.BYTES) {
            mixed = mix(mixed, data.longAt(start + at));
        }
        return at == length ? mixed : mix(mixed, data.bytesAt(start + at, length - at));
    }

    /** A wide decimal is spelled big-endian in as few bytes as hold it, and followed by zeros. */
    private static int mix(int hash, Int128Vector values, int id) {
        int shift = (WIDE_DECIMAL_BYTES - length(values, id)) * Byte.SIZE;
        long high = values.high(id);
        long low = values.low(id);
        long first = shift >= Long.SIZE ? low << shift : shift == 0 ? high : high << shift | low >>> -shift;
        long second = shift >= Long.SIZE ? 0 : low << shift;
        return mix(mix(hash, Long.reverseBytes(first)), Long.reverseBytes(second));
    }

    private static int length(Int128Vector values, int id) {
        long sign = values.high(id) >> (Long.SIZE - 1);
        int unused = values.high(id) == sign
                ? Long.SIZE + Long.numberOfLeadingZeros(values.low(id) ^ sign)
                : Long.numberOfLeadingZeros(values.high(id) ^ sign);
        return (2 * Long.SIZE - unused) / Byte.SIZE + 1;
    }

    private static int mix(int hash, long word) {
        return mixHalf(mixHalf(hash, (int) word), (int) (word >>> Integer.SIZE));
    }

    private static int mixHalf(int hash, int half) {
        return Integer.rotateLeft(hash ^ Integer.rotateLeft(half * 0xCC9E2D51, 15) * 0x1B873593, 13) * 5 + 0xE6546B64;
    }

    private static long ticks(Column column, int row) {
        return column.isNull(row) ? 0 : column.longs().get(column.id(row));
    }

    private static long ticksPerMilli(Type.Timestamp type) {
        return type.ticksPerSecond() / 1000;
    }

    /** A narrow integer leaves the rest of its word zero, even if it is negative. */
    private static long mask(Type type) {
        if (type == Type.Scalar.TINYINT || type == Type.Scalar.SMALLINT) {
            return type == Type.Scalar.TINYINT ? 0xFF : 0xFFFF;
        }
        return type == Type.Scalar.INTEGER || type == Type.Scalar.DATE ? 0xFFFF_FFFFL : -1;
    }
}
