package dev.tarn.jmh.suite;

import dev.tarn.Tarn;
import dev.tarn.jmh.engine.Answer;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.lake.LakeSize;
import dev.tarn.jmh.lake.LakeTables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.paimon.utils.FileIOUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rerun",
        description =
                "Appends 1%% to a copy of the clustered lake again and again, and times each query's first run after that, with and without the query cache.")
public final class RerunSuite implements Callable<Integer> {
    private static final int WARM_UP_APPENDS = 4;
    private static final int APPENDS = 7;
    private static final String APPEND = "INSERT INTO %1$s SELECT * FROM %1$s LIMIT %2$d"
            .formatted(LakeTables.APP_LOG.getFullName(), LakeSize.FULL_EVENTS / 100);

    @Option(
            names = "--workload",
            paramLabel = Workload.LABEL,
            description = "Other queries on the lake, in place of a dashboard's.")
    private @Nullable String workload;

    @Mixin
    private final Comparison comparison = new Comparison();

    @Override
    public Integer call() throws Exception {
        List<String> queries = Workload.named(workload, Workload.dashboard());
        Path copy = Files.createTempDirectory("tarn-rerun");
        try {
            try (Tarn original = Tarn.open(comparison.clusteredLake())) {
                original.execute("CALL sys.replicate(target => ?)", copy.toString());
            }
            Map<String, String> caching = new LinkedHashMap<>(comparison.settings);
            caching.put("query_cache", "true");
            try (JdbcEngine cached = JdbcEngine.tarn(copy, comparison.threads, caching);
                    JdbcEngine uncached = JdbcEngine.tarn(copy, comparison.threads, caching)) {
                uncached.execute("SET query_cache = false");
                compare(queries, cached, uncached);
            }
        } finally {
            FileIOUtils.deleteDirectoryQuietly(copy.toFile());
        }
        return comparison.finish();
    }

    /** The two are sessions of one engine. The cached one goes first, and so pays for reading the new manifests and files. */
    private void compare(List<String> queries, JdbcEngine cached, JdbcEngine uncached) throws Exception {
        for (int number = 1; number <= queries.size(); number++) {
            String sql = queries.get(number - 1);
            comparison.warmUp(uncached.prepare(sql, 0));
            double[][] millis = new double[2][APPENDS];
            for (int append = -WARM_UP_APPENDS; append < APPENDS; append++) {
                uncached.execute(APPEND);
                long start = System.nanoTime();
                Answer ours = cached.prepare(sql, 0).call();
                long between = System.nanoTime();
                Answer theirs = uncached.prepare(sql, 0).call();
                millis[0][Math.max(0, append)] = (between - start) / 1e6;
                millis[1][Math.max(0, append)] = (System.nanoTime() - between) / 1e6;
                if (!ours.matches(theirs)) {
                    throw new IllegalStateException("Query %d gives other rows from the cache.".formatted(number));
                }
            }
            Arrays.stream(millis).forEach(Arrays::sort);
            comparison.add(
                    String.valueOf(number), millis[0][APPENDS / 2], "Tarn without the cache", millis[1][APPENDS / 2]);
        }
    }
}
