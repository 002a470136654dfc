package dev.tarn.internal.storage.paimon.shuffle;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.testing.Batches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangePlannerTest {
    private static final RunFormat FORMAT =
            new RunFormat(List.of(BIGINT, BIGINT), List.of(new SortKey(0, false, true)), List.of());
    private static final int ROWS = 12_000;
    private static final int ROW_BYTES = 2 * Long.BYTES;
    private static final int PIECE_ROWS = 8;
    private static final int RUNS = 3;

    /** Workers that each take the next range end within a quarter of their share of the rows. */
    @ParameterizedTest
    @CsvSource({"1, 2", "1, 4", "1 1 1, 2", "9 1, 2", "1 20 1, 4", "1 1 1 1 1, 4", "1 1 1 1 1 1 1 1 30, 3"})
    void workersEndTogetherAndNoKeyIsParted(String weights, int threads) {
        List<List<Long>> rows = rows(weights);
        SortedMap<Long, Long> bytes = new TreeMap<>();
        rows.forEach(row -> bytes.merge(row.get(1), (long) ROW_BYTES, Long::sum));
        try (MemoryBudget budget = new MemoryBudget(64 << 20);
                Arena arena = budget.newArena()) {
            List<Run> runs = runs(rows, arena);
            List<RangePlanner.Range> ranges =
                    new RangePlanner(runs, FORMAT, PIECE_ROWS * ROW_BYTES, arena).plan(bytes, threads, true);

            long[] loads = new long[threads];
            Set<List<Object>> seen = new HashSet<>();
            int files = 0;
            for (RangePlanner.Range range : ranges) {
                Arrays.sort(loads);
                RangeReader reader = new RangeReader(runs, FORMAT, range.start(), range.end(), arena);
                for (RangeReader.Group group = reader.next(); group != null; group = reader.next(), files++) {
                    List<List<Object>> read = Batches.drain(group.rows());
                    assertThat(read.stream().filter(seen::contains)).isEmpty();
                    seen.addAll(read);
                    loads[0] += read.size();
                }
            }
            assertThat(Arrays.stream(loads).sum()).isEqualTo(ROWS);
            assertThat(Arrays.stream(loads).max().orElseThrow()).isLessThanOrEqualTo(ROWS / threads * 5 / 4);
            assertThat(files).isLessThan(bytes.size() + threads);
        }
    }

    /** Returns keys that repeat and are far from even, with destinations in the given proportions. */
    private static List<List<Long>> rows(String weights) {
        List<Long> destinations = new ArrayList<>();
        long destination = 0;
        for (String weight : weights.split(" ", -1)) {
            destinations.addAll(Collections.nCopies(Integer.parseInt(weight), destination++));
        }
        Random random = new Random(1);
        return Stream.generate(() -> List.of(
                        (long) Math.pow(random.nextInt(2000), 3),
                        destinations.get(random.nextInt(destinations.size()))))
                .limit(ROWS)
                .toList();
    }

    private static List<Run> runs(List<List<Long>> rows, Arena arena) {
        List<Run> runs = new ArrayList<>();
        for (int first = 0; first < ROWS; first += ROWS / RUNS) {
            Batch sorted = Batches.of(
                    FORMAT.types(),
                    rows.subList(first, first + ROWS / RUNS).stream()
                            .sorted(Comparator.<List<Long>, Long>comparing(row -> row.get(1))
                                    .thenComparing(row -> row.get(0)))
                            .toList(),
                    arena);
            Run run = new Run();
            for (int from = 0; from < sorted.rows(); from += PIECE_ROWS) {
                Batch piece = sorted.slice(from, PIECE_ROWS);
                run.add(piece, unused -> piece);
            }
            runs.add(run);
        }
        return runs;
    }
}
