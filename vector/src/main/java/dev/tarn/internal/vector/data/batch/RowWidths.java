package dev.tarn.internal.vector.data.batch;

import java.util.Arrays;

/** Cuts batches by the bytes that their rows would take once copied, which a batch of long, repeated values hides. For one thread. */
public final class RowWidths {
    private final long[] widths = new long[Batch.MAX_ROWS];
    private long taken;

    /** Returns how many of the first rows it takes to reach some bytes: at least one, and at most all. */
    public int rowsReaching(Batch batch, long bytes) {
        int rows = batch.rows();
        Arrays.fill(widths, 0, rows, 0);
        long fixed = 0;
        for (Column column : batch.columns()) {
            fixed += column.values() instanceof Int128Vector ? 2 * Long.BYTES : Long.BYTES;
            if (column.values() instanceof BytesVector values) {
                int[] ids = column.ids();
                for (int row = 0; row < rows; row++) {
                    widths[row] += values.length(ids[row]);
                }
            } else if (column.values() instanceof ListVector || column.values() instanceof StructVector) {
                int[] ends = new int[rows];
                Arrays.setAll(ends, row -> column.id(row) + 1);
                addRanges(column.values(), column.ids(), ends, rows);
            }
        }
        int count = 0;
        taken = 0;
        do {
            taken += fixed + widths[count++];
        } while (count < rows && taken < bytes);
        return count;
    }

    /** Adds to each row's width a range of values. The elements of neighbouring lists are a range too, so none is visited. */
    private void addRanges(Vector values, int[] starts, int[] ends, int rows) {
        if (values.size() == 0) {
            return;
        }
        if (values instanceof StructVector struct) {
            struct.members().forEach(member -> addRanges(member, starts, ends, rows));
            return;
        }
        long each = values instanceof Int128Vector ? 2 * Long.BYTES : Long.BYTES;
        for (int row = 0; row < rows; row++) {
            widths[row] += each * (ends[row] - starts[row]);
        }
        if (values instanceof BytesVector bytes) {
            for (int row = 0; row < rows; row++) {
                widths[row] += bytes.start(ends[row]) - bytes.start(starts[row]);
            }
        } else if (values instanceof ListVector lists) {
            int[] innerStarts = new int[rows];
            int[] innerEnds = new int[rows];
            for (int row = 0; row < rows; row++) {
                innerStarts[row] = lists.start(starts[row]);
                innerEnds[row] = lists.start(ends[row]);
            }
            addRanges(lists.elements(), innerStarts, innerEnds, rows);
        }
    }

    /** Returns the bytes of the rows last counted. */
    public long bytesTaken() {
        return taken;
    }
}
