package dev.tarn.jmh.fork;

import static java.util.Objects.requireNonNull;

import dev.tarn.jmh.engine.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs a script pass by pass, and times each query from preparing it to fetching its last value. */
public final class ScriptRunner {
    private final Script script;
    private final Connection connection;
    private final Duration open;
    private final List<Outcome.Run> runs = new ArrayList<>();
    private @Nullable Instant firstRows;
    private int passes;

    ScriptRunner(Script script) throws SQLException {
        this.script = script;
        Properties properties = new Properties();
        properties.putAll(script.properties());
        long start = System.nanoTime();
        connection = DriverManager.getConnection(script.url(), properties);
        for (String sql : script.setup()) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            }
        }
        open = Duration.ofNanos(System.nanoTime() - start);
    }

    /** Runs a whole script with no harness around it. Takes the script's file and the outcome's. */
    public static void main(String[] arguments) throws IOException {
        Script script = Script.read(Path.of(arguments[0]));
        try {
            ScriptRunner runner = new ScriptRunner(script);
            while (runner.passes < script.passes().size()) {
                runner.runPass();
            }
            runner.finish(Path.of(arguments[1]));
        } catch (SQLException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    void runPass() throws SQLException {
        for (Script.Step step : script.passes().get(passes)) {
            long start = System.nanoTime();
            Answer answer;
            try {
                answer = Answer.fetch(connection, step.sql(), step.parameters());
            } catch (SQLException e) {
                // It has no cause, since the JVM that reports it may lack the engine's classes.
                throw new SQLException("Query %d: %s".formatted(step.query(), e.getMessage()));
            }
            Duration time = Duration.ofNanos(System.nanoTime() - start);
            if (firstRows == null) {
                firstRows = Instant.now();
            }
            if (passes >= script.warmUps()) {
                runs.add(new Outcome.Run(time, answer));
            }
        }
        passes++;
    }

    void finish(Path outcome) throws IOException, SQLException {
        new Outcome(open, requireNonNull(firstRows), peakKibibytes(), runs).write(outcome);
        connection.close();
    }

    private static @Nullable Long peakKibibytes() throws IOException {
        Path status = Path.of("/proc/self/status");
        if (!Files.exists(status)) {
            return null;
        }
        Matcher mark = Pattern.compile("VmHWM:\\s*(\\d+) kB").matcher(Files.readString(status));
        return mark.find() ? Long.valueOf(mark.group(1)) : null;
    }
}
