package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.operator.sort.RunSorter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.LongStream;

/**
 * Cuts sorted runs into ranges that workers read side by side. Small destinations share a range. One that lies across
 * the end of a worker's share of the rows is cut there by key, which costs it a file for each cut.
 */
final class RangePlanner {
    /** More ranges than workers, so that those end together. */
    private static final int RANGES_PER_THREAD = 4;

    /** A part of a destination has at least this many pieces' bytes, so that its file is worth having. */
    private static final int FEWEST_PIECES = 32;

    /** Nor is less than this part of a worker's share cut off. */
    private static final int SMALLEST_PART = 8;

    private static final int SAMPLES_PER_PART = 32;
    private static final int MOST_SAMPLES = 256;

    /** Its multiples spread evenly over each run, however many those are. */
    private static final double GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

    private final List<Run> runs;
    private final RunFormat format;
    private final long pieceBytes;
    private final Arena arena;

    record Range(Bound start, Bound end, long bytes) {}

    /** The ranges are valid until the arena closes. */
    RangePlanner(List<Run> runs, RunFormat format, long pieceBytes, Arena arena) {
        this.runs = runs;
        this.format = format;
        this.pieceBytes = pieceBytes;
        this.arena = arena;
    }

    /** Returns ranges that cover all rows, the largest first. */
    List<Range> plan(SortedMap<Long, Long> bytesByDestination, int threads, boolean cutsByKey) {
        long perThread = 1
                + bytesByDestination.values().stream()
                                .mapToLong(Long::longValue)
                                .sum()
                        / threads;
        List<Range> ranges = new ArrayList<>();
        Bound start = Bound.START;
        long gathered = 0;
        long before = 0;
        for (Map.Entry<Long, Long> destination : bytesByDestination.entrySet()) {
            long bytes = destination.getValue();
            List<Long> places = cutsByKey ? places(before, bytes, perThread) : List.of();
            List<Bound> cuts = places.isEmpty() ? List.of() : cuts(destination.getKey(), places, bytes);
            long cutOff = 0;
            for (int cut = 0; cut < cuts.size(); cut++) {
                ranges.add(new Range(start, cuts.get(cut), gathered + places.get(cut) - cutOff));
                start = cuts.get(cut);
                cutOff = places.get(cut);
                gathered = 0;
            }
            gathered += bytes - cutOff;
            before += bytes;
            if (gathered >= perThread / RANGES_PER_THREAD
                    || destination.getKey().equals(bytesByDestination.lastKey())) {
                Bound end = Bound.before(destination.getKey() + 1);
                ranges.add(new Range(start, end, gathered));
                start = end;
                gathered = 0;
            }
        }
        ranges.sort(Comparator.comparingLong(Range::bytes).reversed());
        return ranges;
    }

    /** Returns after how many of its bytes to cut a destination that follows so many others. */
    private List<Long> places(long before, long bytes, long perThread) {
        long least = Math.max(FEWEST_PIECES * pieceBytes, perThread / SMALLEST_PART);
        long share = Math.max(least, perThread);
        return LongStream.iterate(share - before % share, place -> place <= bytes - least, place -> place + share)
                .filter(place -> place >= least)
                .boxed()
                .toList();
    }

    /** Returns quantiles of a sample of a destination's keys. */
    private List<Bound> cuts(long destination, List<Long> places, long bytes) {
        List<Piece> pieces = runs.stream()
                .flatMap(run -> run.parts().stream())
                .filter(part -> part.first() == destination && part.last() == destination)
                .map(Run.Part::piece)
                .toList();
        if (pieces.isEmpty()) {
            return List.of();
        }
        try (RowStore buffer = new RowStore(format.types(), arena);
                RowStore sample = new RowStore(format.types(), arena)) {
            int wanted = Math.min(MOST_SAMPLES, (places.size() + 1) * SAMPLES_PER_PART);
            for (int i = 1; i <= wanted && sample.byteSize() < FEWEST_PIECES * pieceBytes; i++) {
                Batch rows =
                        pieces.get((int) (i * GOLDEN_RATIO % 1 * pieces.size())).read(buffer);
                sample.append(rows.slice(rows.rows() / 2, 1));
            }
            int[] order = RunSorter.order(sample, format.keys());
            RowStore keys = new RowStore(format.types(), arena);
            List<Bound> cuts = new ArrayList<>();
            for (long place : places) {
                keys.append(sample, order[(int) (place * order.length / bytes)]);
                cuts.add(new Bound(destination, keys.select(new int[] {cuts.size()}, 1)));
            }
            return cuts;
        }
    }
}
