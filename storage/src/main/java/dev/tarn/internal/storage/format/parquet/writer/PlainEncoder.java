package dev.tarn.internal.storage.format.parquet.writer;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Int128Vector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Bytes;
import java.math.BigInteger;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** Spells the values of one column as the PLAIN encoding does. It takes {@link Ranks} for doubles, and gives a boolean a whole byte. */
final class PlainEncoder {
    private static final long NANOS_PER_DAY = 86_400_000_000_000L;
    private static final int JULIAN_DAY_OF_1970 = 2_440_588;

    private final Type physical;
    private final int width;

    /** How many of our ticks make one of the file's. */
    private final long ticks;

    PlainEncoder(SchemaElement element) {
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
    int width() {
        return width;
    }

    /** Writes the values with some of these ids, none of them NULL. */
    void encode(Vector values, int[] ids, int from, int to, PageBytes out) {
        if (values instanceof BytesVector bytes) {
            for (int i = from; i < to; i++) {
                int length = bytes.length(ids[i]);
                out.writeInt(length);
                out.write(bytes.data(), bytes.start(ids[i]), length);
            }
        } else if (values instanceof Int128Vector wide) {
            for (int i = from; i < to; i++) {
                write(wide.high(ids[i]), wide.low(ids[i]), out);
            }
        } else {
            LongVector longs = (LongVector) values;
            for (int i = from; i < to; i++) {
                write(longs.get(ids[i]), out);
            }
        }
    }

    /** Spells one value as statistics and bloom filters do: without a length. */
    byte[] spell(Object value, PageBytes scratch) {
        if (value instanceof Bytes bytes) {
            return bytes.array();
        }
        scratch.cleared();
        if (value instanceof BigInteger wide) {
            write(wide.shiftRight(Long.SIZE).longValue(), wide.longValue(), scratch);
        } else {
            write((Long) value, scratch);
        }
        return scratch.toArray();
    }

    private void write(long value, PageBytes out) {
        switch (physical) {
            case INT64 -> out.writeLong(ticks == 1 ? value : Math.floorDiv(value, ticks));
            case INT32 -> out.writeInt((int) (ticks == 1 ? value : value / ticks));
            case DOUBLE -> out.writeLong(Double.doubleToRawLongBits(Ranks.toDouble(value)));
            case FLOAT -> out.writeInt(Float.floatToRawIntBits((float) Ranks.toDouble(value)));
            case INT96 -> {
                out.writeLong(Math.floorMod(value, NANOS_PER_DAY));
                out.writeInt((int) Math.floorDiv(value, NANOS_PER_DAY) + JULIAN_DAY_OF_1970);
            }
            default -> out.write((int) value);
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
