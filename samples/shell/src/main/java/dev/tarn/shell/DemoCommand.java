package dev.tarn.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.Profile;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.shell.format.Format;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "demo", description = "Make a small log lake and page through one user's events.")
final class DemoCommand implements Callable<Integer> {
    private static final String USER = "user-7";
    private static final int PAGE_ROWS = 10;
    private static final String LOOKUP = """
            SELECT event_time, device_id, event_type, page, duration_ms
            FROM logs.app_log
            WHERE ds = '20260301'
              AND device_id IN (SELECT device_id FROM logs.user_device WHERE user_id = ? AND ds = '20260301')
            ORDER BY event_time DESC LIMIT %d OFFSET %d""";

    @Parameters(
            arity = "0..1",
            paramLabel = "DIRECTORY",
            description = "A new or empty directory in which to keep the lake. Without it the lake is removed.")
    private @Nullable Path kept;

    private final Screen screen;
    private final OrderlyExit exit;

    DemoCommand(Screen screen, OrderlyExit exit) {
        this.screen = screen;
        this.exit = exit;
    }

    @Override
    public Integer call() throws IOException {
        if (kept != null) {
            requireEmpty(kept);
            show(kept);
            screen.say(
                    "The lake stays in %1$s. Next, try ./tarn sql %1$s, or see it in the browser: ./tarn explore %1$s"
                            .formatted(kept));
            return 0;
        }
        Path scratch = Files.createTempDirectory("tarn-demo");
        try {
            show(scratch);
        } finally {
            delete(scratch);
        }
        screen.say("To keep the lake and see it in the browser: ./tarn demo my-lake && ./tarn explore my-lake");
        return 0;
    }

    private static void requireEmpty(Path directory) {
        String[] entries = directory.toFile().list();
        if (entries != null && entries.length > 0) {
            throw new TarnException(
                    ErrorKind.ALREADY_EXISTS, "%s is not empty. Give the demo a new directory.".formatted(directory));
        }
    }

    private static void delete(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private void show(Path lake) throws IOException {
        screen.say("Making a small lake: an app log, a web log, and a mapping from users to devices.");
        try (Tarn tarn = Tarn.open(lake);
                Statements statements = new Statements(tarn, Format.TABLE, screen)) {
            exit.onSignal(statements::cancel);
            statements.runScript(
                    lakeScript(), outcome -> outcome.written().ifPresent(rows -> screen.say("  " + outcome.summary())));
            print("\nThe newest events of %s, on any of their devices:\n\n%s\n"
                    .formatted(USER, LOOKUP.formatted(PAGE_ROWS, 0)));
            for (int page = 1; page <= 2; page++) {
                print("\nPage %d\n".formatted(page));
                Statements.Outcome outcome = statements.run(LOOKUP.formatted(PAGE_ROWS, (page - 1) * PAGE_ROWS), USER);
                print(outcome.summary() + ".\n");
                for (Profile.Scan scan : outcome.profile().scans()) {
                    print(describe(scan));
                }
            }
            print("\n");
        }
    }

    private static String describe(Profile.Scan scan) {
        return "%s: opened %d of %d files, and read %s of %s from storage.\n"
                .formatted(
                        scan.table(),
                        scan.filesOpened(),
                        scan.files().total(),
                        Figures.bytes(scan.bytesFromSource()),
                        Figures.bytes(scan.tableBytes()));
    }

    private void print(String text) throws IOException {
        screen.results().append(text).flush();
    }

    private static String lakeScript() throws IOException {
        try (InputStream in = requireNonNull(DemoCommand.class.getResourceAsStream("demo.sql"))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
