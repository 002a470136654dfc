package dev.tarn.internal.storage.format.parquet.writer.encode;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Bytes;
import java.math.BigInteger;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** Spells the values of one column as the PLAIN encoding does. It takes {@link Ranks} for doubles, and gives a boolean a whole byte. */
public final class PlainEncoder {
    private static final long NANOS_PER_DAY = 86_400_000_000_000L;
    private static final int JULIAN_DAY_OF_1970 = 2_440_588;

    private final Type physical;
    private final int width;

    /** How many of our ticks make one of the file's. */
    private final long ticks;

    public PlainEncoder(SchemaElement element) {
        this.physical = element.type;
        this.width = switch (physical) {
            case BOOLEAN -> 1;
            case INT32, FLOAT, BYTE_ARRAY -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> Long.BYTES + Integer.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> element.type_length;
        };
        this.ticks = element.converted_type == ConvertedType.TIME_MILLIS
                ? 1_000_000
                : element.converted_type == ConvertedType.TIMESTAMP_MILLIS ? 1_000 : 1;
    }

    /** Returns the bytes of each value or, if that varies, of its length. */
    public int width() {
        return width;
    }

    /** Writes the values with some of these ids, none of them NULL. */
    public void encode(Vector values, int[] ids, int from, int to, PageBytes out) {
        if (values instanceof BytesVector bytes) {
            encodeBytes(bytes, ids, from, to, out);
        } else if (values instanceof Int128Vector wide) {
            for (int i = from; i < to; i++) {
                write(wide.high(ids[i]), wide.low(ids[i]), out);
            }
        } else {
            encodeLongs((LongVector) values, ids, from, to, out);
        }
    }

    private static void encodeBytes(BytesVector values, int[] ids, int from, int to, PageBytes out) {
        long bytes = (long) (to - from) * Integer.BYTES;
        for (int i = from; i < to; i++) {
            bytes += values.length(ids[i]);
        }
        long at = out.extend(bytes);
        Buffer page = out.buffer();
        for (int i = from; i < to; i++) {
            int length = values.length(ids[i]);
            page.putLongAt(at, length);
            page.writeLast(at + Integer.BYTES, values.data(), values.start(ids[i]), length);
            at += Integer.BYTES + length;
        }
    }

    private void encodeLongs(LongVector values, int[] ids, int from, int to, PageBytes out) {
        long at = out.extend((long) (to - from) * width);
        for (int i = from; i < to; i++, at += width) {
            put(values.get(ids[i]), out.buffer(), at);
        }
    }

    /** Spells one value as statistics and bloom filters do: without a length. */
    public byte[] spell(Object value, PageBytes scratch) {
        if (value instanceof Bytes bytes) {
            return bytes.array();
        }
        scratch.cleared();
        if (value instanceof BigInteger wide) {
            write(wide.shiftRight(Long.SIZE).longValue(), wide.longValue(), scratch);
        } else {
            put((Long) value, scratch.buffer(), scratch.extend(width));
        }
        return scratch.toArray();
    }

    /** Stores whole words, so it spoils what follows a narrower value. */
    private void put(long value, Buffer page, long at) {
        if (physical == Type.INT96) {
            page.putLongAt(at, Math.floorMod(value, NANOS_PER_DAY));
            page.putLongAt(at + Long.BYTES, Math.floorDiv(value, NANOS_PER_DAY) + JULIAN_DAY_OF_1970);
        } else if (physical == Type.DOUBLE) {
            page.putLongAt(at, Double.doubleToRawLongBits(Ranks.toDouble(value)));
        } else if (physical == Type.FLOAT) {
            page.putLongAt(at, Float.floatToRawIntBits((float) Ranks.toDouble(value)));
        } else {
            page.putLongAt(at, ticks == 1 ? value : Math.floorDiv(value, ticks));
        }
    }

    /** Writes a decimal, highest byte first. */
    private void write(long high, long low, PageBytes out) {
        for (int shift = (width - Long.BYTES - 1) * Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            out.write((int) (high >> shift));
        }
        out.writeLong(Long.reverseBytes(low));
    }
}
