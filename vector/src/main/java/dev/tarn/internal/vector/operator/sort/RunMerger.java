package dev.tarn.internal.vector.operator.sort;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads sorted runs as one. Rows that tie come in the order of their runs. */
final class RunMerger implements BatchReader {
    /*
     * A tournament: run i is leaf k + i of a binary tree, and each inner node holds the run that lost the match there. When the
     * winner moves on, it plays only the losers on its way to the root, which is half the comparisons that a heap takes.
     */
    private static final int BYTES_CHECKED_EVERY = 16;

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
        while (cursors.length > 0 && !isFull()) {
            Cursor first = cursors[losers[0]];
            if (first.rows == null) {
                break;
            }
            output.append(first.rows, first.row++);
            settle(losers[0]);
            replay();
        }
        if (output.size() > 0) {
            return output;
        }
        output.close();
        return null;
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

    private boolean precedes(int run, int other) {
        if (prefixes[run] != prefixes[other]) {
            return prefixes[run] < prefixes[other];
        }
        Cursor a = cursors[run];
        Cursor b = cursors[other];
        if (a.rows == null || b.rows == null) {
            return a.rows != null;
        }
        return order.compare(a.rows, a.row, b.rows, b.row, 0) < (run < other ? 1 : 0);
    }
}
