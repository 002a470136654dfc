package dev.tarn.internal.storage.format.parquet.encoding;

import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.meta.Leaf.Form;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.FixedWidthVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;

/** Appends plain values to a vector of the table's type, with a loop of its own for each common pair of types. */
public final class PlainDecoder {
    private PlainDecoder() {}

    /** Decodes the next {@code count} values of the input. */
    public static void decode(Conversion conversion, ByteReader input, int count, Vector into) {
        try {
            append(conversion, input, count, into);
        } catch (ArithmeticException e) {
            throw conversion.outOfRange();
        }
        if (conversion.isNarrow()) {
            conversion.confine((LongVector) into, count);
        }
    }

    private static void append(Conversion conversion, ByteReader input, int count, Vector into) {
        Leaf leaf = conversion.leaf();
        int width = leaf.width();
        Form form = leaf.form();
        long factor = conversion.factor();
        Buffer bytes = input.bytes();
        if (form == Form.BYTES && width == Leaf.VARIABLE) {
            input.readPrefixed(count, (BytesVector) into);
        } else if (form == Form.BYTES) {
            copyBytes(input, width, count, (BytesVector) into);
        } else if ((form == Form.SIGNED || form == Form.UTC_TIME) && factor != 0 && into instanceof LongVector longs) {
            copyIntegers(
                    bytes.slice(input.take((long) count * width), (long) count * width), width, count, factor, longs);
        } else if (form == Form.FLOATING && width >= Float.BYTES) {
            copyFloats(bytes, input.take((long) count * width), width, count, (DoubleVector) into);
        } else if (form == Form.BINARY_DECIMAL
                && factor == 1
                && width > 0
                && width <= 2 * Long.BYTES
                && !(into instanceof DoubleVector)) {
            copyDecimals(bytes, input.take((long) count * width), width, count, (FixedWidthVector) into);
        } else {
            for (int i = 0; i < count; i++) {
                int length = width == Leaf.VARIABLE ? input.readInt() : width;
                long at = input.take(length);
                byte[] plain = new byte[length];
                bytes.read(at, plain, 0, length);
                into.appendValue(conversion.convert(plain));
            }
        }
    }

    private static void copyBytes(ByteReader input, int width, int count, BytesVector into) {
        for (int i = 0; i < count; i++) {
            into.append(input.bytes(), input.take(width), width);
        }
    }

    private static void copyIntegers(Buffer source, int width, int count, long factor, LongVector into) {
        long first = into.extend(count);
        Buffer target = into.data().slice(first * Long.BYTES, (long) count * Long.BYTES);
        if (width == Integer.BYTES) {
            widen(source, count, target);
        }
        if (factor != 1) {
            multiply(width == Long.BYTES ? source : target, count, factor, target);
        } else if (width == Long.BYTES) {
            target.write(0, source, 0, target.capacity());
        }
    }

    private static void widen(Buffer source, int count, Buffer target) {
        for (int i = 0; i < count; i++) {
            target.setLong(i, source.getInt(i));
        }
    }

    private static void multiply(Buffer source, int count, long factor, Buffer target) {
        for (int i = 0; i < count; i++) {
            target.setLong(i, Math.multiplyExact(source.getLong(i), factor));
        }
    }

    private static void copyFloats(Buffer bytes, long at, int width, int count, DoubleVector into) {
        int first = into.extend(count);
        if (width == Double.BYTES) {
            into.data().write((long) first * Double.BYTES, bytes, at, (long) count * Double.BYTES);
            return;
        }
        Buffer source = bytes.slice(at, (long) count * Float.BYTES);
        for (int i = 0; i < count; i++) {
            into.set(first + i, Float.intBitsToFloat(source.getInt(i)));
        }
    }

    private static void copyDecimals(Buffer bytes, long at, int width, int count, FixedWidthVector into) {
        int first = into.extend(count);
        int leadingBytes = width > Long.BYTES ? width - Long.BYTES : width;
        for (int i = 0; i < count; i++) {
            long start = at + (long) i * width;
            long leading = Long.reverseBytes(bytes.longAt(start)) >> (Long.SIZE - leadingBytes * Byte.SIZE);
            long low = width > Long.BYTES ? Long.reverseBytes(bytes.longAt(start + leadingBytes)) : leading;
            long high = width > Long.BYTES ? leading : leading >> 63;
            if (into instanceof Int128Vector wide) {
                wide.set(first + i, high, low);
            } else {
                Damage.check(high == low >> 63, "a decimal has more digits than its type");
                ((LongVector) into).set(first + i, low);
            }
        }
    }
}
