package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** Writes hexadecimal digits, eight at a time, and reads them. */
public final class Hex {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private static final int[] VALUES = IntStream.range(0, 256)
            .map(b -> HexFormat.isHexDigit(b) ? HexFormat.fromHexDigit(b) : -1)
            .toArray();

    private Hex() {}

    /** Appends the first argument's bytes in upper case. */
    public static void encode(ArgumentRow in, TextBuilder out) {
        Buffer data = in.data(0);
        long end = in.start(0) + in.length(0);
        for (long at = in.start(0); at < end; at += Integer.BYTES) {
            out.appendWord(digits((int) Words.at(data, at), 'A'), 2 * (int) Math.min(Integer.BYTES, end - at));
        }
    }

    /** A kernel that writes numbers in upper case, without leading zeros. */
    public static void encodeNumbers(List<Column> arguments, int rows, Vector out) {
        LongVector numbers = arguments.get(0).longs();
        int[] ids = arguments.get(0).ids();
        TextBuilder text = new TextBuilder(out);
        for (int row = 0; row < rows; row++) {
            encode(numbers.get(ids[row]), text);
            text.finish();
        }
    }

    private static void encode(long number, TextBuilder out) {
        int count = Math.max(1, (Long.SIZE - Long.numberOfLeadingZeros(number) + 3) / 4);
        long bytes = Long.reverseBytes(number << (Long.SIZE - 4 * count));
        out.appendWord(digits((int) bytes, 'A'), Math.min(Long.BYTES, count));
        if (count > Long.BYTES) {
            out.appendWord(digits((int) (bytes >>> Integer.SIZE), 'A'), count - Long.BYTES);
        }
    }

    /** Appends a byte in upper case. */
    public static void encodeByte(byte b, TextBuilder out) {
        out.appendWord(digits(b, 'A'), 2);
    }

    /** Appends bytes in lower case. Their number is a multiple of four. */
    public static void encode(byte[] bytes, TextBuilder out) {
        for (int at = 0; at < bytes.length; at += Integer.BYTES) {
            out.appendWord(digits((int) INTS.get(bytes, at), 'a'), Long.BYTES);
        }
    }

    /** Appends the bytes that the first argument spells, with a zero before an odd number of digits, if it spells any. */
    public static boolean decode(ArgumentRow in, TextBuilder out) {
        Buffer data = in.data(0);
        long start = in.start(0);
        long end = start + in.length(0);
        for (long at = start - in.length(0) % 2; at < end; at += 2) {
            int value = value(at < start ? (byte) '0' : data.byteAt(at), data.byteAt(at + 1));
            if (value < 0) {
                return false;
            }
            out.append((byte) value);
        }
        return true;
    }

    /** Returns the byte that two digits spell, or a negative number. */
    static int value(byte high, byte low) {
        return VALUES[high & 0xFF] << 4 | VALUES[low & 0xFF];
    }

    /** Spells four bytes, the lowest first. {@code ten} is the digit for ten. */
    @PerValue
    static long digits(int bytes, char ten) {
        long spread = Integer.toUnsignedLong(bytes);
        spread = (spread | spread << 16) & 0x0000_FFFF_0000_FFFFL;
        spread = (spread | spread << 8) & 0x00FF_00FF_00FF_00FFL;
        long values = (spread >>> 4 | spread << 8) & Words.repeat(0x0F);
        long letters = (values + Words.repeat(6)) >>> 4 & Words.ONES;
        return values + Words.repeat('0') + letters * (ten - '0' - 10);
    }
}
