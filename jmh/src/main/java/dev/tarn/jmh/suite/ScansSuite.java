package dev.tarn.jmh.suite;

import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.PaimonScan;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.LakeSize;
import dev.tarn.jmh.lake.ScanTables;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.utils.FileIOUtils;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "scans",
        description =
                "Reads every value of an uncompacted deduplicating table and of an ORC table, beside Paimon's reader.")
public final class ScansSuite implements Callable<Integer> {
    @Mixin
    private final Comparison comparison = new Comparison();

    @Option(names = "--events", paramLabel = "N", description = "The rows of each table (${DEFAULT-VALUE}).")
    private long events = 1_000_000;

    @Override
    @SuppressWarnings("try") // Paimon's catalog declares that closing throws any exception.
    public Integer call() throws Exception {
        comparison.check(events);
        BenchmarkLake lake = new BenchmarkLake(Files.createTempDirectory("tarn-scans"), LakeSize.of(events));
        ExecutorService readers = Executors.newFixedThreadPool(comparison.threads);
        try (Catalog catalog = lake.openCatalog()) {
            comparison.say("Writing the tables");
            ScanTables.write(lake);
            PaimonScan merged = new PaimonScan(catalog.getTable(ScanTables.DEDUPLICATE), readers);
            compare("merge", lake, merged, Map.of("disable", "merge_cache"));
            compare("again", lake, merged, Map.of());
            compare("orc", lake, new PaimonScan(catalog.getTable(ScanTables.ORC), readers), Map.of());
        } finally {
            readers.shutdownNow();
            FileIOUtils.deleteDirectory(lake.directory().toFile());
        }
        return comparison.finish();
    }

    private void compare(String label, BenchmarkLake lake, PaimonScan peer, Map<String, String> particular)
            throws SQLException, RunnerException {
        Map<String, String> settings = new HashMap<>(particular);
        settings.putAll(comparison.settings);
        try (JdbcEngine tarn = JdbcEngine.tarn(lake, comparison.threads, settings)) {
            comparison.run(label, peer.sql(), tarn, List.of(peer), 1);
        }
    }
}
