package dev.tarn.jmh.suite;

import dev.tarn.jmh.engine.FreshProcess;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.lake.BenchmarkLake;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "start",
        description = "Times the first lookup from the start of a process: the shell beside a new JVM with DuckDB.")
public final class StartSuite implements Callable<Integer> {
    @Mixin
    private final Comparison comparison = new Comparison();

    @Override
    public Integer call() throws Exception {
        BenchmarkLake lake = comparison.fullLake();
        comparison.run(
                "1",
                Workload.lookup().get(0),
                FreshProcess.tarn(lake, comparison.threads),
                List.of(FreshProcess.duckDb(lake, comparison.threads)),
                lake.size().users());
        return comparison.finish();
    }
}
