package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.nio.charset.StandardCharsets;
import java.util.function.BiConsumer;

/** Builds one value after another in place, in the free space behind a vector's last. Nothing else may append meanwhile. */
public final class TextBuilder {
    /** Whole words are written, which may reach this far beyond the value. */
    private static final int SLACK = 2 * Long.BYTES;

    /** Numbers are written eight digits at a time. */
    private static final int DIGIT_GROUP = 100_000_000;

    private final BytesVector values;
    private final Buffer data;
    private long start;
    private long end;

    /** Where the value before this one begins, or -1 if that is NULL or was not built here. */
    private long lastStart = -1;

    private boolean isNull;

    public TextBuilder(Vector out) {
        values = (BytesVector) out;
        data = values.data();
        start = values.size() == 0 ? 0 : values.start(values.size());
        end = start;
    }

    /** Makes a kernel of a function that builds the value for one row. */
    public static Kernel kernel(BiConsumer<ArgumentRow, TextBuilder> function) {
        return (arguments, rows, out) -> {
            TextBuilder text = new TextBuilder(out);
            ArgumentRow in = new ArgumentRow(arguments);
            for (int row = 0; row < rows; row++) {
                function.accept(in.moveTo(row), text);
                text.finish();
            }
        };
    }

    public void append(Buffer from, long at, long until) {
        int length = (int) (until - at);
        data.writeLast(advance(length), from, at, length);
    }

    public void append(ArgumentRow in, int argument) {
        long at = in.start(argument);
        append(in.data(argument), at, at + in.length(argument));
    }

    public void append(byte[] from, int length) {
        data.write(advance(length), from, 0, length);
    }

    public void append(byte[] text) {
        if (text.length == 1) {
            append(text[0]);
        } else {
            append(text, text.length);
        }
    }

    public void append(String text) {
        append(text.getBytes(StandardCharsets.UTF_8));
    }

    public TextBuilder append(char ascii) {
        append((byte) ascii);
        return this;
    }

    public void append(byte b) {
        data.putByteAt(advance(1), b);
    }

    /** Appends up to eight bytes from the low end of a word. */
    public void appendWord(long word, int length) {
        data.putLongAt(advance(length), word);
    }

    public void appendCodePoint(int codePoint) {
        appendWord(Utf8.encode(codePoint), Utf8.encodedWidth(codePoint));
    }

    /** Appends a number from 0 to 99. */
    public TextBuilder appendTwoDigits(int number) {
        appendWord(Words.twoDigits(number), 2);
        return this;
    }

    /** Appends a separator, and then a number from 0 to 99. */
    public TextBuilder appendTwoDigits(char separator, int number) {
        appendWord(Words.twoDigits(number) << Byte.SIZE | separator, 3);
        return this;
    }

    /** Appends a number, with zeros after any sign until it has {@code leastDigits}, which is at least 1. */
    public TextBuilder appendNumber(long number, int leastDigits) {
        if (number >= 0 && number < DIGIT_GROUP && leastDigits <= Long.BYTES) {
            appendGroup((int) number, leastDigits);
        } else {
            appendGroups(number, leastDigits);
        }
        return this;
    }

    private void appendGroups(long number, int leastDigits) {
        if (number < 0) {
            append('-');
        }
        // The lowest long has no negation, but its parts have.
        long upper = Math.abs(number / DIGIT_GROUP);
        int lower = (int) Math.abs(number % DIGIT_GROUP);
        int least = leastDigits;
        if (upper >= DIGIT_GROUP || least > 2 * Long.BYTES) {
            for (; least > 3 * Long.BYTES; least--) {
                append('0');
            }
            appendGroup((int) (upper / DIGIT_GROUP), least - 2 * Long.BYTES);
            upper %= DIGIT_GROUP;
            least = 2 * Long.BYTES;
        }
        if (upper > 0 || least > Long.BYTES) {
            appendGroup((int) upper, least - Long.BYTES);
            least = Long.BYTES;
        }
        appendGroup(lower, least);
    }

