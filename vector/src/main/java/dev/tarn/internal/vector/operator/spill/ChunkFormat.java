package dev.tarn.internal.vector.operator.spill;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.FixedWidthVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Vectors as bytes: the size, whether there are NULLs, the values, and then a bitmap of any NULLs. It never outlives a statement, so it
 * has no version.
 */
final class ChunkFormat {
    private ChunkFormat() {}

    static ByteBuffer encode(RowStore rows) {
        ByteBuffer whole = ByteBuffer.allocate(Math.toIntExact(sizeOf(rows.vectors(), 0, rows.size())));
        write(rows.vectors(), 0, rows.size(), new ChunkWindow.Writer(whole, ChunkWindow.NONE));
        return whole.flip();
    }

    /** Fills empty vectors. */
    static void decode(ByteBuffer whole, List<Vector> vectors) {
        read(new ChunkWindow.Reader(whole, ChunkWindow.NONE), vectors);
    }

    /** Returns how many bytes {@link #write} takes. */
    static long sizeOf(List<Vector> vectors, int from, int to) {
        int size = to - from;
        long bytes = 0;
        for (Vector vector : vectors) {
            bytes += 2L * Integer.BYTES + (vector.mayHaveNulls() ? (long) bitmapWords(size) * Integer.BYTES : 0);
            if (vector instanceof FixedWidthVector fixed) {
                bytes += (long) size * fixed.width();
            } else if (vector instanceof BytesVector values && size > 0) {
                bytes += (long) size * Integer.BYTES + values.start(to) - values.start(from);
            } else if (vector instanceof ListVector) {
                bytes += (long) size * Integer.BYTES;
            }
            bytes += sizeOf(children(vector), childIndex(vector, from), childIndex(vector, to));
        }
        return bytes;
    }

    /** Writes a range of each vector's values, to be read as all there are. */
    static void write(List<Vector> vectors, int from, int to, ChunkWindow.Writer out) {
        for (Vector vector : vectors) {
            out.writeInt(to - from);
            out.writeInt(vector.mayHaveNulls() ? 1 : 0);
            writeValues(vector, from, to, out);
            if (vector.mayHaveNulls()) {
                writeNulls(vector, from, to, out);
            }
            write(children(vector), childIndex(vector, from), childIndex(vector, to), out);
        }
    }

    static void read(ChunkWindow.Reader in, List<Vector> vectors) {
        for (Vector vector : vectors) {
            int size = in.readInt();
            boolean hasNulls = in.readInt() != 0;
            readValues(in, size, vector);
            if (hasNulls) {
                readNulls(in, vector);
            }
            read(in, children(vector));
        }
    }

    private static List<Vector> children(Vector vector) {
        if (vector instanceof ListVector lists) {
            return List.of(lists.elements());
        }
        return vector instanceof StructVector rows ? rows.members() : List.of();
    }

    /** Returns where a value's parts begin in the children. */
    private static int childIndex(Vector vector, int index) {
        return vector instanceof ListVector lists && index > 0 ? lists.start(index) : index;
    }

    private static void writeValues(Vector vector, int from, int to, ChunkWindow.Writer out) {
        if (vector instanceof FixedWidthVector fixed) {
            out.write(fixed.data(), (long) from * fixed.width(), (long) to * fixed.width());
        } else if (vector instanceof BytesVector bytes && to > from) {
            for (int i = from; i < to; i++) {
                out.writeInt(bytes.length(i));
            }
            out.write(bytes.data(), bytes.start(from), bytes.start(to));
        } else if (vector instanceof ListVector lists) {
            int first = childIndex(lists, from);
            for (int i = from + 1; i <= to; i++) {
                out.writeInt(lists.start(i) - first);
            }
        }
    }

    private static void readValues(ChunkWindow.Reader in, int size, Vector vector) {
        if (vector instanceof FixedWidthVector fixed) {
            fixed.reset(size);
            in.read(fixed.data(), fixed.byteSize());
        } else if (vector instanceof BytesVector bytes && size > 0) {
            for (int i = 0; i < size; i++) {
                bytes.extend(in.readInt());
            }
            in.read(bytes.data(), bytes.start(size));
        } else if (vector instanceof ListVector lists) {
            for (int i = 0; i < size; i++) {
                lists.endListAt(in.readInt());
            }
        } else if (vector instanceof StructVector rows) {
            rows.extend(size);
        }
    }

    private static int bitmapWords(int size) {
        return (size + Integer.SIZE - 1) / Integer.SIZE;
    }

    private static void writeNulls(Vector vector, int from, int to, ChunkWindow.Writer out) {
        for (int first = from; first < to; first += Integer.SIZE) {
            int word = 0;
            for (int bit = 0; bit < Math.min(Integer.SIZE, to - first); bit++) {
                word |= (vector.isNull(first + bit) ? 1 : 0) << bit;
            }
            out.writeInt(word);
        }
    }

    private static void readNulls(ChunkWindow.Reader in, Vector vector) {
        for (int first = 0; first < vector.size(); first += Integer.SIZE) {
            for (int word = in.readInt(); word != 0; word &= word - 1) {
                vector.setNull(first + Integer.numberOfTrailingZeros(word));
            }
        }
    }
}
