package dev.tarn.internal.storage.format.parquet.meta;

import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.END;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.FALSE;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.I32;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.START;
import static dev.tarn.internal.storage.format.parquet.meta.CompactReader.STRUCT;

import java.util.OptionalInt;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;

/** What is written before a page of any type. A number that is absent is -1. */
public final class PageHeader {
    private final int length;
    private int type = -1;
    private int plainBytes = -1;
    private int storedBytes = -1;
    private OptionalInt checksum = OptionalInt.empty();

    /** The type of page whose own header came with this. */
    private int described = -1;

    private int entries = -1;
    private int encoding = -1;

    /** In the first version their encodings, and in the second their bytes. */
    private int definitions = -1;

    private int repetitions = -1;
    private boolean isCompressed = true;

    /** Parses the start of some bytes. */
    public PageHeader(byte[] bytes) {
        CompactReader in = new CompactReader(bytes, "page header");
        for (int field = in.next(START); field != END; field = in.next(field)) {
            switch (field) {
                case I32 + 1 -> type = in.readInt();
                case I32 + 2 -> plainBytes = in.readInt();
                case I32 + 3 -> storedBytes = in.readInt();
                case I32 + 4 -> checksum = OptionalInt.of(in.readInt());
                case STRUCT + 5 -> readFirstVersion(in, PageType.DATA_PAGE);
                case STRUCT + 7 -> readFirstVersion(in, PageType.DICTIONARY_PAGE);
                case STRUCT + 8 -> readSecondVersion(in);
                default -> in.skip(field);
            }
        }
        in.check(PageType.findByValue(type) != null);
        length = in.position();
    }

    /** A dictionary's header begins as a data page's does. */
    private void readFirstVersion(CompactReader in, PageType kind) {
        described = kind.getValue();
        for (int field = in.next(START); field != END; field = in.next(field)) {
            switch (field) {
                case I32 + 1 -> entries = in.readInt();
                case I32 + 2 -> encoding = in.readInt();
                case I32 + 3 -> definitions = in.readInt();
                case I32 + 4 -> repetitions = in.readInt();
                default -> in.skip(field);
            }
        }
    }

    private void readSecondVersion(CompactReader in) {
        described = PageType.DATA_PAGE_V2.getValue();
        for (int field = in.next(START); field != END; field = in.next(field)) {
            switch (field) {
                case I32 + 1 -> entries = in.readInt();
                case I32 + 4 -> encoding = in.readInt();
                case I32 + 5 -> definitions = in.readInt();
                case I32 + 6 -> repetitions = in.readInt();
                case FALSE + 7 -> isCompressed = false;
                default -> in.skip(field);
            }
        }
    }

    /** Returns the bytes of the header itself. */
    public int length() {
        return length;
    }

    public boolean is(PageType kind) {
        return type == kind.getValue();
    }

    public int plainBytes() {
        return plainBytes;
    }

    public int storedBytes() {
        Damage.check(storedBytes >= 0 && plainBytes >= 0, "a page has a negative size");
        return storedBytes;
    }

    public OptionalInt checksum() {
        return checksum;
    }

    /** Returns the levels of a data page, or the values of a dictionary. */
    public int entries() {
        Damage.check(described == type, "a page lacks its header");
        Damage.check(entries >= 0, "a page has a negative size");
        return entries;
    }

    public Encoding encoding() {
        return known(encoding);
    }

    public Encoding definitionEncoding() {
        return known(definitions);
    }

    public Encoding repetitionEncoding() {
        return known(repetitions);
    }

    /** Only for the second version, as are the next two. */
    public int definitionBytes() {
        return definitions;
    }

    public int repetitionBytes() {
        return repetitions;
    }

    public boolean isCompressed() {
        return isCompressed;
    }

    private static Encoding known(int number) {
        Encoding found = Encoding.findByValue(number);
        if (found == null) {
            throw new Damage("a page has an unknown encoding");
        }
        return found;
    }
}
