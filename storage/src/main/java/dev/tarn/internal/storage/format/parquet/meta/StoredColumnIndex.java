package dev.tarn.internal.storage.format.parquet.meta;

import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.END;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.LIST;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.START;

/** A {@code ColumnIndex} as the file has it: some facts, each by page. Those that are absent are empty. */
final class StoredColumnIndex {
    boolean[] nullPages = {};
    byte[][] mins = {};
    byte[][] maxes = {};
    long[] nulls = {};
    long[] nans = {};

    StoredColumnIndex(byte[] bytes) {
        CompactReader in = new CompactReader(bytes, "column index");
        for (int field = in.next(START); field != END; field = in.next(field)) {
            switch (field) {
                case LIST + 1 -> nullPages = readBooleans(in);
                case LIST + 2 -> mins = readBounds(in);
                case LIST + 3 -> maxes = readBounds(in);
                case LIST + 5 -> nulls = in.readLongs();
                case LIST + 8 -> nans = in.readLongs();
                default -> in.skip(field);
            }
        }
    }

    private static boolean[] readBooleans(CompactReader in) {
        boolean[] values = new boolean[in.beginList()];
        for (int i = 0; i < values.length; i++) {
            values[i] = in.readBoolean();
        }
        return values;
    }

    private static byte[][] readBounds(CompactReader in) {
        byte[][] bounds = new byte[in.beginList()][];
        for (int i = 0; i < bounds.length; i++) {
            bounds[i] = in.readBinary();
        }
        return bounds;
    }
}
