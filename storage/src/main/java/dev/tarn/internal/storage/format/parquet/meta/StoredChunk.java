package dev.tarn.internal.storage.format.parquet.meta;

import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.BINARY;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.END;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.I32;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.I64;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.LIST;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.START;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.STRUCT;

import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** A {@code ColumnChunk} with its {@code ColumnMetaData}, as the footer has them. Nothing in it has been checked. A number that is required and absent is -1. */
final class StoredChunk {
    boolean isEncrypted;
    boolean isElsewhere;
    long offsetIndex;
    int offsetIndexBytes;
    long columnIndex;
    int columnIndexBytes;

    int physicalType = -1;
    int codec = -1;
    long entries = -1;
    long bytes = -1;
    long firstDataPage = -1;
    long dictionaryPage;
    long bloom;
    int bloomBytes;

    @Nullable
    Statistics statistics;

    /** A bit for each encoding, among which are those of levels. */
    long encodings;

    boolean hasPageCounts;
    int dataPages;

    /** A bit for each encoding of those pages. */
    long dataEncodings;

    /** A count is -1 if it is absent. {@code min} and {@code max} are the older pair of bounds. */
    static final class Statistics {
        byte @Nullable [] min;
        byte @Nullable [] max;
        byte @Nullable [] minValue;
        byte @Nullable [] maxValue;
        long nulls = -1;
        long nans = -1;

        private Statistics(CompactReader in) {
            for (int field = in.next(START); field != END; field = in.next(field)) {
                switch (field) {
                    case BINARY + 1 -> max = in.readBinary();
                    case BINARY + 2 -> min = in.readBinary();
                    case I64 + 3 -> nulls = in.readLong();
                    case BINARY + 5 -> maxValue = in.readBinary();
                    case BINARY + 6 -> minValue = in.readBinary();
                    case I64 + 9 -> nans = in.readLong();
                    default -> in.skip(field);
                }
            }
        }
    }

    StoredChunk(CompactReader in) {
        for (int field = in.next(START); field != END; field = in.next(field)) {
            isEncrypted |= field == STRUCT + 8;
            switch (field) {
                case BINARY + 1 -> isElsewhere = in.readBinary().length > 0;
                case STRUCT + 3 -> readMetaData(in);
                case I64 + 4 -> offsetIndex = in.readLong();
                case I32 + 5 -> offsetIndexBytes = in.readInt();
                case I64 + 6 -> columnIndex = in.readLong();
                case I32 + 7 -> columnIndexBytes = in.readInt();
                default -> in.skip(field);
            }
        }
    }

    /** Returns the bit of an encoding. All that are unknown share the highest. */
    static long bit(int encoding) {
        return 1L << (encoding < 0 ? Long.SIZE - 1 : Math.min(encoding, Long.SIZE - 1));
    }

    private void readMetaData(CompactReader in) {
        for (int field = in.next(START); field != END; field = in.next(field)) {
            switch (field) {
                case I32 + 1 -> physicalType = in.readInt();
                case LIST + 2 -> readEncodings(in);
                case I32 + 4 -> codec = in.readInt();
                case I64 + 5 -> entries = in.readLong();
                case I64 + 7 -> bytes = in.readLong();
                case I64 + 9 -> firstDataPage = in.readLong();
                case I64 + 11 -> dictionaryPage = in.readLong();
                case STRUCT + 12 -> statistics = new Statistics(in);
                case LIST + 13 -> readPageCounts(in);
                case I64 + 14 -> bloom = in.readLong();
                case I32 + 15 -> bloomBytes = in.readInt();
                default -> in.skip(field);
            }
        }
    }

    private void readEncodings(CompactReader in) {
        for (int left = in.beginList(); left > 0; left--) {
            encodings |= bit(in.readInt());
        }
    }

    private void readPageCounts(CompactReader in) {
        hasPageCounts = true;
        for (int left = in.beginList(); left > 0; left--) {
            int pageType = -1;
            int encoding = -1;
            int count = 0;
            for (int field = in.next(START); field != END; field = in.next(field)) {
                switch (field) {
                    case I32 + 1 -> pageType = in.readInt();
                    case I32 + 2 -> encoding = in.readInt();
                    case I32 + 3 -> count = in.readInt();
                    default -> in.skip(field);
                }
            }
            if (pageType != PageType.DICTIONARY_PAGE.getValue()) {
                dataPages += count;
                dataEncodings |= bit(encoding);
            }
        }
    }
}