    private void appendGroup(int number, int leastDigits) {
        long digits = Words.eightDigits(number);
        int zeros = Math.min(Words.first(digits), Long.BYTES - leastDigits);
        appendWord((digits | Words.repeat('0')) >>> (zeros * Byte.SIZE), Long.BYTES - zeros);
    }

    /** Appends a decimal with all its places. */
    public TextBuilder appendDecimal(long unscaled, int scale) {
        if (scale == 0) {
            return appendNumber(unscaled, 1);
        }
        if (unscaled < 0) {
            append('-');
        }
        long size = Math.abs(unscaled);
        if (size < DIGIT_GROUP && scale < Long.BYTES) {
            // Parting the digits costs less than dividing by a power that the JIT does not know.
            long digits = Words.eightDigits((int) size);
            int point = Long.BYTES - scale;
            int zeros = Math.min(Words.first(digits), point - 1);
            long text = digits | Words.repeat('0');
            appendWord(text >>> (zeros * Byte.SIZE), point - zeros);
            appendWord((text >>> (point * Byte.SIZE)) << Byte.SIZE | '.', scale + 1);
            return this;
        }
        if (scale > Type.Decimal.MAX_LONG_PRECISION) {
            return append('0').append('.').appendNumber(size, scale);
        }
        long whole = size / Numbers.powerOfTen(scale);
        return appendNumber(whole, 1).append('.').appendNumber(size - whole * Numbers.powerOfTen(scale), scale);
    }

    /** Takes back the zeros that end a fraction, but for the first digit after its point. */
    public void trimZeros() {
        long last = end - 1;
        while (data.byteAt(last) == '0' && data.byteAt(last - 1) != '.') {
            last--;
        }
        end = last + 1;
    }

    /** Appends the value before this one, or returns false if that is not at hand. */
    public boolean repeatLast() {
        if (lastStart >= 0) {
            append(data, lastStart, start);
        }
        return lastStart >= 0;
    }

    /** Appends a range with the ASCII letters from {@code first} on in their other case, and returns whether it is all ASCII. */
    boolean appendSwitchingCase(Buffer from, long at, long until, char first) {
        long shift = advance((int) (until - at)) - at;
        long all = 0;
        for (long offset = at; offset < until; offset += Long.BYTES) {
            long word = Words.before(from, offset, until);
            data.putLongAt(offset + shift, word ^ Words.between(word, first, (char) (first + 'z' - 'a')) >>> 2);
            all |= word;
        }
        return (all & Words.HIGH_BITS) == 0;
    }

    /** Takes back the last bytes. */
    void drop(long length) {
        end -= length;
    }

    /** Appends a range so many times over. */
    void repeat(Buffer from, long at, long until, long times) {
        long total = until == at || times <= 0 ? 0 : (until - at) * Texts.clamp(times);
        long first = advance(ByteSizes.checkLength(total));
        if (total > 0) {
            data.writeLast(first, from, at, (int) (until - at));
        }
        for (long done = until - at; done < total; done *= 2) {
            data.writeLast(first + done, data, first, (int) Math.min(done, total - done));
        }
    }

    /** Makes the value NULL. Nothing may have been appended to it. */
    public void setNull() {
        isNull = true;
    }

    boolean isWellFormed() {
        return Utf8.isWellFormed(data, start, end);
    }

    /** Replaces whatever is not UTF-8 by U+FFFD. */
    void repair() {
        if (!isWellFormed()) {
            byte[] bytes = new byte[(int) (end - start)];
            data.read(start, bytes, 0, bytes.length);
            byte[] repaired = new String(bytes, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8);
            end = start;
            append(repaired);
        }
    }

    /** Adds the value to the vector, and begins the next. */
    @PerValue
    public void finish() {
        if (isNull) {
            values.appendNull();
            isNull = false;
            lastStart = -1;
        } else {
            values.extend(ByteSizes.checkLength(end - start));
            lastStart = start;
            start = end;
        }
    }

    /** Lengthens the value, and returns where to write. */
    @PerValue
    private long advance(int length) {
        long at = end;
        end += length;
        if (end + SLACK > data.capacity()) {
            ByteSizes.checkLength(end - start);
            data.ensure(end + SLACK);
        }
        return at;
    }
}
