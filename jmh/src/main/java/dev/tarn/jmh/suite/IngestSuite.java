package dev.tarn.jmh.suite;

import dev.tarn.Ingest;
import dev.tarn.Result;
import dev.tarn.Row;
import dev.tarn.Tarn;
import dev.tarn.jmh.engine.PaimonCopy;
import dev.tarn.jmh.engine.PaimonStream;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.ClusteredLake;
import dev.tarn.jmh.lake.EventStream;
import dev.tarn.jmh.lake.LakeSize;
import dev.tarn.jmh.lake.LakeTables;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.utils.FileIOUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "ingest",
        description =
                "Streams events into the log, and as upserts into a primary-key table, with Tarn and with Paimon's streaming writer. Then measures Tarn's freshness, and its skew when device ids are missing.")
@SuppressWarnings("try") // Paimon's catalog declares that closing throws any exception.
public final class IngestSuite implements Callable<Integer> {
    private static final String LOG = LakeTables.APP_LOG.getFullName();
    private static final Identifier PEER_TABLE = Identifier.create(LakeTables.DATABASE, "by_paimon");
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final long WARM_UP_EVENTS = 1_000_000;
    private static final int DEVICE_COLUMN = 2;

    @Mixin
    private final Comparison comparison = new Comparison();

    @Option(names = "--events", paramLabel = "N", description = "How many to write at full speed (${DEFAULT-VALUE}).")
    private long count = 5_000_000;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Events a second while freshness is measured, for twice --seconds (${DEFAULT-VALUE}).")
    private int rate = 20_000;

    @Option(names = "--only-tarn", description = "Leave out Paimon's writer.")
    private boolean onlyTarn;

    @Option(names = "--part", split = ",", description = "Some of ${COMPLETION-CANDIDATES}.")
    private Set<Part> parts = EnumSet.allOf(Part.class);

    enum Part {
        INGEST,
        UPSERT,
        SKEW,
        FRESHNESS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final EventStream events = new EventStream();

    @Override
    public Integer call() throws Exception {
        comparison.check(count);
        BenchmarkLake scratch = new BenchmarkLake(Files.createTempDirectory("tarn-ingest"), LakeSize.of(count));
        try {
            try (Tarn tarn = open(scratch, "off")) {
                tarn.execute("CREATE DATABASE " + LakeTables.DATABASE);
                if (parts.contains(Part.INGEST)) {
                    compareSpeed(Part.INGEST, ClusteredLake.createLog(), LakeTables.appLog(), tarn, scratch);
                }
                if (parts.contains(Part.UPSERT)) {
                    compareSpeed(
                            Part.UPSERT, ClusteredLake.createLatestByPage(), LakeTables.latestByPage(), tarn, scratch);
                }
                if (parts.contains(Part.SKEW)) {
                    measureSkew(tarn);
                }
            }
            if (parts.contains(Part.FRESHNESS)) {
                try (Tarn tarn = open(scratch, "10s")) {
                    measureFreshness(tarn);
                }
            }
        } finally {
            FileIOUtils.deleteDirectory(scratch.directory().toFile());
        }
        return comparison.finish();
    }

    private Tarn open(BenchmarkLake scratch, String maintenance) {
        return comparison
                .builder(scratch.directory())
                .set("maintenance_interval", maintenance)
                .open();
    }

    private static Ingest.Builder afresh(Tarn tarn, String create) {
        tarn.execute("DROP TABLE IF EXISTS " + LOG);
        tarn.execute(create);
        return tarn.ingest("bench");
    }

    private void compareSpeed(Part part, String create, Schema peer, Tarn tarn, BenchmarkLake scratch)
            throws Exception {
        comparison.warmUp(() -> timeTarn(tarn, create, Math.min(count, WARM_UP_EVENTS)));
        double ours = comparison.announceWrite("Tarn", count, timeTarn(tarn, create, count));
        if (onlyTarn) {
            return;
        }
        try (Catalog catalog = scratch.openCatalog()) {
            comparison.warmUp(() -> timePaimon(catalog, peer, Math.min(count, WARM_UP_EVENTS)));
            double theirs =
                    comparison.announceWrite("Paimon's streaming writer", count, timePaimon(catalog, peer, count));
            if (!Objects.equals(totals(tarn, LOG), totals(tarn, PEER_TABLE.getFullName()))) {
                throw new IllegalStateException("The two writers wrote different rows.");
            }
            comparison.add(part.toString(), ours, "Paimon's streaming writer", theirs);
        }
    }

