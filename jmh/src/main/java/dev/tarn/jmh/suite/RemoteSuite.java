package dev.tarn.jmh.suite;

import dev.tarn.Profile;
import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.jmh.engine.JdbcEngine;
import dev.tarn.jmh.engine.Renamed;
import dev.tarn.jmh.engine.SlowLink;
import dev.tarn.jmh.harness.Comparison;
import dev.tarn.jmh.harness.Workload;
import dev.tarn.jmh.lake.BenchmarkLake;
import dev.tarn.jmh.lake.LakeSize;
import dev.tarn.jmh.lake.LakeTables;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "remote",
        description =
                "Copies the clustered lake to an S3 store, delays each request, and times warm queries beside the same on local disk.")
public final class RemoteSuite implements Callable<Integer> {
    private static final int COLD_USERS = 9;
    /** Long enough that all the requests of one round are made before the first is answered. */
    private static final Duration COUNTING_DELAY = Duration.ofSeconds(1);

    @Option(
            names = "--s3-endpoint",
            required = true,
            paramLabel = "URL",
            description = "A store on this machine, as http://127.0.0.1:PORT.")
    private URI endpoint = URI.create("");

    @Option(
            names = "--location",
            required = true,
            paramLabel = "s3://BUCKET/PREFIX",
            description = "Where the copy is kept.")
    private String location = "";

    @Option(names = "--delay", paramLabel = "MS", description = "Added to each request (${DEFAULT-VALUE}).")
    private int delayMillis = 30;

    @Option(
            names = "--workload",
            paramLabel = Workload.LABEL,
            description = "Other queries on the lake, in place of the three lookups.")
    private @Nullable String workload;

    @Mixin
    private final Comparison comparison = new Comparison();

    private final int users = LakeSize.of(LakeSize.FULL_EVENTS).users();

    @Override
    public Integer call() throws Exception {
        Path lake = comparison.clusteredLake();
        List<String> queries = Workload.named(workload, Workload.lookup());
        try (Tarn local = Tarn.open(lake)) {
            local.execute("CALL sys.replicate(target => ?, s3_endpoint => ?)", location, endpoint.toString());
        }
        try (SlowLink link = new SlowLink(endpoint, Duration.ofMillis(delayMillis))) {
            Map<String, String> settings = new LinkedHashMap<>(comparison.settings);
            settings.put("s3_endpoint", link.endpoint());
            if (workload == null) {
                measureCold(queries.get(0), link, settings);
            }
            settings.put("cache_dir", lake + "-cache");
            try (Tarn tarn = open(settings)) {
                tarn.execute("CACHE SELECT * FROM " + LakeTables.APP_LOG.getFullName());
                tarn.execute("CACHE SELECT * FROM " + LakeTables.USER_DEVICE.getFullName());
            }
            measureRestarted(queries, link, settings);
            settings.put("max_staleness", "1h");
            try (JdbcEngine remote = JdbcEngine.tarn(location, comparison.threads, settings);
                    JdbcEngine local = JdbcEngine.tarn(lake, comparison.threads, comparison.settings)) {
                for (int number = 1; number <= queries.size(); number++) {
                    comparison.runInTurns(
                            String.valueOf(number),
                            queries.get(number - 1),
                            remote,
                            new Renamed("Tarn on local disk", local, true),
                            users);
                }
            }
        }
        return comparison.finish();
    }

    /** For each user a new engine reads the manifests and plans the query, but reads no data file of the log. */
    private void measureCold(String sql, SlowLink link, Map<String, String> settings) {
        List<Integer> rounds = new ArrayList<>();
        List<Profile> timed = new ArrayList<>();
        for (int user : new Random(0).ints(2L * COLD_USERS, 0, users).toArray()) {
            try (Tarn tarn = open(settings)) {
                link.setDelay(Duration.ZERO);
                tarn.execute("SELECT * FROM sys.cached_files");
                tarn.execute("SET disable = 'block_cache,footer_cache,page_cache'");
                run(tarn, sql, users);
                tarn.execute("RESET disable");
                boolean counting = rounds.size() < COLD_USERS;
                link.setDelay(counting ? COUNTING_DELAY : Duration.ofMillis(delayMillis));
                link.takeRounds();
                Profile profile = run(tarn, sql, user);
                if (counting) {
                    rounds.add(link.takeRounds());
                } else {
                    timed.add(profile);
                }
            }
        }
        comparison.note(String.format(
                Locale.ROOT,
                "A first page with cold data, median of %d users: %d round trips with the check (most %d), %d data requests, %.1f MB, %d ms",
                COLD_USERS,
                median(rounds.stream().mapToLong(count -> count)),
                Collections.max(rounds),
                median(timed.stream().mapToLong(RemoteSuite::requests)),
                median(timed.stream()
                                .mapToLong(profile -> profile.scans().stream()
                                        .mapToLong(Profile.Scan::bytesFromSource)
                                        .sum()))
                        / 1e6,
                median(timed.stream().mapToLong(profile -> profile.elapsed().toMillis()))));
    }

    private void measureRestarted(List<String> queries, SlowLink link, Map<String, String> settings) {
        try (Tarn tarn = open(settings)) {
            long requests = queries.stream()
                    .mapToLong(sql -> requests(run(tarn, sql, 0)))
                    .sum();
            link.setDelay(COUNTING_DELAY);
            link.takeRounds();
            run(tarn, queries.get(0), 1);
            comparison.note("Data requests after a restart: %d. Round trips of a warm query with the check: %d."
                    .formatted(requests, link.takeRounds()));
            link.setDelay(Duration.ofMillis(delayMillis));
        }
    }

    private Tarn open(Map<String, String> settings) {
        Tarn.Builder builder =
                Tarn.builder(location).set("threads", comparison.threads).set("query_cache", false);
        settings.forEach(builder::set);
        return builder.open();
    }

    private static Profile run(Tarn tarn, String sql, int user) {
        try (Result result = tarn.query(sql.replace(":user", "'" + BenchmarkLake.userId(user) + "'"))) {
            result.forEach(row -> {});
            return result.profile();
        }
    }

    private static long requests(Profile profile) {
        return profile.scans().stream().mapToLong(Profile.Scan::requests).sum();
    }

    private static long median(LongStream values) {
        long[] sorted = values.sorted().toArray();
        return sorted[sorted.length / 2];
    }
}
