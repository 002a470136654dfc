package dev.tarn.jmh.suite;

import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.LakeFiles;
import dev.tarn.jmh.engine.PaimonReader;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.ClusteredLake;
import dev.tarn.jmh.lake.LakeSize;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "first-page",
        description =
                "Times the first lookup beside Paimon's reader, and counts the bytes that it reads with nothing cached.")
public final class FirstPageSuite implements Callable<Integer> {
    @Mixin
    private final Comparison comparison = new Comparison();

    @Option(names = "--clustered", description = "Give Tarn the copy of the lake that it wrote itself.")
    private boolean clustered;

    @Option(names = "--lake", paramLabel = "DIRECTORY", description = "Where the lake is kept (${DEFAULT-VALUE}).")
    private Path directory = BenchmarkLake.defaultDirectory();

    @Option(names = "--events", paramLabel = "N", description = "The lake's size (${DEFAULT-VALUE}).")
    private long events = LakeSize.FULL_EVENTS;

    @Override
    public Integer call() throws Exception {
        comparison.check(events);
        BenchmarkLake lake = new BenchmarkLake(directory, LakeSize.of(events));
        lake.ensureBuilt(comparison::say);
        Path ours = directory;
        if (clustered) {
            ClusteredLake copy = ClusteredLake.beside(lake);
            copy.ensureBuilt(comparison::say);
            ours = copy.directory();
        }
        String sql = Workload.lookup().get(0);
        int users = lake.size().users();
        comparison.note(ColdReads.measure(ours, sql, users, comparison.threads, comparison.settings));
        try (JdbcEngine tarn = JdbcEngine.tarn(ours, comparison.threads, comparison.settings);
                PaimonReader reader = new PaimonReader(LakeFiles.of(lake), comparison.threads)) {
            comparison.run("1", sql, tarn, List.of(reader), users);
        }
        return comparison.finish();
    }
}
