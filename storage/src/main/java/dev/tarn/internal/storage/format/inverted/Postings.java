package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.storage.format.parquet.writer.encode.HeapBytes;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.roaringbitmap.BitmapContainer;
import org.roaringbitmap.RoaringBitmap;

/** The rows that have a term, as {@link IndexFormat} lays them out. */
final class Postings {
    private static final int WINDOW_WORDS = IndexFormat.WINDOW_ROWS / Long.SIZE;
    private static final int ROWS_ADDED_TOGETHER = 1024;

    /** Fewer words of bits are quicker to go through than a whole window's. */
    private static final int FEW_WORDS = 16;

    private Postings() {}

    /** Encodes all but the first of some rows of one window, which rise and may repeat, in the shorter way. */
    static void encodeAfterFirst(Buffer rows, int from, int to, HeapBytes out) {
        int firstWord = rows.getInt(from) / Long.SIZE;
        int words = rows.getInt(to - 1) / Long.SIZE - firstWord + 1;
        if (to - from > (words + 1) * Long.BYTES) {
            out.write(0);
            IndexFormat.writeVarint(out, words);
            int start = out.extend(words * Long.BYTES);
            byte[] bits = out.array();
            Arrays.fill(bits, start, out.size(), (byte) 0);
            for (int i = from; i < to; i++) {
                int bit = rows.getInt(i) - firstWord * Long.SIZE;
                bits[start + (bit >>> 3)] |= (byte) (1 << (bit & 7));
            }
            return;
        }
        for (int i = from + 1; i < to; i++) {
            int distance = rows.getInt(i) - rows.getInt(i - 1);
            if (distance > 0) {
                IndexFormat.writeVarint(out, distance);
            }
        }
    }

    /** Adds the rows of all the bytes that remain. */
    static void decode(ByteBuffer in, RoaringBitmap into) {
        int[] waiting = new int[Math.min(in.remaining(), ROWS_ADDED_TOGETHER)];
        int count = 0;
        int row = -1;
        while (in.hasRemaining()) {
            int distance = (int) IndexFormat.readVarint(in);
            if (distance == 0) {
                row = decodeBits(in, row, into);
                continue;
            }
            row += distance;
            waiting[count++] = row;
            if (count == waiting.length) {
                into.addN(waiting, 0, count);
                count = 0;
            }
        }
        into.addN(waiting, 0, count);
    }

    /** Returns the last row. */
    private static int decodeBits(ByteBuffer in, int rowBefore, RoaringBitmap into) {
        int words = (int) IndexFormat.readVarint(in);
        if (words <= FEW_WORDS) {
            int row = rowBefore;
            for (int word = 0; word < words; word++) {
                for (long bits = in.getLong(); bits != 0; bits &= bits - 1) {
                    row = (rowBefore / Long.SIZE + word) * Long.SIZE + Long.numberOfTrailingZeros(bits);
                    into.add(row);
                }
            }
            return row;
        }
        long[] bits = new long[WINDOW_WORDS];
        in.asLongBuffer().get(bits, rowBefore % IndexFormat.WINDOW_ROWS / Long.SIZE, words);
        in.position(in.position() + words * Long.BYTES);
        RoaringBitmap window = new RoaringBitmap();
        window.append((char) (rowBefore / IndexFormat.WINDOW_ROWS), new BitmapContainer(bits, -1).repairAfterLazy());
        into.or(window);
        return window.last();
    }
}
