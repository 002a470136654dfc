package dev.tarn.internal.vector.data.json;

import dev.tarn.internal.vector.data.memory.Buffer;
import org.jspecify.annotations.Nullable;

/** Keeps the shape that recent documents have had. While guesses keep failing, it makes them ever more rarely. */
final class ShapeGuesser {
    private static final int FIRST_CREDIT = 4;
    private static final int MAX_CREDIT = 64;
    private static final int SHORTEST_PAUSE = 4;
    private static final int LONGEST_PAUSE = 1024;

    private @Nullable JsonShape shape;

    /** Hits less misses. */
    private int credit;

    private int pause = SHORTEST_PAUSE;
    private int waited;

    @Nullable
    JsonShape guess() {
        return shape;
    }

    void hit() {
        if (credit < MAX_CREDIT && ++credit == MAX_CREDIT) {
            pause = SHORTEST_PAUSE;
        }
    }

    void miss() {
        if (--credit < 0) {
            shape = null;
            pause = Math.min(2 * pause, LONGEST_PAUSE);
        }
    }

    /** Is shown each document that had to be walked. */
    void walked(Buffer data, long start, int length, Buffer tape, int first, int tokens) {
        if (shape == null && ++waited >= pause) {
            waited = 0;
            if (tokens > 1 && tokens <= JsonShape.MAX_TOKENS && length <= JsonShape.MAX_BYTES) {
                shape = new JsonShape(data, start, length, tape, first, tokens);
                credit = FIRST_CREDIT;
            }
        }
    }
}
