package dev.tarn.internal.storage.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.prune.Domain;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowIndexTest {
    private static final int ROWS = 540_000;

    /** One row group of two pieces. Device 0 has more rows than a batch holds, and a long stretch has only NULLs. */
    @Test
    void buildsItselfAndNeverChangesTheRows(@TempDir Path directory) {
        Random random = new Random(1);
        int[] devices = IntStream.range(0, ROWS)
                .map(n ->
                        n / 30_000 == 3 || random.nextInt(9) == 0 ? -1 : (int) (500 * Math.pow(random.nextDouble(), 3)))
                .toArray();
        Path file = TestFiles.write(
                directory.resolve("f.parquet"),
                "required int64 n; optional binary device (STRING);",
                ROWS,
                settings -> {},
                (row, n) -> {
                    row.append("n", (long) n);
                    if (devices[n] >= 0) {
                        row.append("device", "d" + devices[n]);
                    }
                });
        try (Reading reading = new Reading()) {
            Table table = reading.open(file);
            List<Long> uses = new ArrayList<>();
            for (int lookup = 0; lookup < 20; lookup++) {
                Set<Integer> wanted = random.ints(1 + random.nextInt(12), 0, 500)
                        .map(device -> device < 50 ? 0 : device)
                        .boxed()
                        .collect(Collectors.toSet());
                long from = lookup < 5 || random.nextBoolean() ? 0 : random.nextInt(ROWS);
                ScanRequest request = Reading.request(
                        List.of(0, 1),
                        DomainCondition.in(
                                1,
                                wanted.stream()
                                        .map(device -> Bytes.utf8("d" + device))
                                        .toArray()),
                        new DomainCondition(0, new Domain.Range(from, true, null, false, false)));
                assertThat(reading.rows(table, request))
                        .isEqualTo(LongStream.range(from, ROWS)
                                .filter(n -> wanted.contains(devices[(int) n]))
                                .mapToObj(n -> List.of(n, Bytes.utf8("d" + devices[(int) n])))
                                .toList());
                uses.add(request.metrics().get(ScanMetrics.Counter.ROW_INDEXES));
            }
            assertThat(uses).startsWith(0L, 0L, 0L, 0L).endsWith(2L);
        }
    }
}
