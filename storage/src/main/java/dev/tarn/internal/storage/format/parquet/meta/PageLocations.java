package dev.tarn.internal.storage.format.parquet.meta;

import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.END;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.I32;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.I64;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.LIST;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.START;

import java.util.Arrays;

/** Where each data page of a chunk lies, and which rows of the row group it holds. */
public final class PageLocations {
    private static final int SHORTEST_LOCATION_BYTES = 7;

    private final long[] offsets;
    private final int[] sizes;
    private final long[] firstRows;

    /** Parses the offset index of a chunk in a row group of {@code rows} rows. */
    public PageLocations(byte[] bytes, long rows) {
        CompactReader in = new CompactReader(bytes, "offset index");
        for (int field = in.next(START); field != LIST + 1; field = in.next(field)) {
            in.skip(field);
        }
        int count = in.beginList();
        in.check(count <= bytes.length / SHORTEST_LOCATION_BYTES);
        offsets = new long[count];
        sizes = new int[count];
        firstRows = new long[count + 1];
        for (int page = 0; page < count; page++) {
            readLocation(in, page);
            Damage.check(
                    firstRows[page] <= rows && (page == 0 || firstRows[page - 1] <= firstRows[page]),
                    "its offset index is out of order");
        }
        firstRows[count] = rows;
        Damage.check(firstRows[0] == 0, "its offset index misses the first rows");
    }

    private void readLocation(CompactReader in, int page) {
        firstRows[page] = -1;
        for (int field = in.next(START); field != END; field = in.next(field)) {
            switch (field) {
                case I64 + 1 -> offsets[page] = in.readLong();
                case I32 + 2 -> sizes[page] = in.readInt();
                case I64 + 3 -> firstRows[page] = in.readLong();
                default -> in.skip(field);
            }
        }
    }

    public int count() {
        return offsets.length;
    }

    public long offset(int page) {
        return offsets[page];
    }

    /** Returns the bytes of a page in the file, with its header. */
    public int size(int page) {
        return sizes[page];
    }

    /** Returns a page's first row; for {@link #count}, the number of rows. */
    public long firstRow(int page) {
        return firstRows[page];
    }

    public int pageOf(long row) {
        int found = Arrays.binarySearch(firstRows, row);
        int page = found < 0 ? -found - 2 : found;
        while (firstRows[page + 1] == row) {
            page++;
        }
        return page;
    }
}
