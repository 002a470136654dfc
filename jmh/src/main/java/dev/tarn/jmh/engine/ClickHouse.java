package dev.tarn.jmh.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** ClickHouse, as npm's {@code chdb} in a Node process. That process times each query, so the pipe is not counted. */
public final class ClickHouse implements Engine, AutoCloseable {
    private final Process process;
    private final Writer requests;
    private final BufferedReader replies;

    private ClickHouse(Process process) {
        this.process = process;
        this.requests = process.outputWriter(UTF_8);
        this.replies = process.inputReader(UTF_8);
    }

    /** Returns the package within a directory where {@code npm install chdb} was run. */
    public static Path find(Path installed) {
        Path chdb = installed.resolve("node_modules/chdb").toAbsolutePath();
        if (!Files.isDirectory(chdb)) {
            throw new IllegalArgumentException(
                    "There is no %s. Run npm install chdb in %s.".formatted(chdb, installed));
        }
        return chdb;
    }

    public static ClickHouse open(Path chdb, Path database, int threads) throws IOException {
        ClickHouse engine = new ClickHouse(new ProcessBuilder(
                        "node",
                        "--eval",
                        script(),
                        chdb.toString(),
                        database.toAbsolutePath().toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start());
        try {
            engine.query(
                    "SET max_threads = %d, use_query_condition_cache = 0, session_timezone = 'UTC'".formatted(threads));
        } catch (IOException e) {
            engine.process.destroy();
            throw e;
        }
        return engine;
    }

    private static String script() throws IOException {
        try (InputStream in = requireNonNull(ClickHouse.class.getResourceAsStream("clickhouse.js"))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Override
    public String name() {
        return "ClickHouse";
    }

    @Override
    public Callable<Answer> prepare(String sql, int user) {
        return () -> query(sql);
    }

    /** Knows integers and timestamps. It leaves any other value as text, with its escapes. */
    public Answer query(String sql) throws IOException {
        requests.write(sql.replace('\n', ' ') + '\n');
        requests.flush();
        String head = readLine();
        if (head.startsWith("!")) {
            throw new IOException("ClickHouse failed:" + head.substring(1));
        }
        String[] nanosAndLines = head.split(" ", -1);
        List<String[]> lines = new ArrayList<>();
        for (int left = Integer.parseInt(nanosAndLines[1]); left > 0; left--) {
            lines.add(readLine().split("\t", -1));
        }
        return new Answer(
                lines.stream().skip(2).map(cells -> row(cells, lines.get(1))).toList(),
                Duration.ofNanos(Long.parseLong(nanosAndLines[0])));
    }

    private String readLine() throws IOException {
        String line = replies.readLine();
        if (line == null) {
            throw new IOException("ClickHouse's process has ended.");
        }
        return line;
    }

    private static List<@Nullable Object> row(String[] cells, String[] types) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int i = 0; i < cells.length; i++) {
            if (types[i].startsWith("DateTime")) {
                row.add(LocalDateTime.parse(cells[i].replace(' ', 'T')));
            } else {
                row.add(types[i].matches("U?Int\\d+") ? Long.valueOf(cells[i]) : cells[i]);
            }
        }
        return row;
    }

    /** Waits for the process, which locks the database until it ends. */
    @Override
    public void close() throws IOException {
        requests.close();
        process.onExit().join();
    }
}
