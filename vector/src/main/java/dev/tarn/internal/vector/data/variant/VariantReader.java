package dev.tarn.internal.vector.data.variant;

import static dev.tarn.internal.vector.data.variant.VariantEncoding.ARRAY;
import static dev.tarn.internal.vector.data.variant.VariantEncoding.OBJECT;
import static dev.tarn.internal.vector.data.variant.VariantEncoding.PRIMITIVE;
import static dev.tarn.internal.vector.data.variant.VariantEncoding.SHORT_STRING;
import static dev.tarn.internal.vector.data.variant.VariantEncoding.damaged;
import static dev.tarn.internal.vector.data.variant.VariantEncoding.longAt;
import static dev.tarn.internal.vector.data.variant.VariantEncoding.unsigned;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Reads one VARIANT after another, making no object for any. A value inside it is known by its position in {@link #bytes}.
 *
 * <pre>{@code
 * int root = reader.read(vector, index);
 * int status = reader.field(root, key);
 * if (status != MISSING && reader.kind(status) == INTEGER) sum += reader.getLong(status);
 * }</pre>
 *
 * The bytes may be anything. A position is only given out once its value is seen to fit in its container, so damage is a
 * {@link TarnException}, and a lookup pays only for what it touches. Whoever visits everything calls {@link #enter}.
 */
public final class VariantReader {
    /** The position of a field or an element that is not there. */
    public static final int MISSING = -1;

    private static final int VARIABLE = -1;

    /** By primitive type, the bytes behind the header, and the kind. */
    private static final int[] SIZES = {
        0, 0, 0, 1, 2, 4, 8, 8, 5, 9, 17, 4, 8, 8, 4, VARIABLE, VARIABLE, 8, 8, 8, 16,
    };

    private static final VariantKind[] KINDS = {
        VariantKind.NULL,
        VariantKind.BOOLEAN,
        VariantKind.BOOLEAN,
        VariantKind.INTEGER,
        VariantKind.INTEGER,
        VariantKind.INTEGER,
        VariantKind.INTEGER,
        VariantKind.DOUBLE,
        VariantKind.DECIMAL,
        VariantKind.DECIMAL,
        VariantKind.DECIMAL,
        VariantKind.DATE,
        VariantKind.INSTANT,
        VariantKind.TIMESTAMP,
        VariantKind.FLOAT,
        VariantKind.BINARY,
        VariantKind.STRING,
        VariantKind.TIME,
        VariantKind.INSTANT_NANOS,
        VariantKind.TIMESTAMP_NANOS,
        VariantKind.UUID,
    };

    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private final VariantMetadata metadata = new VariantMetadata();
    private byte[] copy = {};
    private byte[] bytes = {};
    private int end;

    /** Turns to a value of a VARIANT vector, and returns its position. */
    public int read(BytesVector vector, int index) {
        int length = vector.length(index);
        readMetadata(vector.data(), vector.start(index), length);
        end = length;
        return fitting(metadata.size(), end);
    }

    /** Turns to a physical value, and returns its position. */
    public int read(Bytes variant) {
        bytes = variant.array();
        end = bytes.length;
        metadata.wrap(bytes, end);
        return fitting(metadata.size(), end);
    }

    /** Turns to metadata that is stored apart. It serves every {@link #readValue} until the next. */
    public void readMetadata(Buffer data, long start, int length) {
        if (length > copy.length) {
            copy = new byte[Math.max(length, 2 * copy.length)];
        }
        bytes = copy;
        data.read(start, bytes, 0, length);
        metadata.wrap(bytes, length);
    }

    /** Turns to a value that is stored apart from its metadata, and returns its position. */
    public int readValue(Buffer data, long start, int length) {
        int at = metadata.size();
        end = at + length;
        if (end > copy.length) {
            copy = Arrays.copyOf(copy, Math.max(end, 2 * copy.length));
            bytes = copy;
            metadata.wrap(bytes, at);
        }
        data.read(start, bytes, at, length);
        return fitting(at, end);
    }

    public VariantMetadata metadata() {
        return metadata;
    }

    /** Returns the array that positions count in, for reading only, until the next value is read. */
    public byte[] bytes() {
        return bytes;
    }

    @PerValue
    public VariantKind kind(int at) {
        return switch (bytes[at] & 3) {
            case PRIMITIVE -> KINDS[info(at)];
            case SHORT_STRING -> VariantKind.STRING;
            case OBJECT -> VariantKind.OBJECT;
            default -> VariantKind.ARRAY;
        };
    }

    /** Returns how many bytes a value has, with its header. */
    public int size(int at) {
        return (int) (endOf(at, end) - at);
    }

    /** Reads a BOOLEAN as 0 or 1, an INTEGER, a date or time in its own unit, or the low word of a DECIMAL's digits. */
    public long getLong(int at) {
        return switch (info(at)) {
            case VariantEncoding.TRUE -> 1;
            case VariantEncoding.FALSE -> 0;
            case VariantEncoding.INT8 -> bytes[at + 1];
            case VariantEncoding.INT16 -> (short) unsigned(bytes, at + 1, Short.BYTES);
            case VariantEncoding.INT32, VariantEncoding.DATE -> (int) unsigned(bytes, at + 1, Integer.BYTES);
            case VariantEncoding.DECIMAL4 -> (int) unsigned(bytes, at + 2, Integer.BYTES);
            case VariantEncoding.DECIMAL8, VariantEncoding.DECIMAL16 -> longAt(bytes, at + 2);
            case VariantEncoding.TIME -> timeOfDay(longAt(bytes, at + 1));
            default -> longAt(bytes, at + 1);
        };
    }

    /** Reads a FLOAT or a DOUBLE. */
    public double getDouble(int at) {
        return info(at) == VariantEncoding.FLOAT
                ? Float.intBitsToFloat((int) unsigned(bytes, at + 1, Float.BYTES))
                : Double.longBitsToDouble(longAt(bytes, at + 1));
    }

    /** Returns the high word of a DECIMAL's digits. */
    public long high(int at) {
        return info(at) == VariantEncoding.DECIMAL16 ? longAt(bytes, at + 2 + Long.BYTES) : getLong(at) >> 63;
    }

    /** Returns a DECIMAL's scale. */
    public int scale(int at) {
        int scale = bytes[at + 1] & 0xFF;
        if (scale > VariantEncoding.MAX_SCALE) {
            throw damaged("a decimal has the scale " + scale);
        }
        return scale;
    }

    public BigDecimal getDecimal(int at) {
        long low = getLong(at);
        long high = high(at);
        if (high == low >> 63) {
            return BigDecimal.valueOf(low, scale(at));
        }
        byte[] digits = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
        return new BigDecimal(new BigInteger(digits), scale(at));
    }

    /** Returns where the contents of a STRING, a BINARY or a UUID begin. */
    public int dataStart(int at) {
        return (bytes[at] & 3) == SHORT_STRING || info(at) == VariantEncoding.UUID ? at + 1 : at + 1 + Integer.BYTES;
    }

    public int dataLength(int at) {
        return at + size(at) - dataStart(at);
    }

    /** Returns the number of an object's fields, or of an array's elements. */
    public int count(int at) {
        return (int) unsigned(bytes, at + 1, countWidth(at));
    }

    /**
     * Returns the {@link #count} of a container that is to be visited whole, inside {@code depth} others. It refuses
     * children that claim more bytes than there are: by sharing them, a small value could stand for an endless tree.
     */
    @PerValue
    public int enter(int at, int depth) {
        if (depth >= VariantEncoding.MAX_DEPTH) {
            throw VariantEncoding.tooDeep();
        }
        int count = count(at);
        long spare = size(at) - (offsets(at, count) + (count + 1L) * offsetWidth(at) - at);
        for (int i = 0; i < count; i++) {
            spare -= size(child(at, i));
        }
        if (spare < 0) {
            throw damaged("values overlap");
        }
        return count;
    }

    /** Returns the position of an element, or of a field's value. Fields are in the order of their keys. */
    @PerValue
    public int child(int at, int index) {
        int count = count(at);
        int width = offsetWidth(at);
        int offsets = (int) offsets(at, count);
        int values = offsets + (count + 1) * width;
        return fitting(
                values + unsigned(bytes, offsets + index * width, width),
                values + (int) unsigned(bytes, values - width, width));
    }

    /** Returns the id, in the {@link #metadata}, of a field's key. */
    public int keyId(int at, int index) {
        int width = idWidth(at);
        long id = unsigned(bytes, at + 1 + countWidth(at) + index * width, width);
        if (id >= metadata.count()) {
            throw damaged("a field's key is not in its metadata");
        }
        return (int) id;
    }

    /** Returns the position of an element, from 0 or back from -1. It is {@link #MISSING} in what is no array. */
    public int element(int at, long index) {
        int count = (bytes[at] & 3) == ARRAY ? count(at) : 0;
        long place = index < 0 ? count + index : index;
        return place >= 0 && place < count ? child(at, (int) place) : MISSING;
    }

    /** Returns the position of a field's value. It is {@link #MISSING} in what is no object. */
    public int field(int at, byte[] key) {
        if ((bytes[at] & 3) != OBJECT) {
            return MISSING;
        }
        int low = 0;
        int high = count(at) - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = metadata.compare(keyId(at, middle), key);
            if (order == 0) {
                return child(at, middle);
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return mayBeMisplaced(key) ? scan(at, key) : MISSING;
    }

    /** Spark orders keys as UTF-16, which differs from UTF-8's order among the characters from U+E000 on. */
    private static boolean mayBeMisplaced(byte[] key) {
        for (byte b : key) {
            if ((b & 0xFF) >= 0xEE) {
                return true;
            }
        }
        return false;
    }

    private int scan(int at, byte[] key) {
        for (int i = 0, count = count(at); i < count; i++) {
            if (metadata.compare(keyId(at, i), key) == 0) {
                return child(at, i);
            }
        }
        return MISSING;
    }

    /** Appends the value at a position to a VARIANT vector as it is, with all of the metadata. */
    public void appendTo(int at, BytesVector into) {
        int size = size(at);
        long start = into.extend(metadata.size() + size);
        into.data().write(start, bytes, 0, metadata.size());
        into.data().write(start + metadata.size(), bytes, at, size);
    }

    private int fitting(long at, int limit) {
        if (at >= limit || endOf((int) at, limit) > limit) {
            throw damaged("a value is cut short");
        }
        return (int) at;
    }

    /** Reads nothing from {@code limit} on, and returns more than that if it would have to. */
    @PerValue
    private long endOf(int at, int limit) {
        int basic = bytes[at] & 3;
        if (basic == SHORT_STRING) {
            return at + 1L + info(at);
        }
        if (basic == PRIMITIVE) {
            int size = primitiveSize(info(at));
            long data = at + 1L + (size == VARIABLE ? Integer.BYTES : size);
            return size != VARIABLE || data > limit ? data : data + unsigned(bytes, at + 1, Integer.BYTES);
        }
        if (at + 1L + countWidth(at) > limit) {
            return Long.MAX_VALUE;
        }
        long count = unsigned(bytes, at + 1, countWidth(at));
        int width = offsetWidth(at);
        long values = offsets(at, count) + (count + 1) * width;
        return values > limit ? values : values + unsigned(bytes, (int) values - width, width);
    }

    private static int primitiveSize(int type) {
        if (type >= SIZES.length) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED, "A VARIANT value holds the unknown primitive type " + type + ".");
        }
        return SIZES[type];
    }

    private static long timeOfDay(long micros) {
        if (micros < 0 || micros >= MICROS_PER_DAY) {
            throw damaged("a time lies outside the day");
        }
        return micros;
    }

    private long offsets(int at, long count) {
        return at + 1 + countWidth(at) + count * idWidth(at);
    }

    private int info(int at) {
        return (bytes[at] & 0xFF) >>> 2;
    }

    private int countWidth(int at) {
        int large = (bytes[at] & 3) == OBJECT ? VariantEncoding.LARGE_OBJECT : VariantEncoding.LARGE_ARRAY;
        return (bytes[at] & large) == 0 ? 1 : Integer.BYTES;
    }

    private int idWidth(int at) {
        return (bytes[at] & 3) == OBJECT ? ((bytes[at] >> 4) & 3) + 1 : 0;
    }

    private int offsetWidth(int at) {
        return ((bytes[at] >> 2) & 3) + 1;
    }
}
