package dev.tarn.jmh.suite;

import dev.tarn.jmh.engine.Answer;
import dev.tarn.jmh.engine.Engine;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.LakeSize;
import dev.tarn.jmh.lake.LongLog;
import dev.tarn.jmh.states.FirstQuery;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "metadata",
        description = "Times lookups on a table with a million manifest entries, and weighs what is held of them.")
public final class MetadataSuite implements Callable<Integer> {
    private static final String LOOKUP =
            "SELECT event_time, id1, label2 FROM log WHERE device_id = '" + LongLog.DEVICE + "'";
    private static final String FIRST_PAGE = " ORDER BY event_time DESC LIMIT 100";

    /** No row has this label, but it lies within every file's bounds. */
    private static final String NO_ROW = " AND label13 = 'label 1a'";

    private static final int SMALL_DAYS = 2;

    @Mixin
    private final Comparison comparison = new Comparison(3);

    @Option(
            names = "--days",
            paramLabel = "N",
            description = "The length of the log, with 256 files a day (${DEFAULT-VALUE}).")
    private int days = 4000;

    @Option(names = "--launches", paramLabel = "N", description = "New JVMs for each table (${DEFAULT-VALUE}).")
    private int launches = 5;

    @Option(names = "--lake", paramLabel = "DIRECTORY", description = "Where the tables are kept (${DEFAULT-VALUE}).")
    private Path directory = BenchmarkLake.defaultDirectory().resolveSibling("long-log");

    @Override
    public Integer call() throws Exception {
        if (days < 10 * SMALL_DAYS || launches < 1) {
            throw new IllegalArgumentException(
                    "--days must be at least %d, and --launches positive.".formatted(10 * SMALL_DAYS));
        }
        comparison.check(LakeSize.FULL_EVENTS);
        LongLog large = new LongLog(directory.resolve(days + "-days"), days);
        LongLog small = new LongLog(directory.resolve(SMALL_DAYS + "-days"), SMALL_DAYS);
        large.ensureBuilt(comparison::say);
        small.ensureBuilt(comparison::say);
        timeNewJvms(large, small);
        weigh(large);
        try (JdbcEngine tarn = JdbcEngine.tarn(large.directory(), comparison.threads, comparison.settings)) {
            compare(
                    "First page, all days",
                    tarn,
                    LOOKUP + FIRST_PAGE,
                    "Tarn on one day",
                    LOOKUP + lastDays(1) + FIRST_PAGE);
            compare(
                    "No row, all days",
                    tarn,
                    LOOKUP + NO_ROW,
                    "Tarn on a tenth of the days",
                    LOOKUP + lastDays(days / 10) + NO_ROW);
            // The footers of a tenth fit their cache, and those of half do not.
            compare(
                    "No row, all days",
                    tarn,
                    LOOKUP + NO_ROW,
                    "Tarn on half of the days",
                    LOOKUP + lastDays(days / 2) + NO_ROW);
        }
        return comparison.finish();
    }

    private static String lastDays(int count) {
        return " AND ds > '%s'".formatted(LongLog.LAST_DAY.minusDays(count));
    }

    private void compare(String label, JdbcEngine tarn, String sql, String peer, String peerSql) throws Exception {
        comparison.runInTurns(label, sql, tarn, new Reworded(peer, tarn, peerSql), 1);
    }

    private record Reworded(String name, Engine engine, String sql) implements Engine {
        @Override
        public Callable<Answer> prepare(String other, int user) throws Exception {
            return engine.prepare(sql, user);
        }
    }

    private void timeNewJvms(LongLog large, LongLog small) throws Exception {
        List<LongLog> logs = List.of(large, small);
        double[][] millis = new double[logs.size()][launches];
        for (int launch = 0; launch < launches; launch++) {
            for (int i = 0; i < logs.size(); i++) {
                int next = (i + launch) % logs.size();
                millis[next][launch] = FirstQuery.time(
                                logs.get(next).directory(), LOOKUP + lastDays(1) + FIRST_PAGE, List.of("-Xmx512m"))
                        .toMillis();
            }
        }
        Arrays.stream(millis).forEach(Arrays::sort);
        comparison.add("One day, new JVM", millis[0][launches / 2], "Tarn on a small table", millis[1][launches / 2]);
    }

    /** Loads a quarter of the days with the statistics of two columns, by a query that these then rule out. */
    private void weigh(LongLog log) throws Exception {
        String sql = "SELECT id1 FROM log WHERE id2 > 'z' AND event_time > TIMESTAMP '1970-01-01'";
        try (JdbcEngine tarn = JdbcEngine.tarn(log.directory(), comparison.threads, comparison.settings)) {
            tarn.query(sql + lastDays(1));
            long before = usedHeap();
            tarn.query(sql + lastDays(days / 4));
            long files = (long) (days / 4 - 1) * LongLog.FILES_A_DAY;
            comparison.note(String.format(
                    Locale.ROOT,
                    "The heap grew by %,d bytes a file for %,d files.",
                    (usedHeap() - before) / files,
                    files));
        }
    }

    private static long usedHeap() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }
}
