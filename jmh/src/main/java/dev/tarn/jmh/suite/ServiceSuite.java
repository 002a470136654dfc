package dev.tarn.jmh.suite;

import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.lake.LakeSize;
import dev.tarn.jmh.lake.ServiceLog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.paimon.table.Table;
import org.apache.paimon.utils.FileIOUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "service",
        description =
                "Asks everyday questions of the service log, beside DuckDB on the same files. Tarn writes those anew for each run, with default options.")
public final class ServiceSuite implements Callable<Integer> {
    private static final Pattern NAMES_BODY = Pattern.compile("(?i)\\bbody\\b");

    private static final String WITH_VARIANT =
            "id, ts, service, host, level, trace_id, user_id, client_ip, url, status, latency_ms, price, message, parse_json(body) AS body, labels, tags, client";

    @Mixin
    private final Comparison comparison = new Comparison();

    @Option(
            names = "--workload",
            paramLabel = Workload.LABEL,
            description = "The questions: service, service-extra or a file (${DEFAULT-VALUE}).")
    private String workload = "service";

    @Option(names = "--query", paramLabel = "N", split = ",", description = "Run only these queries, counted from 1.")
    private List<Integer> chosen = new ArrayList<>();

    @Option(
            names = "--variant",
            description =
                    "Give Tarn a table whose body is a VARIANT, and ask only the questions that name body. DuckDB keeps the text.")
    private boolean variant;

    @Option(names = "--rows", paramLabel = "N", description = "The log's size (${DEFAULT-VALUE}).")
    private long rows = 3_000_000;

    @Option(names = "--lake", paramLabel = "DIRECTORY", description = "Where the log is kept (${DEFAULT-VALUE}).")
    private Path directory = ServiceLog.defaultDirectory();

    @Override
    public Integer call() throws Exception {
        comparison.check(LakeSize.FULL_EVENTS);
        List<String> queries = Workload.named(workload);
        List<Integer> numbers = Workload.numbers(queries, chosen).stream()
                .filter(number ->
                        !variant || NAMES_BODY.matcher(queries.get(number - 1)).find())
                .toList();
        if (numbers.isEmpty()) {
            throw new IllegalArgumentException("That leaves no question to ask.");
        }
        Path log = new ServiceLog(directory, rows).file(comparison::say);
        Path scratch = Files.createTempDirectory("tarn-service");
        try {
            comparison.say("Loading %,d rows".formatted(rows));
            Table text = ServiceLog.load(log, "*", scratch.resolve("text"));
            if (variant) {
                ServiceLog.load(log, WITH_VARIANT, scratch.resolve("variant"));
            }
            compare(queries, numbers, scratch.resolve(variant ? "variant" : "text"), text);
        } finally {
            FileIOUtils.deleteDirectory(scratch.toFile());
        }
        return comparison.finish();
    }

    private void compare(List<String> queries, List<Integer> numbers, Path warehouse, Table text) throws Exception {
        try (JdbcEngine tarn = JdbcEngine.tarn(warehouse, comparison.threads, comparison.settings);
                JdbcEngine duckDb = JdbcEngine.duckDb(List.of(text), comparison.threads)) {
            // Otherwise the first questions would be timed on code that was compiled for them alone.
            for (int number : numbers) {
                tarn.query(queries.get(number - 1));
            }
            for (int number : numbers) {
                comparison.run(String.valueOf(number), queries.get(number - 1), tarn, List.of(duckDb), 1);
            }
        }
    }
}
