package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Cuts UTF-8 text into terms, which are its words with their case folded. {@code Order#A17支付} has the terms {@code order},
 * {@code a17}, {@code 支} and {@code 付}. For one thread.
 */
public final class Tokenizer {
    /** How far past the bytes that it keeps {@link #next} may write. */
    public static final int SLACK = 2 * Long.BYTES;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long CASE_BITS = Words.repeat('a' - 'A');

    private final BitSet met = new BitSet();
    private byte[] scratch = new byte[4 * SLACK];
    private @Nullable Buffer data;
    private long at;
    private long end;

    /** Returns the terms of a constant, by the same rules. */
    public static List<Bytes> terms(String text) {
        List<Bytes> terms = new ArrayList<>();
        StringBuilder term = new StringBuilder();
        for (int c : (text + " ").codePoints().toArray()) {
            int folded = WordCharacters.fold(c);
            boolean alone = WordCharacters.standsAlone(c);
            if ((alone || folded == WordCharacters.SEPARATOR) && !term.isEmpty()) {
                terms.add(Bytes.utf8(term.toString()));
                term.setLength(0);
            }
            if (alone) {
                terms.add(Bytes.utf8(Character.toString(c)));
            } else if (folded != WordCharacters.SEPARATOR) {
                term.appendCodePoint(folded);
            }
        }
        return terms;
    }

    /** Returns the kernel of {@code tokenize}. */
    public static Kernel kernel() {
        Tokenizer tokenizer = new Tokenizer();
        return Kernels.lists((in, elements) -> tokenizer.appendAll(in, (BytesVector) elements));
    }

    private void appendAll(ArgumentRow in, BytesVector out) {
        start(in.data(0), in.start(0), in.start(0) + in.length(0));
        for (long from = at; ; from = at) {
            int length = next(scratch, scratch.length - SLACK);
            if (length == 0) {
                return;
            } else if (length < scratch.length - SLACK) {
                out.append(scratch, 0, length);
            } else {
                scratch = new byte[2 * scratch.length];
                at = from;
            }
        }
    }

    /** Returns the code points beyond ASCII that it has read so far. */
    public BitSet charactersMet() {
        return met;
    }

    public void start(Buffer text, long from, long to) {
        data = text;
        at = from;
        end = to;
    }

    /** Returns how far it has read, which is never into a word. */
    long place() {
        return at;
    }

    /** Passes over terms that end before a place ahead, at which a character begins. */
    void skipTo(long place) {
        Buffer text = Objects.requireNonNull(data);
        long boundary = place;
        if (text.byteAt(place) >= 0 || !WordCharacters.standsAlone(Utf8.codePointAt(text, place, end))) {
            while (boundary > at && !separates(text.byteAt(boundary - 1))) {
                boundary--;
            }
        }
        at = boundary;
    }

    /** Writes the first {@code most} bytes of the next term, and returns how many it wrote, or 0 at the end of the text. */
    public int next(byte[] into, int most) {
        Buffer text = Objects.requireNonNull(data);
        long place = at;
        int length = 0;
        while (place < end) {
            long word = Words.before(text, place, end);
            int ascii = Words.first(alphanumerics(word) ^ Words.HIGH_BITS);
            // A digit has the bit that makes a letter small already.
            LONGS.set(into, Math.min(length, most), word | CASE_BITS);
            length += ascii;
            place += ascii;
            if (ascii == Long.BYTES) {
                continue;
            }
            if ((byte) (word >>> (ascii * Byte.SIZE)) >= 0) {
                place++;
                if (length > 0) {
                    break;
                }
                continue;
            }
            int character = Utf8.read(text, place, end);
            int c = Utf8.codePoint(character);
            met.set(c);
            boolean alone = WordCharacters.standsAlone(c);
            int folded = alone ? c : WordCharacters.fold(c);
            if (length > 0 && (alone || folded == WordCharacters.SEPARATOR)) {
                break;
            }
            place += Utf8.width(character);
            if (folded != WordCharacters.SEPARATOR) {
                LONGS.set(into, Math.min(length, most), Utf8.encode(folded));
                length += Utf8.encodedWidth(folded);
            }
            if (alone) {
                break;
            }
        }
        at = place;
        return Math.min(length, most);
    }

    private static long alphanumerics(long word) {
        return Words.between(word | CASE_BITS, 'a', 'z') | Words.between(word, '0', '9');
    }

    /** Returns whether a byte is ASCII, and part of no term. */
    static boolean separates(byte b) {
        return b >= 0 && alphanumerics(b) == 0;
    }
}
