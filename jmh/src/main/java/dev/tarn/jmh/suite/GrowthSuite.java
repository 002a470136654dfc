package dev.tarn.jmh.suite;

import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.Renamed;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.GrownLake;
import dev.tarn.jmh.lake.LakeSize;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.paimon.utils.FileIOUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "growth",
        description =
                "Times queries on a lake with many times the partitions and files, beside Tarn on the lake itself.")
public final class GrowthSuite implements Callable<Integer> {
    @Mixin
    private final Comparison comparison = new Comparison();

    @Option(names = "--times", paramLabel = "N", description = "How many times the days (${DEFAULT-VALUE}).")
    private int times = 10;

    @Option(names = "--events", paramLabel = "N", description = "The size of the lake itself (${DEFAULT-VALUE}).")
    private long events = LakeSize.FULL_EVENTS;

    @Option(names = "--lake", paramLabel = "DIRECTORY", description = "Where that lake is kept (${DEFAULT-VALUE}).")
    private Path directory = BenchmarkLake.defaultDirectory();

    @Option(
            names = "--workload",
            paramLabel = Workload.LABEL,
            description = "Queries whose rows are not compared, in place of the lookups that name their days.")
    private @Nullable String workload;

    @Override
    public Integer call() throws Exception {
        comparison.check(events);
        BenchmarkLake lake = new BenchmarkLake(directory, LakeSize.of(events));
        lake.ensureBuilt(comparison::say);
        List<String> queries = Workload.named(workload, Workload.lookup().subList(0, 2));
        // Hard links cannot leave a file system.
        Path grown = Files.createTempDirectory(directory.toAbsolutePath().getParent(), "grown");
        try {
            GrownLake.write(lake, times, grown);
            try (JdbcEngine large = JdbcEngine.tarn(grown, comparison.threads, comparison.settings);
                    JdbcEngine small = JdbcEngine.tarn(lake, comparison.threads, comparison.settings)) {
                for (int i = 0; i < queries.size(); i++) {
                    comparison.runInTurns(
                            String.valueOf(i + 1),
                            queries.get(i),
                            large,
                            new Renamed("Tarn on the lake itself", small, workload == null),
                            lake.size().users());
                }
            }
        } finally {
            FileIOUtils.deleteDirectory(grown.toFile());
        }
        return comparison.finish();
    }
}
