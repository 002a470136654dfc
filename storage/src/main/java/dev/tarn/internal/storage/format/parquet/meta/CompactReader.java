package dev.tarn.internal.storage.format.parquet.meta;

import java.util.Arrays;

/**
 * Reads Thrift's compact protocol, for the structures that come with every chunk and page. Parquet's generated classes take several
 * times as long over them, and longer still to compile.
 *
 * <p>A field is named by its type plus its number in {@code parquet.thrift}, so one of an unexpected type is skipped like any that is unknown:
 *
 * <pre>{@code
 * for (int field = in.next(START); field != END; field = in.next(field)) {
 *     switch (field) {
 *         case I64 + 1 -> offset = in.readLong();
 *         default -> in.skip(field);
 *     }
 * }
 * }</pre>
 */
final class CompactReader {
    static final int START = 0;
    static final int END = -1;
    private static final int TYPE_SHIFT = 16;
    static final int TRUE = 1 << TYPE_SHIFT;
    static final int FALSE = 2 << TYPE_SHIFT;
    static final int I8 = 3 << TYPE_SHIFT;
    static final int I16 = 4 << TYPE_SHIFT;
    static final int I32 = 5 << TYPE_SHIFT;
    static final int I64 = 6 << TYPE_SHIFT;
    static final int DOUBLE = 7 << TYPE_SHIFT;
    static final int BINARY = 8 << TYPE_SHIFT;
    static final int LIST = 9 << TYPE_SHIFT;
    static final int SET = 10 << TYPE_SHIFT;
    static final int MAP = 11 << TYPE_SHIFT;
    static final int STRUCT = 12 << TYPE_SHIFT;
    static final int UUID = 13 << TYPE_SHIFT;

    private static final int NUMBER = (1 << TYPE_SHIFT) - 1;
    private static final int LONG_LIST = 15;
    private static final int MAX_DEPTH = 64;

    private final byte[] bytes;
    private final String complaint;
    private int position;

    /** @param subject what the bytes are, for messages */
    CompactReader(byte[] bytes, String subject) {
        this.bytes = bytes;
        this.complaint = "its " + subject + " cannot be parsed";
    }

    int position() {
        return position;
    }

    void check(boolean holds) {
        Damage.check(holds, complaint);
    }

    /** Returns the field of a structure that follows another, or {@link #END}. */
    int next(int previous) {
        int header = readByte();
        if (header == 0) {
            return END;
        }
        int number = header >>> 4 == 0 ? readInt() : previous + (header >>> 4);
        return (header & 15) << TYPE_SHIFT | (number & NUMBER);
    }

    /** Returns the length of a list. Each element takes a byte at least, so room for them all is safe to allocate. */
    int beginList() {
        int length = readByte() >>> 4;
        return length == LONG_LIST ? readLength() : length;
    }

    /** Reads an element of a list. A field's truth is in its type. */
    boolean readBoolean() {
        return readByte() == 1;
    }

    int readInt() {
        return (int) readLong();
    }

    long readLong() {
        long zigZag = readVarint();
        return (zigZag >>> 1) ^ -(zigZag & 1);
    }

    byte[] readBinary() {
        int length = readLength();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    long[] readLongs() {
        long[] values = new long[beginList()];
        for (int i = 0; i < values.length; i++) {
            values[i] = readLong();
        }
        return values;
    }

    void skip(int field) {
        int type = field & ~NUMBER;
        if (type != TRUE && type != FALSE) {
            skipValue(type, 0);
        }
    }

    private void skipValue(int type, int depth) {
        check(depth < MAX_DEPTH);
        switch (type) {
            case TRUE, FALSE, I8 -> pass(1);
            case I16, I32, I64 -> readVarint();
            case DOUBLE -> pass(Double.BYTES);
            case UUID -> pass(2 * Long.BYTES);
            case BINARY -> pass(readLength());
            case LIST, SET -> skipList(depth + 1);
            case MAP -> skipMap(depth + 1);
            case STRUCT -> skipFields(depth + 1);
            default -> throw new Damage(complaint);
        }
    }

    private void skipList(int depth) {
        int header = readByte();
        for (int left = header >>> 4 == LONG_LIST ? readLength() : header >>> 4; left > 0; left--) {
            skipValue((header & 15) << TYPE_SHIFT, depth);
        }
    }

    private void skipMap(int depth) {
        int left = readLength();
        for (int types = left == 0 ? 0 : readByte(); left > 0; left--) {
            skipValue((types >>> 4) << TYPE_SHIFT, depth);
            skipValue((types & 15) << TYPE_SHIFT, depth);
        }
    }

    private void skipFields(int depth) {
        for (int field = next(START); field != END; field = next(field)) {
            if (field >= I8 || field < TRUE) {
                skipValue(field & ~NUMBER, depth);
            }
        }
    }

    private int readLength() {
        long length = readVarint();
        check(length >= 0 && length <= bytes.length - position);
        return (int) length;
    }

    private long readVarint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && position < bytes.length; shift += 7) {
            byte next = bytes[position++];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new Damage(complaint);
    }

    private int readByte() {
        pass(1);
        return bytes[position - 1] & 0xff;
    }

    private void pass(int length) {
        check(length <= bytes.length - position);
        position += length;
    }
}
