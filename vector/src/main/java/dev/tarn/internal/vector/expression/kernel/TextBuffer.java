package dev.tarn.internal.vector.expression.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.memory.OutOfLine;
import java.util.Arrays;
import java.util.function.Consumer;

/** Short texts that are put together a piece at a time on the heap, and then copied to a vector many at once. */
public final class TextBuffer {
    private static final int FLUSH_BYTES = 16 << 10;
    private static final int FLUSH_VALUES = 512;

    private byte[] bytes = new byte[48];
    private int length;
    private int[] ends = new int[0];
    private int count;

    /** Writes one row's text, or writes nothing and returns false for NULL. */
    @FunctionalInterface
    public interface Writer {
        boolean write(ArgumentRow in, TextBuffer text);
    }

    private TextBuffer() {}

    public static Kernel kernel(Writer writer) {
        TextBuffer text = new TextBuffer();
        text.ends = new int[FLUSH_VALUES];
        return (arguments, rows, out) -> text.writeAll(writer, new ArgumentRow(arguments), rows, (BytesVector) out);
    }

    /** Returns a single text. */
    public static String string(Consumer<TextBuffer> writer) {
        TextBuffer text = new TextBuffer();
        writer.accept(text);
        return new String(text.bytes, 0, text.length, UTF_8);
    }

    private void writeAll(Writer writer, ArgumentRow in, int rows, BytesVector out) {
        length = 0;
        count = 0;
        for (int row = 0; row < rows; row++) {
            if (!writer.write(in.moveTo(row), this)) {
                flush(out);
                out.appendNull();
                continue;
            }
            ends[count++] = length;
            if (count == FLUSH_VALUES || length >= FLUSH_BYTES) {
                flush(out);
            }
        }
        flush(out);
    }

    private void flush(BytesVector out) {
        OutOfLine.run(() -> out.appendAll(bytes, ends, count));
        length = 0;
        count = 0;
    }

    /** Makes the text of the row before this row's too, or returns false if that is no longer at hand. */
    public boolean repeatLast() {
        if (count == 0) {
            return false;
        }
        int start = count == 1 ? 0 : ends[count - 2];
        int size = length - start;
        int at = extend(size);
        System.arraycopy(bytes, start, bytes, at, size);
        return true;
    }

    public TextBuffer put(char ascii) {
        int at = extend(1);
        bytes[at] = (byte) ascii;
        return this;
    }

    public TextBuffer put(byte[] text) {
        int at = extend(text.length);
        if (text.length == 1) {
            bytes[at] = text[0];
        } else {
            System.arraycopy(text, 0, bytes, at, text.length);
        }
        return this;
    }

    public TextBuffer put(String text) {
        return put(text.getBytes(UTF_8));
    }

    /** Writes a number from 0 to 99. */
    public TextBuffer putTwoDigits(int number) {
        int at = extend(2);
        setTwoDigits(at, number);
        return this;
    }

    /** Writes a number, with zeros after any sign until it has {@code leastDigits}. */
    public TextBuffer putNumber(long number, int leastDigits) {
        if (number == Long.MIN_VALUE) {
            return put(Long.toString(number));
        }
        if (number < 0) {
            put('-');
        }
        long rest = Math.abs(number);
        int first = extend(Math.max(leastDigits, digits(rest)));
        int at = length;
        for (; at - first >= 2; rest /= 100) {
            at -= 2;
            setTwoDigits(at, (int) (rest % 100));
        }
        if (at > first) {
            bytes[first] = (byte) ('0' + rest);
        }
        return this;
    }

    /** Writes a short decimal with all its places. */
    public TextBuffer putDecimal(long unscaled, int scale) {
        putNumber(unscaled, scale + 1);
        if (scale > 0) {
            int point = extend(1) - scale;
            System.arraycopy(bytes, point, bytes, point + 1, scale);
            bytes[point] = '.';
        }
        return this;
    }

    /** Takes back the zeros that end a fraction, but for the first digit after its point. */
    public void trimZeros() {
        while (bytes[length - 1] == '0' && bytes[length - 2] != '.') {
            length--;
        }
    }

    /** Counts the digits of a number that is not negative, of which zero has none. */
    private static int digits(long number) {
        // 1233 / 4096 is just under log10(2).
        int estimate = ((Long.SIZE - Long.numberOfLeadingZeros(number)) * 1233) >>> 12;
        return estimate + (int) ((Numbers.powerOfTen(estimate) - 1 - number) >>> 63);
    }

    private void setTwoDigits(int at, int number) {
        int tens = (number * 103) >>> 10;
        bytes[at] = (byte) ('0' + tens);
        bytes[at + 1] = (byte) ('0' + number - 10 * tens);
    }

    /** Returns where to write. It may replace {@link #bytes}. */
    private int extend(int size) {
        int at = length;
        length += size;
        if (length > bytes.length) {
            grow();
        }
        return at;
    }

    private void grow() {
        int needed = ByteSizes.checkLength(length);
        bytes = Arrays.copyOf(bytes, Math.max(needed, Math.min(2 * needed, Limits.VALUE_BYTES)));
    }
}
