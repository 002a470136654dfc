package dev.tarn.shell;

import dev.tarn.error.TarnException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The commands behind the launcher. The exit code is 0 for success, 1 for failure and 2 for wrong arguments. */
@Command(
        name = "tarn",
        description = "SQL on Apache Paimon tables.",
        footer = {
            "  bench      Time three workloads beside DuckDB.",
            "  classpath  Print the class path that an application needs."
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        Screen screen = Screen.ofProcess();
        int code;
        try (OrderlyExit exit = new OrderlyExit()) {
            code = run(screen, exit, arguments);
        }
        System.exit(code);
    }

    private static int run(Screen screen, OrderlyExit exit, String[] arguments) {
        try {
            return new CommandLine(new Main())
                    .addSubcommand(new DemoCommand(screen, exit))
                    .addSubcommand(new SqlCommand(screen, exit))
                    .addSubcommand(new IngestCommand(screen, exit))
                    .addSubcommand(new JobsCommand(screen, exit))
                    .addSubcommand(new ExploreCommand(screen, exit))
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    // An argument that starts with @ is a path or SQL like any other.
                    .setExpandAtFiles(false)
                    .setErr(screen.messages())
                    .setExecutionExceptionHandler((failure, command, parsed) -> report(screen, failure))
                    .execute(arguments);
        } catch (VirtualMachineError | LinkageError e) {
            return report(screen, e);
        }
    }

    private static int report(Screen screen, Throwable failure) {
        if (failure instanceof TarnException) {
            screen.say("Error: " + failure.getMessage());
        } else if (failure instanceof OutOfMemoryError) {
            screen.say("Error: The Java heap is full. Give it more room, as in TARN_JAVA_OPTS=-Xmx4g.");
        } else if (!"Broken pipe".equals(failure.getMessage())) {
            // A reader such as head has had enough, which needs no comment.
            screen.say("Error: " + failure);
        }
        return CommandLine.ExitCode.SOFTWARE;
    }
}
