package dev.tarn.jmh.states;

import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.LakeFiles;
import dev.tarn.jmh.results.Results;
import dev.tarn.jmh.results.State;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose engines, and what each state means for them. */
public final class EngineOptions {
    private static final List<String> VECTOR_API = List.of("--add-modules=jdk.incubator.vector");
    private static final String DISABLE = "disable";
    private static final int WARM_UPS = 3;
    private static final int WARM_LOOKUPS = 500;

    /** A guided lookup opens few files, so it takes many users before DuckDB has cached every footer. */
    private static final int GUIDED_WARM_UPS = 100;

    @Option(names = "--threads", paramLabel = "N", description = "Threads for each engine (${DEFAULT-VALUE}).")
    private int threads = Runtime.getRuntime().availableProcessors();

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting for Tarn.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--jvm-flag", paramLabel = "FLAG", description = "A flag for Tarn's JVMs, in every state.")
    private List<String> flags = new ArrayList<>();

    @Option(
            names = "--baseline",
            paramLabel = "CLASSPATH",
            description = "Also time another build of Tarn. In its checkout, ./tarn classpath prints this.")
    private @Nullable String baseline;

    @Option(
            names = "--versus",
            paramLabel = "NAME=VALUE",
            description = "In DuckDB's place, time a second Tarn with this setting.")
    private Map<String, String> versus = new LinkedHashMap<>();

    @Option(names = "--only-tarn", description = "Leave out DuckDB, and so the check of rows against it.")
    private boolean onlyTarn;

    @Option(
            names = "--warm-ups",
            paramLabel = "N",
            description = "Runs of each query before it is timed, in place of the number that a state has.")
    private @Nullable Integer warmUps;

    public void check() {
        if (threads <= 0 || (warmUps != null && warmUps < 0)) {
            throw new IllegalArgumentException("--threads must be positive, and --warm-ups must not be negative.");
        }
    }

    public boolean hasDuckDb() {
        return !onlyTarn && versus.isEmpty();
    }

    /** Returns the engines of a state, with Tarn first. */
    List<Contender> contenders(PreparedWorkload workload, State state) {
        List<Contender> all = new ArrayList<>();
        all.add(tarn(Results.TARN, ClassPaths.tarn(), Map.of(), workload, state));
        if (!versus.isEmpty()) {
            all.add(tarn("Tarn with " + versus, ClassPaths.tarn(), versus, workload, state));
        }
        if (hasDuckDb()) {
            all.add(duckDb("", null, null, workload, state));
            if (state != State.FIRST && workload.guide() != null) {
                all.add(duckDb(" handed the files, query 1", null, workload.guide(), workload, state));
            }
            if (state == State.WARM && workload.database() != null) {
                all.add(duckDb(" on its own tables", workload.database(), null, workload, state));
            }
        }
        if (baseline != null) {
            all.add(tarn(Results.BASELINE, baseline, Map.of(), workload, state));
        }
        return all;
    }

    private Contender tarn(
            String name, String classPath, Map<String, String> more, PreparedWorkload workload, State state) {
        Map<String, String> properties = new LinkedHashMap<>(Map.of("threads", String.valueOf(threads)));
        if (state != State.FIRST) {
            properties.put("query_cache", "false");
        }
        properties.putAll(settings);
        properties.putAll(more);
        if (state == State.UNCACHED) {
            properties.merge(
                    DISABLE,
                    workload.hasLookups() ? "page_cache,row_index" : "page_cache",
                    (asked, own) -> asked + "," + own);
        }
        boolean warm = state == State.WARM;
        return new Contender(
                name,
                classPath,
                Stream.concat(warm ? VECTOR_API.stream() : Stream.empty(), flags.stream())
                        .toList(),
                workload.warehouse(),
                "jdbc:tarn:" + workload.warehouse().toAbsolutePath(),
                properties,
                workload.setup(),
                warmUps(state, warm ? WARM_UPS + 1 : WARM_UPS),
                warmUps(state, warm ? WARM_LOOKUPS : WARM_UPS),
                null);
    }

    /** DuckDB is the same in the uncached and the warm state. */
    private Contender duckDb(
            String variety,
            @Nullable Path database,
            @Nullable LakeFiles guide,
            PreparedWorkload workload,
            State state) {
        List<String> setup = new ArrayList<>(List.of("SET threads = " + threads));
        if (database == null) {
            if (state != State.FIRST) {
                setup.add("SET parquet_metadata_cache = true");
            }
            setup.addAll(workload.views());
        }
        setup.addAll(workload.setup());
        return new Contender(
                JdbcEngine.DUCKDB + variety,
                ClassPaths.duckDb(),
                List.of(),
                database == null ? workload.peersWarehouse() : database,
                "jdbc:duckdb:" + (database == null ? "" : database),
                database == null ? Map.of() : Map.of("duckdb.read_only", "true"),
                setup,
                warmUps(state, WARM_UPS),
                warmUps(state, guide == null ? WARM_UPS : GUIDED_WARM_UPS),
                guide);
    }

    private int warmUps(State state, int usual) {
        return state == State.FIRST ? 0 : Objects.requireNonNullElse(warmUps, usual);
    }
}
