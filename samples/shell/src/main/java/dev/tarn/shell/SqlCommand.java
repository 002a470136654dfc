package dev.tarn.shell;

import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.shell.format.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sql",
        sortOptions = false,
        description = "Run SQL on a warehouse: from -e, from -f, from a pipe, or at a prompt.")
final class SqlCommand implements Callable<Integer> {

    @Mixin
    private final EngineOptions engine = new EngineOptions();

    @Option(
            names = {"-e", "--execute"},
            paramLabel = "SQL",
            description = "Run these statements.")
    private @Nullable String sql;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Run the statements of this UTF-8 file.")
    private @Nullable Path file;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "One of ${COMPLETION-CANDIDATES} (default: ${DEFAULT-VALUE}).")
    private Format format = Format.TABLE;

    private final Screen screen;
    private final OrderlyExit exit;

    SqlCommand(Screen screen, OrderlyExit exit) {
        this.screen = screen;
        this.exit = exit;
    }

    @Override
    public Integer call() throws IOException {
        String script = script();
        try (Tarn tarn = engine.builder().open();
                Statements statements = new Statements(tarn, format, screen)) {
            if (script == null) {
                exit.onSignal(tarn::close);
                new Prompt(statements, screen).run();
            } else {
                exit.onSignal(statements::cancel);
                statements.runScript(
                        script, outcome -> outcome.written().ifPresent(rows -> screen.say(outcome.summary())));
            }
        }
        return 0;
    }

    /** Returns null if the statements are to be typed at a prompt. */
    @SuppressWarnings("SystemConsoleNull") // The launcher chooses the console that exists only on a terminal.
    private @Nullable String script() {
        if (sql != null && file != null) {
            throw new TarnException(ErrorKind.MISUSE, "Give -e or -f, not both.");
        }
        if (sql != null || (file == null && System.console() != null)) {
            return sql;
        }
        return ScriptFile.read(file);
    }
}
