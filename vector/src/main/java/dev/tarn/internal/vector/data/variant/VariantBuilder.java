package dev.tarn.internal.vector.data.variant;

import static dev.tarn.internal.vector.data.variant.VariantEncoding.put;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * Builds one VARIANT after another, making no object for any.
 *
 * <pre>{@code
 * builder.beginObject();
 * builder.key(name, 0, name.length);
 * builder.addLong(7);
 * builder.end();
 * builder.appendTo(vector);
 * }</pre>
 *
 * The metadata holds just the keys that were given, sorted. Fields are written in that order, and every number in the
 * fewest bytes. Of two fields with one key the first is kept, which is the one that a path finds in JSON text.
 */
public final class VariantBuilder {
    private static final long DECIMAL4_LIMIT = 1_000_000_000L;
    private static final long DECIMAL8_LIMIT = DECIMAL4_LIMIT * DECIMAL4_LIMIT;

    private final KeyDictionary dictionary = new KeyDictionary();
    private final VariantTree tree = new VariantTree();
    private byte[] scalars = new byte[128];
    private int used;
    private int key;
    private byte[] encoded = {};

    /** For each id in the metadata of a value that is copied: in which copy its key was last met, and its number here. */
    private long[] metIn = {};

    private int[] copiedKeys = {};
    private long copies;

    /** Adds exactly one value in place of a scalar. */
    @FunctionalInterface
    public interface ScalarCopier {
        void copy(VariantReader from, int at, VariantBuilder into);
    }

    /** Forgets a value that was left unfinished. */
    public void clear() {
        dictionary.clear();
        tree.clear();
        used = 0;
    }

    public void beginObject() {
        tree.begin(key, true);
    }

    public void beginArray() {
        tree.begin(key, false);
    }

    /** Ends the innermost object or array. */
    public void end() {
        tree.end();
    }

    /** Names the next value of an object. */
    public void key(byte[] from, int at, int length) {
        key = dictionary.add(from, at, length);
    }

    public void key(Buffer from, long at, int length) {
        reserve(length);
        from.read(at, scalars, used, length);
        key(scalars, used, length);
    }

    public void key(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        key(bytes, 0, bytes.length);
    }

    public void addString(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        addBytes(VariantKind.STRING, bytes, 0, bytes.length);
    }

    public void addNull() {
        primitive(VariantEncoding.NULL, 0);
    }

    public void addBoolean(boolean value) {
        primitive(value ? VariantEncoding.TRUE : VariantEncoding.FALSE, 0);
    }

    @PerValue
    public void addLong(long value) {
        if (value == (byte) value) {
            number(VariantEncoding.INT8, value, Byte.BYTES);
        } else if (value == (short) value) {
            number(VariantEncoding.INT16, value, Short.BYTES);
        } else if (value == (int) value) {
            number(VariantEncoding.INT32, value, Integer.BYTES);
        } else {
            number(VariantEncoding.INT64, value, Long.BYTES);
        }
    }

    public void addFloat(float value) {
        number(VariantEncoding.FLOAT, Float.floatToIntBits(value), Float.BYTES);
    }

    public void addDouble(double value) {
        number(VariantEncoding.DOUBLE, Double.doubleToLongBits(value), Double.BYTES);
    }

    /** Adds a decimal of at most 38 digits, with a scale from 0 to 38. */
    public void addDecimal(long high, long low, int scale) {
        long magnitude = high == low >> 63 && low != Long.MIN_VALUE ? Math.abs(low) : Long.MAX_VALUE;
        // Other readers take the scale to be within the width's precision too.
        int width = magnitude < DECIMAL4_LIMIT && scale <= 9 ? 4 : magnitude < DECIMAL8_LIMIT && scale <= 18 ? 8 : 16;
        int at = primitive(VariantEncoding.DECIMAL4 + width / 8, 1 + width);
        scalars[at] = (byte) scale;
        at = put(scalars, at + 1, low, Math.min(width, Long.BYTES));
        if (width > Long.BYTES) {
            put(scalars, at, high, Long.BYTES);
        }
    }

    /** Adds any number: exactly if 38 digits hold it, and else as the nearest double. */
    public void addDecimal(BigDecimal value) {
        BigDecimal number = fits(value) ? value : value.stripTrailingZeros();
        if (fits(number)) {
            int scale = Math.max(0, number.scale());
            BigInteger digits = number.setScale(scale).unscaledValue();
            addDecimal(digits.shiftRight(Long.SIZE).longValue(), digits.longValue(), scale);
        } else {
            addDouble(value.doubleValue());
        }
    }

    private static boolean fits(BigDecimal number) {
        return number.scale() <= VariantEncoding.MAX_SCALE
                && number.precision() - Math.min(0L, number.scale()) <= VariantEncoding.MAX_SCALE;
    }

    /** Adds a date, a time or a timestamp, in the unit of its kind. */
    public void addTime(VariantKind kind, long ticks) {
        int type = switch (kind) {
            case DATE -> VariantEncoding.DATE;
            case TIME -> VariantEncoding.TIME;
            case TIMESTAMP -> VariantEncoding.TIMESTAMP;
            case INSTANT -> VariantEncoding.INSTANT;
            case TIMESTAMP_NANOS -> VariantEncoding.TIMESTAMP_NANOS;
            case INSTANT_NANOS -> VariantEncoding.INSTANT_NANOS;
            default -> throw new IllegalArgumentException(kind + " is no time");
        };
        number(type, ticks, kind == VariantKind.DATE ? Integer.BYTES : Long.BYTES);
    }

