package dev.tarn.internal.vector.function.regex;

import java.util.Arrays;

/** One step of a Thompson NFA. Instructions name their successors by their index in the {@link Program}. */
sealed interface Instruction {
    /** Takes one code point of a set. */
    final class Consume implements Instruction {
        private final int[] bounds;
        private final int next;

        /** The bounds rise: the first code point in the set, the first after it that is not, and so on. */
        Consume(int[] bounds, int next) {
            this.bounds = bounds;
            this.next = next;
        }

        int[] bounds() {
            return bounds;
        }

        int next() {
            return next;
        }

        boolean accepts(int codePoint) {
            int found = Arrays.binarySearch(bounds, codePoint);
            return (found >= 0 ? found : -found - 2) % 2 == 0;
        }
    }

    /** Goes both ways. A match by way of the first is preferred. */
    record Split(int first, int second) implements Instruction {}

    /** Notes the position: group n starts at slot 2n and ends at slot 2n + 1. */
    record Save(int slot, int next) implements Instruction {}

    /** Goes on only where all its conditions hold. It may have none. The bits are RE2/J's. */
    record Assert(int conditions, int next) implements Instruction {
        static final int BEGIN_LINE = 1;
        static final int END_LINE = 2;
        static final int BEGIN_TEXT = 4;
        static final int END_TEXT = 8;
        static final int WORD_BOUNDARY = 16;
        static final int NO_WORD_BOUNDARY = 32;
    }

    enum Stop implements Instruction {
        MATCH,
        FAIL
    }
}
