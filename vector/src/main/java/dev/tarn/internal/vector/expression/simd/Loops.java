package dev.tarn.internal.vector.expression.simd;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Buffer;

/** The inner loops that have a SIMD form. Every implementation gives the same answers. Thread-safe. */
public interface Loops {
    /** The most bits in a value that {@link #unpack} takes. */
    int WIDEST = 28;

    /** Returns the SIMD loops if they are wanted and the JVM can run them well, else the plain ones. */
    static Loops get(boolean simd) {
        return simd ? Provider.FASTEST : PlainLoops.INSTANCE;
    }

    /**
     * Writes the positions, rising, at which the first {@code count} values equal one of a few wanted ones, and
     * returns how many there are. The positions may overwrite the values.
     */
    int findAny(int[] values, int count, int[] wanted, int[] positions);

    /** Reads groups of eight values, each group packed lowest bit first into {@code width} bytes. A spare word must follow. */
    void unpack(Buffer bytes, long offset, int width, int groups, int[] into, int at);

    /**
     * Writes the positions, rising, of the rows whose value is at most the unsigned {@code span} above {@code low}, or
     * of all the others, and returns how many there are. NULLs count as whatever lies beneath them.
     */
    int selectRange(Column column, int count, long low, long span, boolean inside, int[] positions);

    /** Does as {@link Buffer#findPair}, for a gap of at most 32. */
    long findPair(Buffer data, long from, long latest, byte first, byte second, int gap, byte ignored);
}
