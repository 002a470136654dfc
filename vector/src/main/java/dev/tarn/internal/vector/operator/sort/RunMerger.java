package dev.tarn.internal.vector.operator.sort;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads sorted runs as one. Rows that tie come in the order of their runs. */
final class RunMerger implements BatchReader {
    /*
     * A tournament: run i is leaf k + i of a binary tree, and each inner node holds the run that lost the match there. When the
     * winner moves on, it plays only the losers on its way to the root, which is half the comparisons that a heap takes.
     */
    private static final int BYTES_CHECKED_EVERY = 16;

    /** A run that has won so often in a row is searched for how many more it will win, and those are copied together. */
    private static final int WINS_BEFORE_GALLOP = 8;

    private final RowOrder order;
    private final Cursor[] cursors;

    /** By node, with the overall winner at 0. */
    private final int[] losers;

    /** By run, of its current row. */
    private final long[] prefixes;

    private final RowStore output;
    private final long batchBytes;

    private static final class Cursor {
        final SortedRun run;

        /** Null once the run has ended. */
        @Nullable
        RowStore rows;

        int row;

        Cursor(SortedRun run, int row) {
            this.run = run;
            this.rows = run.next();
            this.row = row;
        }
    }

    RunMerger(List<SortedRun> runs, RowOrder order, RowStore output, long batchBytes) {
        this(runs, new int[runs.size()], order, output, batchBytes);
    }

    /** Leaves out some rows of each run's first piece. */
    RunMerger(List<SortedRun> runs, int[] skipped, RowOrder order, RowStore output, long batchBytes) {
        this.order = order;
        this.output = output;
        this.batchBytes = batchBytes;
        this.cursors = new Cursor[runs.size()];
        this.losers = new int[runs.size()];
        this.prefixes = new long[runs.size()];
        for (int run = 0; run < cursors.length; run++) {
            cursors[run] = new Cursor(runs.get(run), skipped[run]);
            settle(run);
        }
        if (cursors.length > 0) {
            losers[0] = play(1);
        }
    }

    /** Plays all matches below a node, and returns their winner. */
    private int play(int node) {
        if (node >= cursors.length) {
            return node - cursors.length;
        }
        int left = play(2 * node);
        int right = play(2 * node + 1);
        boolean leftWins = precedes(left, right);
        losers[node] = leftWins ? right : left;
        return leftWins ? left : right;
    }

    /** Returns the next rows, or null at the end. */
    @Nullable
    RowStore next() {
        output.clear();
        int wins = 0;
        while (cursors.length > 0 && !isFull()) {
            int winner = losers[0];
            Cursor first = cursors[winner];
            if (first.rows == null) {
                break;
            }
            if (wins < WINS_BEFORE_GALLOP) {
                output.append(first.rows, first.row++);
            } else {
                RowStore rows = first.rows;
                gallop(winner, rows);
                wins = 0;
            }
            settle(winner);
            replay();
            wins = losers[0] == winner ? wins + 1 : 0;
        }
        if (output.size() > 0) {
            return output;
        }
        output.close();
        return null;
    }

    /** Moves the winner's row to the output, with those after it that precede every other run's. */
    private void gallop(int winner, RowStore rows) {
        Cursor cursor = cursors[winner];
        int second = runnerUp();
        long fitting = Math.max(1, (batchBytes - output.byteSize()) / (1 + rows.byteSize() / rows.size()));
        int limit = cursor.row
                + (int) Math.min(fitting, Math.min(rows.size() - cursor.row, Batch.MAX_ROWS - output.size()));
        int last = cursor.row;
        int step = 1;
        for (; last + step < limit && precedes(rows, last + step, winner, second); step *= 2) {
            last += step;
        }
        for (step /= 2; step > 0; step /= 2) {
            last += last + step < limit && precedes(rows, last + step, winner, second) ? step : 0;
        }
        int count = last + 1 - cursor.row;
        output.append(rows.select(Column.range(cursor.row, count), count));
        cursor.row += count;
    }

    /** The best of the other runs has lost to the winner itself. Returns -1 if there is none. */
    private int runnerUp() {
        int best = -1;
        for (int node = (cursors.length + losers[0]) / 2; node > 0; node /= 2) {
            best = best < 0 || precedes(losers[node], best) ? losers[node] : best;
        }
        return best;
    }

    @Override
    public Poll poll() {
        RowStore rows = next();
        return rows == null ? Poll.Done.DONE : new Poll.Ready(rows.batchAt(0));
    }

    private boolean isFull() {
        int rows = output.size();
        return rows == Batch.MAX_ROWS
                || (rows > 0
                        && (rows < BYTES_CHECKED_EVERY || rows % BYTES_CHECKED_EVERY == 0)
                        && output.byteSize() >= batchBytes);
    }

    /** Moves to a run's next piece if its cursor is past this one, and abridges the row. */
    private void settle(int run) {
        Cursor cursor = cursors[run];
        if (cursor.rows != null && cursor.row == cursor.rows.size()) {
            cursor.rows = cursor.run.next();
            cursor.row = 0;
        }
        prefixes[run] = cursor.rows == null ? Long.MAX_VALUE : order.prefix(cursor.rows, cursor.row);
    }

    @PerValue
    private void replay() {
        int winner = losers[0];
        for (int node = (cursors.length + winner) / 2; node > 0; node /= 2) {
            int rival = losers[node];
            if (precedes(rival, winner)) {
                losers[node] = winner;
                winner = rival;
            }
        }
        losers[0] = winner;
    }

    @PerValue
    private boolean precedes(int run, int other) {
        if (prefixes[run] != prefixes[other]) {
            return prefixes[run] < prefixes[other];
        }
        Cursor a = cursors[run];

        return a.rows != null && precedes(a.rows, a.row, run, other);
    }

    private boolean precedes(RowStore rows, int row, int run, int other) {
        RowStore theirs = other < 0 ? null : cursors[other].rows;
        return theirs == null || order.compare(rows, row, theirs, cursors[other].row, 0) < (run < other ? 1 : 0);
    }
}
