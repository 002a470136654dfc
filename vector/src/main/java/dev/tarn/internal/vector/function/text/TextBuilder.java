package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import java.nio.charset.StandardCharsets;
import java.util.function.BiConsumer;

/** Builds one value after another in place, in the free space behind a vector's last. Nothing else may append meanwhile. */
public final class TextBuilder {
    /** Whole words are written, which may reach this far beyond the value. */
    private static final int SLACK = 2 * Long.BYTES;

    private final BytesVector values;
    private final Buffer data;
    private long start;
    private long end;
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
            Kernels.eachRow((in, values) -> {
                        function.accept(in, text);
                        text.finish();
                    })
                    .apply(arguments, rows, out);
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

    /** Appends a number from 0 to 99,999,999. */
    public void appendDigits(int number) {
        long word = 0;
        int length = 0;
        int rest = number;
        do {
            word = word << Byte.SIZE | ('0' + rest % 10);
            length++;
            rest /= 10;
        } while (rest > 0);
        appendWord(word, length);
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
            append(repaired, repaired.length);
        }
    }

    /** Adds the value to the vector, and begins the next. */
    public void finish() {
        if (isNull) {
            values.appendNull();
            isNull = false;
        } else {
            values.extend(ByteSizes.checkLength(end - start));
            start = end;
        }
    }

    /** Lengthens the value, and returns where to write. */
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