    private Duration timeTarn(Tarn tarn, String create, long rows) {
        Ingest.Builder builder = afresh(tarn, create).into(LOG).set("freshness", INTERVAL);
        long start = System.nanoTime();
        try (Ingest ingest = builder.start()) {
            for (long id = 0; id < rows; id++) {
                ingest.appendAt("events", id, events.forTarn(id));
            }
        }
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private Duration timePaimon(Catalog catalog, Schema schema, long rows) throws Exception {
        catalog.dropTable(PEER_TABLE, true);
        catalog.createTable(PEER_TABLE, schema, false);
        PaimonStream stream = new PaimonStream(
                PaimonCopy.onThreads(catalog.getTable(PEER_TABLE), comparison.threads), events, comparison.threads);
        long start = System.nanoTime();
        stream.run(rows, INTERVAL);
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private static @Nullable String totals(Tarn tarn, String table) {
        String columns = String.join(", ", LakeTables.appLog().rowType().getFieldNames());
        return first(tarn, "SELECT count(*) || ' ' || bit_xor(hash(%s)) FROM %s".formatted(columns, table))
                .getString(0);
    }

    private void measureSkew(Tarn tarn) {
        comparison.note(String.format(
                Locale.ROOT,
                "With 30%% NULL device ids, the largest bucket has %.2f times the mean's rows, and %.2f without scatter_id",
                skew(tarn, "scatter_id(device_id)"),
                skew(tarn, "device_id")));
    }

    private double skew(Tarn tarn, String device) {
        List<String> columns = new ArrayList<>(LakeTables.appLog().rowType().getFieldNames());
        columns.set(DEVICE_COLUMN, device);
        SplittableRandom random = new SplittableRandom(1);
        try (Ingest ingest = afresh(tarn, ClusteredLake.createLog())
                .pipeline("INSERT INTO %s SELECT %s FROM incoming".formatted(LOG, String.join(", ", columns)))
                .start()) {
            for (long id = 0; id < Math.min(count, 500_000); id++) {
                @Nullable Object[] values = events.forTarn(id);
                values[DEVICE_COLUMN] = random.nextInt(10) < 3 ? null : values[DEVICE_COLUMN];
                ingest.append(values);
            }
        }
        return first(tarn, "SELECT bucket_skew FROM " + LOG + "$health").getDouble(0);
    }

    /** A row's delay runs from when it was due to be sent, even if back-pressure held it up, until a query counts it. */
    private void measureFreshness(Tarn tarn) {
        int total = (int) Math.max(1, rate * 2 * comparison.seconds);
        int[] delayMillis = new int[total];
        try (Ingest ingest = afresh(tarn, ClusteredLake.createLog())
                .into(LOG)
                .set("freshness", "1s")
                .start()) {
            long start = System.nanoTime();
            LongUnaryOperator due = id -> start + id * 1_000_000_000 / rate;
            CompletableFuture<Void> sending =
                    CompletableFuture.runAsync(() -> send(ingest, total, due), work -> new Thread(work).start());
            for (int seen = 0;
                    seen < total
                            && !sending.isCompletedExceptionally()
                            && !ingest.status().hasFailed();
                    LockSupport.parkNanos(50_000_000)) {
                long visible = first(tarn, "SELECT count(*) FROM " + LOG).getLong(0);
                for (long now = System.nanoTime(); seen < visible; seen++) {
                    delayMillis[seen] = (int) ((now - due.applyAsLong(seen)) / 1_000_000);
                }
            }
            sending.join();
        }
        Arrays.sort(delayMillis);
        comparison.note(String.format(
                Locale.ROOT,
                "At %,d rows a second and a freshness of 1 s, half were visible in %,d ms, 99%% of rows in %,d ms and all in %,d ms. Compaction left %s files a bucket.",
                rate,
                delayMillis[total / 2],
                delayMillis[(int) (total * 0.99)],
                delayMillis[total - 1],
                first(tarn, "SELECT round(mean_files_per_bucket) FROM " + LOG + "$health")
                        .getString(0)));
    }

    private void send(Ingest ingest, int total, LongUnaryOperator due) {
        for (int id = 0; id < total; id++) {
            while (due.applyAsLong(id) - System.nanoTime() > 0) {
                LockSupport.parkNanos(2_000_000);
            }
            ingest.appendAt("events", id, events.forTarn(id));
        }
    }

    private static Row first(Tarn tarn, String sql) {
        try (Result result = tarn.query(sql)) {
            return result.iterator().next();
        }
    }
}
