package dev.tarn.jmh.suite;

import dev.tarn.jmh.engine.Decompressor;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.LakeTables;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.paimon.catalog.Catalog;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "floor",
        description = "Times a scan of every stored column of the app log, beside merely decompressing its pages.")
public final class FloorSuite implements Callable<Integer> {
    @Mixin
    private final Comparison comparison = new Comparison();

    @Override
    @SuppressWarnings("try") // Paimon's catalog declares that closing throws any exception.
    public Integer call() throws Exception {
        BenchmarkLake lake = comparison.fullLake();
        comparison.settings.putIfAbsent("disable", "page_cache");
        ExecutorService threads = Executors.newFixedThreadPool(comparison.threads);
        try (Catalog catalog = lake.openCatalog();
                JdbcEngine tarn = JdbcEngine.tarn(lake, comparison.threads, comparison.settings)) {
            Decompressor floor = new Decompressor(catalog.getTable(LakeTables.APP_LOG), threads);
            comparison.run("scan", floor.sql(), tarn, List.of(floor), 1);
        } finally {
            threads.shutdownNow();
        }
        return comparison.finish();
    }
}
