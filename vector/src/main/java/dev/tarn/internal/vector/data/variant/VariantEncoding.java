package dev.tarn.internal.vector.data.variant;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The numbers and layouts of Parquet's Variant encoding. Counts, ids and offsets are unsigned and little-endian.
 *
 * <pre>
 * metadata   header, count, count + 1 offsets, the keys' bytes
 * primitive  header, data
 * object     header, count, count key ids in the order of the keys, count + 1 offsets, the values in any order
 * array      header, count, count + 1 offsets, the values
 * </pre>
 *
 * The low two bits of a value's header give its basic type. The others give a primitive's type, a short string's length,
 * or the widths of a container's numbers.
 */
@PerValue
public final class VariantEncoding {
    /** How many objects and arrays may lie inside one another. */
    public static final int MAX_DEPTH = 1000;

    static final int VERSION = 1;
    static final int SORTED_KEYS = 0x10;
    static final int MAX_SHORT_STRING = 63;
    static final int MAX_SCALE = 38;

    static final int PRIMITIVE = 0;
    static final int SHORT_STRING = 1;
    static final int OBJECT = 2;
    static final int ARRAY = 3;
    static final int LARGE_OBJECT = 0x40;
    static final int LARGE_ARRAY = 0x10;

    static final int NULL = 0;
    static final int TRUE = 1;
    static final int FALSE = 2;
    static final int INT8 = 3;
    static final int INT16 = 4;
    static final int INT32 = 5;
    static final int INT64 = 6;
    static final int DOUBLE = 7;
    static final int DECIMAL4 = 8;
    static final int DECIMAL8 = 9;
    static final int DECIMAL16 = 10;
    static final int DATE = 11;
    static final int INSTANT = 12;
    static final int TIMESTAMP = 13;
    static final int FLOAT = 14;
    static final int BINARY = 15;
    static final int STRING = 16;
    static final int TIME = 17;
    static final int INSTANT_NANOS = 18;
    static final int TIMESTAMP_NANOS = 19;
    static final int UUID = 20;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private VariantEncoding() {}

    /** Returns how many bytes an unsigned number needs, from one to four. */
    public static int width(int number) {
        return (Integer.SIZE + 7 - Integer.numberOfLeadingZeros(number | 1)) >>> 3;
    }

    /** Returns the bytes that stand before the values of an object, or with an {@code idWidth} of 0 of an array. */
    public static int headerSize(int count, int idWidth, int offsetWidth) {
        return 1 + (count > 0xFF ? Integer.BYTES : 1) + count * idWidth + (count + 1) * offsetWidth;
    }

    /** Writes the header and count of an object, or with an {@code idWidth} of 0 of an array. Returns where they end. */
    public static int putHeader(byte[] into, int at, int count, int idWidth, int offsetWidth) {
        boolean large = count > 0xFF;
        int header = idWidth == 0
                ? ARRAY | (large ? LARGE_ARRAY : 0)
                : OBJECT | (idWidth - 1) << 4 | (large ? LARGE_OBJECT : 0);
        into[at] = (byte) (header | (offsetWidth - 1) << 2);
        return put(into, at + 1, count, large ? Integer.BYTES : 1);
    }

    /** Writes the low bytes of a number, and returns where they end. */
    public static int put(byte[] into, int at, long number, int width) {
        switch (width) {
            case 1 -> into[at] = (byte) number;
            case Long.BYTES -> LONGS.set(into, at, number);
            default -> {
                into[at] = (byte) number;
                into[at + 1] = (byte) (number >> 8);
                if (width > 2) {
                    into[at + 2] = (byte) (number >> 16);
                    into[at + width - 1] = (byte) (number >> (8 * width - 8));
                }
            }
        }
        return at + width;
    }

    /** Reads a number of one to four bytes. */
    static long unsigned(byte[] from, int at, int width) {
        long number = from[at] & 0xFF;
        if (width > 1) {
            number |= (from[at + 1] & 0xFF) << 8;
            if (width > 2) {
                number |= (from[at + 2] & 0xFF) << 16 | (from[at + width - 1] & 0xFFL) << (8 * width - 8);
            }
        }
        return number;
    }

    static long longAt(byte[] from, int at) {
        return (long) LONGS.get(from, at);
    }

    static TarnException damaged(String reason) {
        return new TarnException(ErrorKind.INVALID_DATA, "A VARIANT value is damaged: " + reason);
    }

    static TarnException tooDeep() {
        return new TarnException(
                ErrorKind.LIMIT_EXCEEDED, "A VARIANT value is nested deeper than the limit of " + MAX_DEPTH);
    }
}
