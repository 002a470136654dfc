package dev.tarn.internal.storage.paimon.write;

import static dev.tarn.internal.storage.paimon.catalog.Lake.in;
import static dev.tarn.internal.storage.paimon.catalog.Lake.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.storage.paimon.catalog.Lake;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.testing.Batches;
import dev.tarn.internal.vector.testing.ChildJvm;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a JVM of its own can show: races between processes, another time zone and a small heap. */
@Tag("slow")
class OtherProcessesTest {
    private static final int COMMITS = 15;
    private static final int BUCKETS = 8;
    private static final int PARTITIONS = 150;
    private static final int WIDE_ROWS = 300_000;
    private static final List<Object> TIMES = row(
            1772367270123000L,
            1772367270123456L,
            1772367270123456789L,
            1772367270123000L,
            1772367270123456L,
            1772367270123456789L);

    private final Lake lake;

    OtherProcessesTest(@TempDir Path directory) {
        this.lake = new Lake(directory);
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void noAcknowledgedCommitIsLost() throws Exception {
        lake.create("t", "k INT; writer INT", "", "");
        assertThat(lake.rows("t")).isEmpty();
        try (ChildJvm a = new ChildJvm(Inserter.class, List.of(), lake.directory, 1);
                ChildJvm b = new ChildJvm(Inserter.class, List.of(), lake.directory, 2)) {
            a.output();
            b.output();
        }
        List<List<Object>> rows = lake.rows("t");
        assertThat(rows.stream().map(row -> row.get(0)).distinct()).hasSize(2 * COMMITS + 1);
        assertThat(rows).hasSize(4 * COMMITS).containsExactlyInAnyOrderElementsOf(lake.stockRows("t"));
    }

    @Test
    void timesDoNotMoveWithTheJvmsZone() throws Exception {
        for (String format : List.of("parquet", "orc")) {
            lake.create(
                    format,
                    "a TIMESTAMP(3); b TIMESTAMP(6); c TIMESTAMP(9); d TIMESTAMP(3) WITH LOCAL TIME ZONE; e TIMESTAMP(6) WITH LOCAL TIME ZONE; f TIMESTAMP(9) WITH LOCAL TIME ZONE",
                    "",
                    "",
                    "file.format=" + format);
            lake.insert(format, List.of(TIMES));
        }
        try (ChildJvm child = new ChildJvm(Traveller.class, List.of("-Duser.timezone=Asia/Shanghai"), lake.directory)) {
            child.output();
        }
        Traveller.expect(lake, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "p,k"})
    void manyBucketsFitASmallHeap(String key) throws Exception {
        lake.create(
                "t",
                "p INT; k INT; v BYTES",
                "p",
                key,
                "bucket=" + BUCKETS,
                "bucket-key=k",
                "deletion-vectors.enabled=" + !key.isEmpty());
        try (ChildJvm child = new ChildJvm(Loader.class, List.of("-Xmx256m"), lake.directory)) {
            child.output();
        }
        assertThat(lake.drain(lake.scan(lake.pin("t"), List.of(1), Shortcut.all())))
                .hasSize(WIDE_ROWS);
        assertThat(lake.count(ScanMetrics.Counter.BUCKETS_TOTAL)).isEqualTo(PARTITIONS * BUCKETS);
    }

    static final class Inserter {
        private Inserter() {}

        public static void main(String[] arguments) throws Exception {
            int writer = Integer.parseInt(arguments[1]);
            try (Lake lake = new Lake(Path.of(arguments[0]))) {
                ChildJvm.meet(lake.directory.resolve("start"), 2);
                for (int i = 0; i < COMMITS; i++) {
                    lake.insert("t", List.of(row(0, writer), row(writer * 1000 + i, writer)));
                }
            }
        }
    }

    static final class Traveller {
        private Traveller() {}

        public static void main(String[] arguments) {
            try (Lake lake = new Lake(Path.of(arguments[0]))) {
                expect(lake, 1);
                List.of("parquet", "orc").forEach(table -> lake.insert(table, List.of(TIMES)));
            }
        }

        static void expect(Lake lake, int copies) {
            for (String table : List.of("parquet", "orc")) {
                assertThat(lake.rows(table)).as(table).isEqualTo(Collections.nCopies(copies, TIMES));
                for (int column = 0; column < TIMES.size(); column++) {
                    assertThat(lake.rows(table, in(column, TIMES.get(column)))).hasSize(copies);
                }
            }
        }
    }

    /** Writes more than the heap holds, to all buckets at once. */
    static final class Loader {
        private Loader() {}

        public static void main(String[] arguments) {
            Random random = new Random(1);
            try (Lake lake = new Lake(Path.of(arguments[0]));
                    TableWrite writer = new TableEditor(lake.pin("t")).beginInsert(lake.context)) {
                List<Type> types = Field.types(lake.pin("t").schema().fields());
                Sink sink = writer.sink();
                Sink.Intake intake = sink.newIntake();
                for (int from = 0; from < WIDE_ROWS; from += 1000) {
                    try (Arena arena = lake.budget.newArena()) {
                        intake.add(Batches.of(
                                types,
                                IntStream.range(from, from + 1000)
                                        .mapToObj(k -> {
                                            byte[] value = new byte[1000];
                                            random.nextBytes(value);
                                            return row(k % PARTITIONS, k, new Bytes(value));
                                        })
                                        .toList(),
                                arena));
                    }
                }
                intake.finish();
                Batches.drain(Inline.rounds(sink));
                writer.commit(Map.of());
            }
        }
    }
}
