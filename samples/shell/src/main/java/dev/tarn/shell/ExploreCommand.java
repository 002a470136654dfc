package dev.tarn.shell;

import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.explorer.Explorer;
import dev.tarn.explorer.Names;
import java.io.IOException;
import java.net.BindException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "explore", sortOptions = false, description = "Search and chart a log in the browser.")
final class ExploreCommand implements Callable<Integer> {
    private static final int USUAL_PORT = 8276;
    private static final int HIGHEST_PORT = 65_535;

    @Mixin
    private final EngineOptions engine = new EngineOptions();

    @Option(names = "--port", description = "The port on localhost, or 0 for any (default: ${DEFAULT-VALUE}).")
    private int port = USUAL_PORT;

    @Option(names = "--log-table", paramLabel = "TABLE", description = "The events (default: ${DEFAULT-VALUE}).")
    private String logTable = Names.USUAL.logTable();

    @Option(
            names = "--device-table",
            paramLabel = "TABLE",
            description = "Each user's devices (default: ${DEFAULT-VALUE}).")
    private String deviceTable = Names.USUAL.deviceTable();

    @Option(
            names = "--user-column",
            paramLabel = "NAME",
            description = "In the device table (default: ${DEFAULT-VALUE}).")
    private String userColumn = Names.USUAL.userColumn();

    @Option(names = "--device-column", paramLabel = "NAME", description = "In both tables (default: ${DEFAULT-VALUE}).")
    private String deviceColumn = Names.USUAL.deviceColumn();

    @Option(
            names = "--time-column",
            paramLabel = "NAME",
            description = "A TIMESTAMP, or epoch milliseconds (default: event_time or ts).")
    private @Nullable String timeColumn;

    @Option(
            names = "--event-column",
            paramLabel = "NAME",
            description = "The type of an event (default: event_name or event_type).")
    private @Nullable String eventColumn;

    @Option(
            names = "--text-column",
            paramLabel = "NAME",
            description = "What is searched for words (default: message, msg, text, line or body).")
    private @Nullable String textColumn;

    @Option(
            names = "--facet-columns",
            paramLabel = "NAME",
            split = ",",
            description = "Whose commonest values a search shows (default: such as level, service or status).")
    private List<String> facetColumns = new ArrayList<>();

    private final Screen screen;
    private final OrderlyExit exit;

    ExploreCommand(Screen screen, OrderlyExit exit) {
        this.screen = screen;
        this.exit = exit;
    }

    @Override
    public Integer call() throws IOException {
        if (port < 0 || port > HIGHEST_PORT) {
            throw new TarnException(ErrorKind.INVALID_SETTING, "--port takes 0 to 65535.");
        }
        Names names = new Names(
                logTable, deviceTable, userColumn, deviceColumn, timeColumn, eventColumn, textColumn, facetColumns);
        try (Tarn tarn = engine.builder().set("read_only", true).open();
                Explorer explorer = new Explorer(tarn, names, port)) {
            screen.say("The explorer is at %s. Ctrl-C stops it.".formatted(explorer.address()));
            exit.awaitSignal();
        } catch (BindException e) {
            throw new TarnException(
                    ErrorKind.IO,
                    "Cannot listen on port %d: %s. Choose another with --port.".formatted(port, e.getMessage()),
                    e);
        }
        return 0;
    }
}
