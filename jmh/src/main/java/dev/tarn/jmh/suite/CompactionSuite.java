package dev.tarn.jmh.suite;

import dev.tarn.Ingest;
import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.lake.EventStream;
import dev.tarn.jmh.lake.LakeTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.utils.FileIOUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "compaction",
        description =
                "Commits once a second to 96 buckets under default settings, and counts their files. Then times commits of one row to a primary-key table.")
public final class CompactionSuite implements Callable<Integer> {
    private static final long SECOND = 1_000_000_000;

    /** As long as the pause between two rounds of maintenance. */
    private static final int COMMITS_PER_FIGURE = 10;

    @Mixin
    private final Comparison comparison = new Comparison();

    @Option(names = "--table", split = ",", description = "Some of ${COMPLETION-CANDIDATES}.")
    private List<Kind> kinds = List.of(Kind.values());

    @Option(names = "--commits", paramLabel = "N", description = "How many each table gets (${DEFAULT-VALUE}).")
    private int commits = 30;

    @Option(names = "--rate", paramLabel = "N", description = "Events in each (${DEFAULT-VALUE}).")
    private int rate = 20_000;

    @Option(
            names = "--single-rows",
            paramLabel = "N",
            description = "How many commits of one row are timed (${DEFAULT-VALUE}).")
    private int singleRows = 200;

    private final EventStream events = new EventStream();

    /** Each has the log's columns, and 32 buckets in each of three partitions. */
    enum Kind {
        LOG("'bucket-key' = 'device_id', 'clustering.columns' = 'device_id,ts'"),
        KEYED("'bucket-key' = 'event_id'"),
        VECTORS("'deletion-vectors.enabled' = 'true'");

        private final String options;

        Kind(String options) {
            this.options = options;
        }

        String create() {
            Schema log = LakeTables.appLog();
            String partitions = String.join(", ", log.partitionKeys());
            return "CREATE TABLE %s (%s%s) PARTITIONED BY (%s) WITH ('bucket' = '32', %s)"
                    .formatted(
                            this + "_events",
                            log.fields().stream()
                                    .map(field ->
                                            field.name() + " " + field.type().asSQLString())
                                    .collect(Collectors.joining(", ")),
                            this == LOG ? "" : ", PRIMARY KEY (event_id, %s)".formatted(partitions),
                            partitions,
                            options);
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Override
    public Integer call() throws IOException {
        if (commits <= 0 || rate <= 0 || singleRows <= 0 || comparison.threads <= 0) {
            throw new IllegalArgumentException("--commits, --rate, --single-rows and --threads must be positive.");
        }
        Path warehouse = Files.createTempDirectory("tarn-compaction");
        try (Tarn tarn = comparison.builder(warehouse).open()) {
            kinds.forEach(kind -> stream(tarn, kind));
            timeSingleRows(tarn);
        } finally {
            FileIOUtils.deleteDirectory(warehouse.toFile());
        }
        return comparison.finish();
    }

    /** A quarter of the events repeat an earlier one, which is an update where there is a key. */
    private void stream(Tarn tarn, Kind kind) {
        String table = kind + "_events";
        tarn.execute(kind.create());
        SplittableRandom random = new SplittableRandom(1);
        long[] nanos = new long[commits];
        long[] mostFiles = new long[(commits + COMMITS_PER_FIGURE - 1) / COMMITS_PER_FIGURE];
        long behind = 0;
        try (Ingest ingest = tarn.ingest(table).into(table).start()) {
            long start = System.nanoTime();
            long next = 0;
            for (int commit = 0; commit < commits; commit++) {
                for (int row = 0; row < rate; row++) {
                    ingest.append(events.forTarn(next > 0 && random.nextInt(4) == 0 ? random.nextLong(next) : next++));
                }
                long due = start + (commit + 1) * SECOND;
                while (due - System.nanoTime() > 0) {
                    LockSupport.parkNanos(due - System.nanoTime());
                }
                long begin = System.nanoTime();
                ingest.checkpoint();
                nanos[commit] = System.nanoTime() - begin;
                behind = begin - due;
                int figure = commit / COMMITS_PER_FIGURE;
                mostFiles[figure] = Math.max(mostFiles[figure], mostFiles(tarn, table));
            }
        }
        Arrays.sort(nanos);
        comparison.note(String.format(
                Locale.ROOT,
                "%s: the fullest bucket had at most %s files, ten commits at a time. Half of the commits took %,d ms and all %,d ms, and the last began %,d ms late.",
                kind,
                Arrays.stream(mostFiles).mapToObj(Long::toString).collect(Collectors.joining(", ")),
                nanos[commits / 2] / 1_000_000,
                nanos[commits - 1] / 1_000_000,
                behind / 1_000_000));
    }

    private static long mostFiles(Tarn tarn, String table) {
        try (Result health = tarn.query("SELECT max_files_per_bucket FROM " + table + "$health")) {
            return health.iterator().next().getLong(0);
        }
    }

    /** The first half warms up. */
    private void timeSingleRows(Tarn tarn) {
        tarn.execute("CREATE TABLE single_rows (k INT PRIMARY KEY, v INT)");
        long[] nanos = new long[singleRows];
        for (int row = 0; row < 2 * singleRows; row++) {
            long start = System.nanoTime();
            tarn.execute("INSERT INTO single_rows VALUES (?, ?)", row, row);
            nanos[row % singleRows] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        comparison.note(String.format(
                Locale.ROOT,
                "A commit of one row to a primary-key table took %.1f ms at the median, and %.1f ms on average.",
                nanos[singleRows / 2] / 1e6,
                Arrays.stream(nanos).average().orElseThrow() / 1e6));
    }
}