    /** Adds a STRING, a BINARY, or the 16 bytes of a UUID. */
    public void addBytes(VariantKind kind, byte[] from, int at, int length) {
        int start = beginBytes(kind, length);
        System.arraycopy(from, at, scalars, start, length);
    }

    public void addBytes(VariantKind kind, Buffer from, long at, int length) {
        int start = beginBytes(kind, length);
        from.read(at, scalars, start, length);
    }

    /** Adds a value of another VARIANT, and checks all of it. */
    public void add(VariantReader from, int at) {
        add(from, at, (reader, scalar, builder) -> builder.addScalar(reader, scalar));
    }

    /** Adds a value of another VARIANT, with what {@code copier} makes of each of its scalars. */
    public void add(VariantReader from, int at, ScalarCopier copier) {
        int keys = from.metadata().count();
        if (copiedKeys.length < keys) {
            copiedKeys = new int[Math.max(keys, 2 * copiedKeys.length)];
            metIn = new long[copiedKeys.length];
        }
        copies++;
        copy(from, at, copier);
    }

    @PerValue
    private void copy(VariantReader from, int at, ScalarCopier copier) {
        VariantKind kind = from.kind(at);
        if (!kind.isContainer()) {
            copier.copy(from, at, this);
            return;
        }
        int count = from.enter(at, tree.depth());
        tree.begin(key, kind == VariantKind.OBJECT);
        for (int i = 0; i < count; i++) {
            if (kind == VariantKind.OBJECT) {
                copyKey(from.metadata(), from.keyId(at, i));
            }
            copy(from, from.child(at, i), copier);
        }
        end();
    }

    @PerValue
    private void copyKey(VariantMetadata from, int id) {
        if (metIn[id] != copies) {
            metIn[id] = copies;
            copiedKeys[id] = dictionary.add(from.bytes(), from.start(id), from.length(id));
        }
        key = copiedKeys[id];
    }

    /** Adds a value of another VARIANT that is no object or array. */
    public void addScalar(VariantReader from, int at) {
        VariantKind kind = from.kind(at);
        switch (kind) {
            case NULL -> addNull();
            case BOOLEAN -> addBoolean(from.getLong(at) != 0);
            case INTEGER -> addLong(from.getLong(at));
            case DECIMAL -> addDecimal(from.high(at), from.getLong(at), from.scale(at));
            case FLOAT -> addFloat((float) from.getDouble(at));
            case DOUBLE -> addDouble(from.getDouble(at));
            case STRING, BINARY, UUID -> addBytes(kind, from.bytes(), from.dataStart(at), from.dataLength(at));
            default -> addTime(kind, from.getLong(at));
        }
    }

    /** Appends the finished value to a VARIANT vector, and begins the next. */
    public void appendTo(BytesVector vector) {
        int size = encode();
        vector.append(encoded, 0, size);
    }

    /** Returns the finished value as a physical value, and begins the next. */
    public Bytes build() {
        int size = encode();
        return new Bytes(Arrays.copyOf(encoded, size));
    }

    private int encode() {
        dictionary.seal();
        int size = dictionary.metadataSize() + tree.measure(dictionary);
        ByteSizes.checkLength(size);
        if (encoded.length < size) {
            encoded = new byte[Math.max(size, 2 * encoded.length)];
        }
        System.arraycopy(dictionary.metadata(), 0, encoded, 0, dictionary.metadataSize());
        tree.write(scalars, encoded, dictionary.metadataSize());
        clear();
        return size;
    }

    @PerValue
    private int beginBytes(VariantKind kind, int length) {
        if (kind == VariantKind.UUID) {
            return primitive(VariantEncoding.UUID, length);
        }
        if (kind == VariantKind.STRING && length <= VariantEncoding.MAX_SHORT_STRING) {
            return scalar(length << 2 | VariantEncoding.SHORT_STRING, length);
        }
        int type = kind == VariantKind.STRING ? VariantEncoding.STRING : VariantEncoding.BINARY;
        int at = primitive(type, Integer.BYTES + length);
        return put(scalars, at, length, Integer.BYTES);
    }

    private void number(int type, long value, int width) {
        int at = primitive(type, width);
        put(scalars, at, value, width);
    }

    private int primitive(int type, int length) {
        return scalar(type << 2 | VariantEncoding.PRIMITIVE, length);
    }

    /** Adds a scalar, and returns where to write what follows its header. {@code scalars} may be another array then. */
    private int scalar(int header, int length) {
        reserve(1 + length);
        scalars[used] = (byte) header;
        tree.addScalar(key, used, 1 + length);
        used += 1 + length;
        return used - length;
    }

    private void reserve(int bytes) {
        if (bytes > scalars.length - used) {
            ByteSizes.checkLength((long) used + bytes);
            scalars = Arrays.copyOf(scalars, Math.max(used + bytes, 2 * scalars.length));
        }
    }
}
