package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.storage.format.parquet.writer.encode.HeapBytes;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A piece of a term's postings, those of one chunk of rows, as a single binary value.
 *
 * <pre>
 * piece  term  0  first row: 4, big-endian  (last row's distance from that: 2  postings after the first row)?
 * </pre>
 *
 * <p>Sorting the values brings each term's pieces together in the order of their rows, and their postings then only need to be laid end
 * to end.
 */
final class PartialPostings {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    private PartialPostings() {}

    /** Completes a piece that has its term. The rows rise, and may repeat. */
    static void appendRows(Buffer rows, int from, int to, HeapBytes piece) {
        int first = rows.getInt(from);
        int span = rows.getInt(to - 1) - first;
        int at = piece.extend(1 + Integer.BYTES);
        piece.array()[at] = 0;
        INTS.set(piece.array(), at + 1, first);
        if (span > 0) {
            piece.write(span);
            piece.write(span >>> Byte.SIZE);
            Postings.encodeAfterFirst(rows, from, to, piece);
        }
    }

    static int termLength(byte[] piece) {
        int length = 1;
        while (piece[length] != 0) {
            length++;
        }
        return length;
    }

    /** Appends a piece's rows to postings that end with a row, and returns the last of them. */
    static int appendTo(HeapBytes postings, int rowBefore, HeapBytes piece, int termLength) {
        byte[] bytes = piece.array();
        int first = (int) INTS.get(bytes, termLength + 1);
        int at = termLength + 1 + Integer.BYTES;
        IndexFormat.writeVarint(postings, first - rowBefore);
        if (at == piece.size()) {
            return first;
        }
        postings.write(bytes, at + Short.BYTES, piece.size() - at - Short.BYTES);
        return first + (bytes[at] & 0xFF) + ((bytes[at + 1] & 0xFF) << Byte.SIZE);
    }
}
