package dev.tarn.jmh.suite;

import dev.tarn.jmh.engine.Answer;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.PaimonCopy;
import dev.tarn.jmh.engine.PaimonScan;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.ClusteredLake;
import dev.tarn.jmh.lake.LakeSize;
import dev.tarn.jmh.lake.LakeTables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.utils.FileIOUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "write",
        description =
                "Copies the lake's log once with Tarn, which also reads, sorts and syncs it, and with Paimon's writer, which only writes.")
@SuppressWarnings("try") // Paimon's catalog declares that closing throws any exception.
public final class WriteSuite implements Callable<Integer> {
    private static final Identifier PEER_TABLE = Identifier.create(LakeTables.DATABASE, "by_paimon");

    @Mixin
    private final Comparison comparison = new Comparison();

    @Option(names = "--lake", paramLabel = "DIRECTORY", description = "Where the lake is kept (${DEFAULT-VALUE}).")
    private Path directory = BenchmarkLake.defaultDirectory();

    @Option(names = "--events", paramLabel = "N", description = "The lake's size (${DEFAULT-VALUE}).")
    private long events = LakeSize.FULL_EVENTS;

    @Override
    public Integer call() throws Exception {
        comparison.check(events);
        BenchmarkLake stock = new BenchmarkLake(directory, LakeSize.of(events));
        stock.ensureBuilt(comparison::say);
        BenchmarkLake scratch = new BenchmarkLake(Files.createTempDirectory("tarn-write"), stock.size());
        try (Catalog sources = stock.openCatalog();
                Catalog targets = scratch.openCatalog()) {
            Table log = sources.getTable(LakeTables.APP_LOG);
            double ourMillis = comparison.announceWrite("Tarn", events, copyWithTarn(stock, scratch));
            Answer ours = totals(scratch, targets.getTable(LakeTables.APP_LOG));

            for (Peer peer : peers()) {
                comparison.warmUp(() -> timePaimon(peer, log, Map.of("hh", "10", "event_type", "click"), targets));
                double theirMillis =
                        comparison.announceWrite(peer.name(), events, timePaimon(peer, log, Map.of(), targets));
                Answer theirs = totals(scratch, targets.getTable(PEER_TABLE));
                if (!ours.matches(theirs)) {
                    throw new IllegalStateException(
                            "The copies differ: %s and %s".formatted(ours.rows(), theirs.rows()));
                }
                comparison.add("write", ourMillis, peer.name(), theirMillis);
            }
        } finally {
            FileIOUtils.deleteDirectory(scratch.directory().toFile());
        }
        return comparison.finish();
    }

    /** @param writerOf says which of a partition's writers gets a bucket */
    private record Peer(String name, IntUnaryOperator writerOf) {}

    /** As a job runs it, a writer has many buckets, and buffers their rows. Handed one bucket at a time, it has no need to. */
    private List<Peer> peers() {
        return List.of(
                new Peer("Paimon's writer", bucket -> bucket % comparison.threads),
                new Peer("Paimon, bucket by bucket", bucket -> bucket));
    }

    /** The engine is closed again, so that its caches take none of the heap that Paimon's buffers need. */
    private Duration copyWithTarn(BenchmarkLake stock, BenchmarkLake scratch) throws Exception {
        ClusteredLake copy = new ClusteredLake(scratch.directory(), stock);
        try (JdbcEngine tarn = JdbcEngine.tarn(scratch, comparison.threads, comparison.settings)) {
            tarn.execute("CREATE DATABASE " + LakeTables.DATABASE);
            comparison.warmUp(() -> timeTarn(tarn, copy.copyLog("*/hh=10/*/*/event_type=click/*")));
            return timeTarn(tarn, copy.copyLog("**"));
        }
    }

    private static Duration timeTarn(JdbcEngine tarn, String statement) throws SQLException {
        tarn.execute("DROP TABLE IF EXISTS " + LakeTables.APP_LOG.getFullName());
        long start = System.nanoTime();
        tarn.execute(statement);
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private Duration timePaimon(Peer peer, Table log, Map<String, String> partitions, Catalog targets)
            throws Exception {
        targets.dropTable(PEER_TABLE, true);
        targets.createTable(PEER_TABLE, LakeTables.appLog(), false);
        Table target = PaimonCopy.onThreads(targets.getTable(PEER_TABLE), comparison.threads);
        Map<List<Object>, List<DataSplit>> byWriter =
                log.newReadBuilder().withPartitionFilter(partitions).newScan().plan().splits().stream()
                        .map(DataSplit.class::cast)
                        .collect(Collectors.groupingBy(split ->
                                List.of(split.partition(), peer.writerOf().applyAsInt(split.bucket()))));
        return new PaimonCopy(log, target, comparison.threads).run(byWriter.values());
    }

    private Answer totals(BenchmarkLake scratch, Table table) throws Exception {
        try (JdbcEngine tarn = JdbcEngine.tarn(scratch, comparison.threads, comparison.settings)) {
            return tarn.prepare(PaimonScan.sums(table), 0).call();
        }
    }
}
