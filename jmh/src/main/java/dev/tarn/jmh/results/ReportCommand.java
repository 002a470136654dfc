package dev.tarn.jmh.results;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "report",
        description =
                "Prints the tables and draws the charts of earlier runs. Of two files with a workload in the same state, the later counts.")
public final class ReportCommand implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = "What --results wrote.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private final ReportOptions options = new ReportOptions();

    @Spec
    private @Nullable CommandSpec command;

    @Override
    public Integer call() throws IOException {
        options.report(files, requireNonNull(command).commandLine().getOut());
        return CommandLine.ExitCode.OK;
    }
}
