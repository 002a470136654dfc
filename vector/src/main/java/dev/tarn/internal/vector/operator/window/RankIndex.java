package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.function.aggregate.collect.GroupRows;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import java.util.function.IntPredicate;

/** Finds the n-th row of any frame in an order other than the window's, in logarithmic time. */
final class RankIndex {
    /*
     * A wavelet matrix. The candidates are sorted once, which gives each a rank. Level 0 has the highest bit of each candidate's rank,
     * in the window's order. Each further level has the next bit, after those whose last bit was 0 have moved, in their order, in
     * front of the others. So a range of one level is two ranges of the next, and counting its zeros tells in which of them the
     * n-th rank lies, and with that one bit of the rank.
     *
     * A word holds 32 bits of a level, below the number of ones before them.
     */

    private static final int WORD_SHIFT = 5;
    private static final int WORD_MASK = (1 << WORD_SHIFT) - 1;

    private final RowStore rows;
    private final int rowCount;
    private final List<SortKey> order;
    private final IntPredicate isCandidate;
    private final GroupRows sorted;
    private final Buffer candidatesBefore;
    private final Buffer bits;
    private final int[] edges = new int[2 * Frame.PIECES];
    private final int[] ones = new int[2 * Frame.PIECES];
    private Buffer ranks;
    private Buffer spare;
    private int[] zeros = {};
    private int wordsPerLevel;
    private int builtLevels;

    RankIndex(RowStore rows, int count, List<SortKey> order, IntPredicate isCandidate, Arena arena) {
        this.rows = rows;
        this.rowCount = count;
        this.order = order;
        this.isCandidate = isCandidate;
        this.sorted = new GroupRows(arena);
        this.candidatesBefore = arena.newBuffer();
        this.bits = arena.newBuffer();
        this.ranks = arena.newBuffer();
        this.spare = arena.newBuffer();
    }

    /** Takes a step of the building, and returns true when none is left. */
    boolean prepareStep() {
        if (wordsPerLevel == 0) {
            rank();
        } else if (builtLevels < zeros.length) {
            buildLevel(builtLevels++);
        } else {
            return true;
        }
        return false;
    }

    private void rank() {
        candidatesBefore.ensure((rowCount + 1L) * Integer.BYTES);
        for (int row = 0; row < rowCount; row++) {
            Cancellation.checkAt(row);
            candidatesBefore.setInt(row, sorted.count());
            if (isCandidate.test(row)) {
                sorted.add(row);
            }
        }
        int count = sorted.count();
        candidatesBefore.setInt(rowCount, count);
        sorted.sort(rows, order);
        ranks.ensure((long) count * Integer.BYTES);
        spare.ensure((long) count * Integer.BYTES);
        for (int rank = 0; rank < count; rank++) {
            ranks.setInt(candidatesBefore.getInt(sorted.get(rank)), rank);
        }
        zeros = new int[Integer.SIZE - Integer.numberOfLeadingZeros(count)];
        wordsPerLevel = (count >> WORD_SHIFT) + 1;
        bits.ensure((long) zeros.length * wordsPerLevel * Long.BYTES);
    }

    private void buildLevel(int level) {
        int count = sorted.count();
        int shift = zeros.length - 1 - level;
        long seen = 0;
        for (int word = 0; word < wordsPerLevel; word++) {
            int first = word << WORD_SHIFT;
            long some = 0;
            for (int bit = 0; bit <= WORD_MASK && bit < count - first; bit++) {
                some |= (long) (ranks.getInt(first + bit) >> shift & 1) << bit;
            }
            bits.setLong(level * wordsPerLevel + word, seen << Integer.SIZE | some);
            seen += Long.bitCount(some);
        }
        zeros[level] = count - (int) seen;
        int[] next = {0, zeros[level]};
        for (int i = 0; i < count; i++) {
            int rank = ranks.getInt(i);
            spare.setInt(next[rank >> shift & 1]++, rank);
        }
        Buffer moved = spare;
        spare = ranks;
        ranks = moved;
    }

    /** Returns a frame of rows as one of candidates, whose size is their number. */
    Frame candidates(Frame frame) {
        return frame.map(candidatesBefore::getInt);
    }

    /** Returns the row that has a place, from 0, among a frame of candidates once they are sorted. */
    int select(Frame candidates, int place) {
        int pieces = candidates.gapStart() == candidates.end() ? 1 : Frame.PIECES;
        for (int piece = 0; piece < pieces; piece++) {
            edges[2 * piece] = candidates.from(piece);
            edges[2 * piece + 1] = candidates.to(piece);
        }
        int left = place;
        int rank = 0;
        for (int level = 0; level < zeros.length; level++) {
            int lower = 0;
            for (int from = 0; from < 2 * pieces; from += 2) {
                ones[from] = onesBefore(level, edges[from]);
                ones[from + 1] = onesBefore(level, edges[from + 1]);
                lower += edges[from + 1] - edges[from] - (ones[from + 1] - ones[from]);
            }
            // All ones if the rank is among the higher. A branch would be guessed wrong half of the time.
            int higher = (lower - 1 - left) >> 31;
            for (int edge = 0; edge < 2 * pieces; edge++) {
                edges[edge] = ((zeros[level] + ones[edge]) & higher) | ((edges[edge] - ones[edge]) & ~higher);
            }
            left -= lower & higher;
            rank = rank << 1 | (higher & 1);
        }
        return sorted.get(rank);
    }

    /** Which of the rows that sort as equal to one count as preceding it. */
    enum Ties {
        NONE,
        /** Those that come earlier in the window. */
        EARLIER,
        ALL
    }

    /** Returns how many of a frame of candidates precede a row, which need not be among them. */
    int countPreceding(Frame candidates, int row, Ties ties) {
        int low = 0;
        int high = sorted.count();
        while (low < high) {
            int middle = (low + high) >>> 1;
            int other = sorted.get(middle);
            int comparison = GroupRows.compare(rows, order, other, row);
            if (comparison < 0 || (comparison == 0 && (ties == Ties.ALL || (ties == Ties.EARLIER && other < row)))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        int count = 0;
        for (int piece = 0; piece < Frame.PIECES; piece++) {
            count += countBelow(candidates.from(piece), candidates.to(piece), low);
        }
        return count;
    }

    private int countBelow(int start, int end, int rank) {
        int from = start;
        int to = end;
        int count = 0;
        for (int level = 0; level < zeros.length && from < to; level++) {
            int onesFrom = onesBefore(level, from);
            int onesTo = onesBefore(level, to);
            boolean higher = (rank >> (zeros.length - 1 - level) & 1) == 1;
            count += higher ? to - from - (onesTo - onesFrom) : 0;
            from = higher ? zeros[level] + onesFrom : from - onesFrom;
            to = higher ? zeros[level] + onesTo : to - onesTo;
        }
        return count;
    }

    private int onesBefore(int level, int place) {
        long word = bits.getLong(level * wordsPerLevel + (place >> WORD_SHIFT));
        return (int) (word >>> Integer.SIZE) + Long.bitCount(word & ((1L << (place & WORD_MASK)) - 1));
    }
}
