package dev.tarn.jmh.suite;

import static java.util.Objects.requireNonNull;

import dev.tarn.jmh.engine.FreshProcess;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.lake.BenchmarkLake;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "memory",
        description =
                "Runs a workload once in a process of each engine's own, and prints its peak resident memory. Needs Linux.")
public final class MemorySuite implements Callable<Integer> {
    @Mixin
    private final Comparison comparison = new Comparison();

    @Option(
            names = "--workload",
            paramLabel = Workload.LABEL,
            description = "Other queries on the lake, in place of the three lookups.")
    private @Nullable String workload;

    @Spec
    private @Nullable CommandSpec command;

    @Override
    public Integer call() throws Exception {
        BenchmarkLake lake = comparison.fullLake();
        String script = String.join(";\n", Workload.named(workload, Workload.lookup()));
        for (FreshProcess engine :
                List.of(FreshProcess.tarn(lake, comparison.threads), FreshProcess.duckDb(lake, comparison.threads))) {
            requireNonNull(command)
                    .commandLine()
                    .getOut()
                    .println("%-8s %d MiB".formatted(engine.name(), engine.peakKibibytes(script) >> 10));
        }
        return CommandLine.ExitCode.OK;
    }
}
