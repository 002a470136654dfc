package dev.tarn.jmh.suite;

import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.LakeSize;
import dev.tarn.jmh.lake.TpchLake;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tpch", description = "Runs the 22 queries of TPC-H beside DuckDB, on tables that Tarn wrote.")
public final class TpchSuite implements Callable<Integer> {
    @Mixin
    private final Comparison comparison = new Comparison();

    @Option(names = "--scale", paramLabel = "N", description = "The scale factor (${DEFAULT-VALUE}).")
    private double scale = 1;

    @Option(names = "--query", paramLabel = "N", split = ",", description = "Run only these queries.")
    private List<Integer> chosen = new ArrayList<>();

    @Option(
            names = "--lakes",
            paramLabel = "DIRECTORY",
            description = "Where the tables of each scale are kept (${DEFAULT-VALUE}).")
    private Path directory = BenchmarkLake.defaultDirectory().resolveSibling("tpch");

    @Override
    public Integer call() throws Exception {
        comparison.check(LakeSize.FULL_EVENTS);
        TpchLake lake = new TpchLake(directory.resolve("scale-" + scale), scale);
        lake.ensureBuilt(comparison::say);
        List<String> scripts = TpchLake.scripts();
        try (JdbcEngine tarn = JdbcEngine.tarn(lake.directory(), comparison.threads, comparison.settings);
                JdbcEngine duckDb = JdbcEngine.duckDb(lake.tables(), comparison.threads)) {
            for (int number = 1; number <= scripts.size(); number++) {
                if (chosen.isEmpty() || chosen.contains(number)) {
                    List<String> statements = Workload.queries(scripts.get(number - 1));
                    for (String view : statements.subList(0, statements.size() - 1)) {
                        tarn.execute(view);
                        duckDb.execute(view);
                    }
                    comparison.run(
                            String.valueOf(number), statements.get(statements.size() - 1), tarn, List.of(duckDb), 1);
                }
            }
        }
        return comparison.finish();
    }
}
