package dev.tarn.internal.vector.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.simd.Loops;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bytes to look for. One needle can be filled again and again, so that a search for each row's own makes no garbage. */
public final class Needle {
    /*
     * Eight places are tried at once, by comparing one word with the needle's first byte and another with its last;
     * only where both agree are the rest compared (Wojciech Muła, "SIMD-friendly algorithms for substring searching").
     * That is quadratic at worst, so long needles use Knuth, Morris and Pratt instead.
     */
    private static final int LONGEST_SHORT = 32;
    private static final int LONG_STRETCH = 48;
    private static final int CASE_BIT = 'a' - 'A';

    private final boolean ignoresCase;
    /** The bytes, and then zeros to the end of a word. */
    private long[] words = new long[2];

    private int length;
    /** For each prefix of a long needle, the length of its longest proper suffix that is a prefix too. */
    private int[] borders = {};

    private boolean hasBorders;
    /** The value that it was last set to. */
    private @Nullable BytesVector source;

    private int sourceId;
    private long sourceGeneration;

    /** Makes an empty needle. */
    public Needle() {
        this(false);
    }

    private Needle(boolean ignoresCase) {
        this.ignoresCase = ignoresCase;
    }

    public static Needle of(String text) {
        return new Needle(false).fill(text);
    }

    /** Makes a needle that takes A to Z for a to z. One to search for should be short. */
    public static Needle ignoringAsciiCase(String text) {
        Needle needle = new Needle(true).fill(text);
        Arrays.setAll(needle.words, i -> lower(needle.words[i]));
        return needle;
    }

    /** Becomes an argument of the current row. */
    @PerValue
    public Needle set(ArgumentRow in, int argument) {
        BytesVector values = (BytesVector) in.vector(argument);
        int id = in.id(argument);
        if (values != source || id != sourceId || values.generation() != sourceGeneration) {
            source = values;
            sourceId = id;
            sourceGeneration = values.generation();
            fill(values.data(), values.start(id), values.start(id + 1));
        }
        return this;
    }

    void clear() {
        words[0] = 0;
        length = 0;
        hasBorders = false;
    }

    /** Appends up to eight bytes from the low end of a word, whose other bytes are zero. */
    void append(long word, int bytes) {
        int index = length / Long.BYTES;
        int shift = length % Long.BYTES * Byte.SIZE;
        if (index + 2 > words.length) {
            words = Arrays.copyOf(words, 2 * words.length);
        }
        words[index] |= word << shift;
        words[index + 1] = shift == 0 ? 0 : word >>> -shift;
        length += bytes;
    }

    public int length() {
        return length;
    }

    /** Returns whether the needle lies at {@code at}, where the caller knows there to be room for it. */
    @PerValue
    public boolean isAt(Buffer data, long at) {
        for (int i = 0; i < length; i += Long.BYTES) {
            long word = Words.before(data, at + i, at + length);
            if ((ignoresCase ? lower(word) : word) != words[i / Long.BYTES]) {
                return false;
            }
        }
        return true;
    }

    /** Returns where the needle first lies wholly between {@code from} and {@code end}, or -1. */
    public long find(Buffer data, long from, long end) {
        if (length == 0) {
            return from <= end ? from : -1;
        }
        if (length == 1 && !ignoresCase) {
            long found = Words.find(data, from, end, byteAt(0));
            return found < end ? found : -1;
        }
        if (length <= LONGEST_SHORT ? end - from < LONG_STRETCH : ignoresCase) {
            return findByWords(data, from, end - length);
        }
        return length > LONGEST_SHORT ? findLong(data, from, end) : findByPairs(data, from, end, Loops.get(false));
    }

    /** Does the same with loops that may suit a whole batch better. */
    long find(Buffer data, long from, long end, Loops loops) {
        boolean suits = length > 0 && length <= LONGEST_SHORT;
        return suits ? findByPairs(data, from, end, loops) : find(data, from, end);
    }

    @PerValue
    private long findByPairs(Buffer data, long from, long end, Loops loops) {
        long at = from - 1;
        do {
            at = loops.findPair(data, at + 1, end - length, byteAt(0), byteAt(length - 1), length - 1, (byte)
                    (ignoresCase ? CASE_BIT : 0));
        } while (at >= 0 && !isAt(data, at));
        return at;
    }

    private long findByWords(Buffer data, long from, long latest) {
        int gap = length - 1;
        long ignored = ignoresCase ? Words.repeat(CASE_BIT) : 0;
        long firsts = Words.repeat(byteAt(0));
        long lasts = Words.repeat(byteAt(gap));
        for (long at = from; at <= latest; at += Long.BYTES) {
            long differences = (Words.at(data, at) ^ firsts) | (Words.at(data, at + gap) ^ lasts);
            for (long marks = Words.zeros(differences & ~ignored); marks != 0; marks &= marks - 1) {
                long found = at + Words.first(marks);
                if (found <= latest && isAt(data, found)) {
                    return found;
                }
            }
        }
        return -1;
    }

    private long findLong(Buffer data, long from, long end) {
        if (!hasBorders) {
            borders = borders.length < length ? new int[length] : borders;
            for (int i = 1; i < length; i++) {
                borders[i] = extend(borders[i - 1], byteAt(i));
            }
            hasBorders = true;
        }
        int matched = 0;
        for (long at = from; at < end; at++) {
            matched = extend(matched, data.byteAt(at));
            if (matched == length) {
                return at + 1 - matched;
            }
        }
        return -1;
    }

    private int extend(int matched, byte next) {
        int border = matched;
        while (border > 0 && byteAt(border) != next) {
            border = borders[border - 1];
        }
        return byteAt(border) == next ? border + 1 : 0;
    }

    private byte byteAt(int index) {
        return (byte) (words[index >>> 3] >>> (index << 3));
    }

    private void fill(Buffer data, long from, long end) {
        clear();
        for (long at = from; at < end; at += Long.BYTES) {
            append(Words.before(data, at, end), (int) Math.min(Long.BYTES, end - at));
        }
    }

    private Needle fill(String text) {
        for (byte b : text.getBytes(UTF_8)) {
            append(b & 0xFF, 1);
        }
        return this;
    }

    private static long lower(long word) {
        return word | Words.between(word, 'A', 'Z') >>> 2;
    }
}
