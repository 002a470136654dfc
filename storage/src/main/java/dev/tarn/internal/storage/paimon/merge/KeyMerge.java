package dev.tarn.internal.storage.paimon.merge;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.ArrayDeque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.roaringbitmap.RoaringBitmap;

/** Merges the keys of sorted runs to find the rows that lose. It is a reader of no rows, so that it can yield. */
final class KeyMerge implements BatchReader {
    private final List<RunCursor> cursors;
    private final Queue<RunCursor> byKey = new PriorityQueue<>();
    /** No key can be settled until these have their next batch. */
    private final Queue<RunCursor> starved;

    KeyMerge(List<List<RunFile>> runs, MergeRule rule, ScanRequest request, Arena arena) {
        this.cursors = runs.stream()
                .map(run -> new RunCursor(run, rule, request, arena))
                .toList();
        this.starved = new ArrayDeque<>(cursors);
    }

    @Override
    public Poll poll() {
        while (!starved.isEmpty()) {
            RunCursor cursor = starved.element();
            Poll poll = cursor.refill();
            if (cursor.hasRow()) {
                byKey.add(cursor);
            } else if (poll != Poll.Done.DONE) {
                return poll;
            }
            starved.remove();
        }
        while (starved.isEmpty() && !byKey.isEmpty()) {
            settleLowestKey();
        }
        return starved.isEmpty() ? Poll.Done.DONE : Poll.NOTHING_YET;
    }

    private void settleLowestKey() {
        RunCursor winner = byKey.remove();
        while (!byKey.isEmpty() && byKey.element().compareTo(winner) == 0) {
            RunCursor candidate = byKey.remove();
            boolean wins = candidate.supersedes(winner);
            RunCursor loser = wins ? winner : candidate;
            winner = wins ? candidate : winner;
            loser.lose();
            advance(loser);
        }
        if (winner.isRetraction()) {
            winner.lose();
        }
        advance(winner);
    }

    private void advance(RunCursor cursor) {
        cursor.advance();
        (cursor.hasRow() ? byKey : starved).add(cursor);
    }

    /** Returns the positions that lost in each file, run after run. */
    List<RoaringBitmap> losers() {
        return cursors.stream().flatMap(cursor -> cursor.losers().stream()).toList();
    }
}
