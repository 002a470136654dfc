package dev.tarn.jmh.suite;

import dev.tarn.jmh.engine.Answer;
import dev.tarn.jmh.engine.Engine;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.LakeFiles;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.lake.BenchmarkLake;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "events",
        description =
                "Times a funnel, retention and top paths, beside the fastest of several plain wordings on DuckDB.")
public final class EventsSuite implements Callable<Integer> {
    @Option(names = "--clustered", description = "Give Tarn the copy of the lake that it wrote itself.")
    private boolean clustered;

    @Option(names = "--only-tarn", description = "Leave out DuckDB, and so the check of rows.")
    private boolean onlyTarn;

    @Mixin
    private final Comparison comparison = new Comparison();

    /** An engine that answers every query with another wording of it. */
    private record Reworded(Engine engine, String wording) implements Engine {
        @Override
        public String name() {
            return engine.name();
        }

        @Override
        public Callable<Answer> prepare(String sql, int user) throws Exception {
            return engine.prepare(wording, user);
        }
    }

    @Override
    public Integer call() throws Exception {
        BenchmarkLake lake = comparison.fullLake();
        Path ours = clustered ? comparison.clusteredLake() : lake.directory();
        try (JdbcEngine tarn = JdbcEngine.tarn(ours, comparison.threads, comparison.settings);
                JdbcEngine duckDb = JdbcEngine.duckDb(LakeFiles.of(lake).tables(), comparison.threads)) {
            // Otherwise it takes these ASOF joins for tiny ones, and runs them for many minutes as nested loops.
            duckDb.execute("SET asof_loop_join_threshold = 0");
            int number = 0;
            for (List<String> wordings : Workload.events()) {
                List<Engine> compared =
                        onlyTarn ? List.of() : List.of(fastest(duckDb, wordings.subList(1, wordings.size())));
                comparison.run(String.valueOf(++number), wordings.get(0), tarn, compared, 1);
            }
        }
        return comparison.finish();
    }

    private Engine fastest(Engine engine, List<String> wordings) throws Exception {
        NavigableMap<Long, String> byTime = new TreeMap<>();
        for (String wording : wordings) {
            long start = System.nanoTime();
            engine.prepare(wording, 0).call();
            long nanos = System.nanoTime() - start;
            byTime.put(nanos, wording);
            comparison.say(
                    "%s, wording %d: %d ms".formatted(engine.name(), wordings.indexOf(wording) + 1, nanos / 1_000_000));
        }
        return new Reworded(engine, byTime.firstEntry().getValue());
    }
}
