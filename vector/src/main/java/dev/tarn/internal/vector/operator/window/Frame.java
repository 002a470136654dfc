package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.failure.Cancellation;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/**
 * The rows of a frame, as three pieces in order, of which any may be empty: those before what it excludes, the current row under
 * EXCLUDE TIES, and those after. Ends are exclusive.
 */
record Frame(int start, int gapStart, int keptStart, int keptEnd, int gapEnd, int end) {
    static final int PIECES = 3;
    static final Frame EMPTY = of(0, 0);

    /** Returns a frame whose rows are all in its first piece. */
    static Frame of(int start, int end) {
        return new Frame(start, end, end, end, end, end);
    }

    int from(int piece) {
        return piece == 0 ? start : piece == 1 ? keptStart : gapEnd;
    }

    int to(int piece) {
        return piece == 0 ? gapStart : piece == 1 ? keptEnd : end;
    }

    int size() {
        return gapStart - start + keptEnd - keptStart + end - gapEnd;
    }

    boolean contains(int row) {
        return (row >= start && row < gapStart) || (row >= keptStart && row < keptEnd) || (row >= gapEnd && row < end);
    }

    /** Returns the same frame among rows that are numbered otherwise, but in the same order. */
    Frame map(IntUnaryOperator place) {
        return gapStart == end
                ? of(place.applyAsInt(start), place.applyAsInt(end))
                : new Frame(
                        place.applyAsInt(start),
                        place.applyAsInt(gapStart),
                        place.applyAsInt(keptStart),
                        place.applyAsInt(keptEnd),
                        place.applyAsInt(gapEnd),
                        place.applyAsInt(end));
    }

    /** Returns the row at a place, which counts from 0. */
    int row(int place) {
        int pastGap = place - (gapStart - start);
        if (pastGap < 0) {
            return start + place;
        }
        return pastGap < keptEnd - keptStart ? keptStart + pastGap : end - (size() - place);
    }

    /** Visits in order the rows that another frame lacks, in time that follows their number. */
    void visitRowsOutside(Frame other, IntConsumer visitor) {
        for (int piece = 0; piece < PIECES; piece++) {
            int row = from(piece);
            for (int theirs = 0; theirs <= PIECES && row < to(piece); theirs++) {
                int stop = theirs == PIECES ? to(piece) : Math.min(to(piece), other.from(theirs));
                for (; row < stop; row++) {
                    Cancellation.checkAt(row);
                    visitor.accept(row);
                }
                row = theirs == PIECES ? row : Math.max(row, other.to(theirs));
            }
        }
    }
}
