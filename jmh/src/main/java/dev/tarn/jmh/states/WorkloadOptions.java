package dev.tarn.jmh.states;

import dev.tarn.jmh.engine.DuckDbTables;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.LakeFiles;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.ClusteredLake;
import dev.tarn.jmh.lake.LakeSize;
import dev.tarn.jmh.lake.ServiceLog;
import dev.tarn.jmh.lake.TpchLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The options that choose workloads, and the writing of their tables. */
public final class WorkloadOptions {
    private static final String TPCH = "tpch";
    private static final Pattern NAMES_BODY = Pattern.compile("(?i)\\bbody\\b");
    private static final String WITH_VARIANT =
            "id, ts, service, host, level, trace_id, user_id, client_ip, url, status, latency_ms, price, message, parse_json(body) AS body, labels, tags, client";

    @Option(
            names = "--workload",
            paramLabel = Workload.LABEL,
            split = ",",
            description =
                    "Any of lookup, analytics and service, which are the default, dashboard, service-extra, quadratic, tpch, and files of queries on the app log or the service log.")
    private List<String> names = List.of("lookup", "analytics", "service");

    @Option(names = "--query", paramLabel = "N", split = ",", description = "Run only these queries, counted from 1.")
    private List<Integer> chosen = new ArrayList<>();

    @Option(
            names = "--clustered",
            description =
                    "Give Tarn a copy of the app log that it wrote itself, sorted by device and time. The peers keep the stock layout.")
    private boolean clustered;

    @Option(
            names = "--variant",
            description =
                    "Give Tarn a service log whose body is a VARIANT, and ask only the questions that name body. DuckDB keeps the text.")
    private boolean variant;

    @Option(
            names = "--lake",
            paramLabel = "DIRECTORY",
            description = "Where the app log is kept (${DEFAULT-VALUE}). Other data is kept beside it.")
    private Path directory = BenchmarkLake.defaultDirectory();

    @Option(names = "--events", paramLabel = "N", description = "The app log's size (${DEFAULT-VALUE}).")
    private long events = LakeSize.FULL_EVENTS;

    @Option(names = "--rows", paramLabel = "N", description = "The service log's size (${DEFAULT-VALUE}).")
    private long rows = 3_000_000;

    @Option(names = "--scale", paramLabel = "N", description = "TPC-H's scale factor (${DEFAULT-VALUE}).")
    private double scale = 1;

    /** Returns a path beside the app log. */
    public Path beside(String name) {
        return directory.toAbsolutePath().normalize().resolveSibling(name);
    }

    /**
     * Writes whatever tables are missing, so that nothing is written between the timed runs.
     *
     * @param ownTables whether DuckDB is to have tables of its own, for analytics on the app log
     */
    public List<PreparedWorkload> prepare(Path scratch, boolean ownTables, Consumer<String> progress) throws Exception {
        if (events < LakeSize.FEWEST_EVENTS) {
            throw new IllegalArgumentException("--events must be at least %d.".formatted(LakeSize.FEWEST_EVENTS));
        }
        Map<String, Map<Integer, String>> all = new LinkedHashMap<>();
        for (String name : names) {
            all.put(name, queries(name));
        }
        List<PreparedWorkload> workloads = new ArrayList<>();
        for (Map.Entry<String, Map<Integer, String>> each : all.entrySet()) {
            String name = each.getKey();
            Map<Integer, String> queries = each.getValue();
            if (name.equals(TPCH)) {
                workloads.add(tpch(queries, progress));
            } else if (onServiceLog(queries.values())) {
                workloads.add(serviceLog(name, queries, scratch, progress));
            } else {
                workloads.add(appLog(name, queries, ownTables, progress));
            }
        }
        return workloads;
    }

    private Map<Integer, String> queries(String name) throws IOException {
        List<String> all = name.equals(TPCH) ? TpchLake.scripts() : Workload.named(name);
        Map<Integer, String> queries = new TreeMap<>();
        Workload.numbers(all, chosen).forEach(number -> queries.put(number, all.get(number - 1)));
        if (variant && onServiceLog(all)) {
            queries.values().removeIf(sql -> !NAMES_BODY.matcher(sql).find());
        }
        if (queries.isEmpty()) {
            throw new IllegalArgumentException("That leaves no query of %s to run.".formatted(name));
        }
        return queries;
    }

    private static boolean onServiceLog(Collection<String> queries) {
        return queries.stream().anyMatch(sql -> sql.toLowerCase(Locale.ROOT).contains(ServiceLog.TABLE));
    }

    private PreparedWorkload appLog(
            String name, Map<Integer, String> queries, boolean ownTables, Consumer<String> progress) throws Exception {
        BenchmarkLake lake = new BenchmarkLake(directory, LakeSize.of(events));
        lake.ensureBuilt(progress);
        Path warehouse = directory;
        if (clustered) {
            ClusteredLake copy = ClusteredLake.beside(lake);
            copy.ensureBuilt(progress);
            warehouse = copy.directory();
        }
        LakeFiles files = LakeFiles.of(lake);
        boolean analytics = queries.values().stream().noneMatch(JdbcEngine::namesUser);
        return new PreparedWorkload(
                clustered ? name + ", clustered" : name,
                queries,
                List.of(),
                warehouse,
                directory,
                DuckDbTables.views(files.tables()),
                lake.size().users(),
                ownTables && analytics ? DuckDbTables.database(lake, progress) : null,
                Workload.lookup().get(0).equals(queries.get(1)) ? files : null);
    }

    /** Tarn writes this table anew for each run, with default options. */
    private PreparedWorkload serviceLog(
            String name, Map<Integer, String> queries, Path scratch, Consumer<String> progress) throws Exception {
        Path text = scratch.resolve("text");
        Path ours = variant ? scratch.resolve("variant") : text;
        if (!Files.exists(text)) {
            Path log = new ServiceLog(beside("service-log"), rows).file(progress);
            progress.accept("Loading %,d rows".formatted(rows));
            ServiceLog.load(log, "*", text);
            if (variant) {
                ServiceLog.load(log, WITH_VARIANT, ours);
            }
        }
        return new PreparedWorkload(
                variant ? name + ", variant" : name,
                queries,
                List.of(),
                ours,
                text,
                DuckDbTables.views(List.of(ServiceLog.table(text))),
                0,
                null,
                null);
    }

    private PreparedWorkload tpch(Map<Integer, String> scripts, Consumer<String> progress) throws Exception {
        TpchLake lake = new TpchLake(beside(TPCH).resolve("scale-" + scale), scale);
        lake.ensureBuilt(progress);
        Map<Integer, String> queries = new TreeMap<>();
        List<String> setup = new ArrayList<>();
        scripts.forEach((number, script) -> {
            List<String> statements = Workload.queries(script);
            setup.addAll(statements.subList(0, statements.size() - 1));
            queries.put(number, statements.get(statements.size() - 1));
        });
        return new PreparedWorkload(
                TPCH,
                queries,
                setup,
                lake.directory(),
                lake.directory(),
                DuckDbTables.views(lake.tables()),
                0,
                null,
                null);
    }
}
