package dev.tarn.jmh.suite;

import dev.tarn.Profile;
import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.jmh.lake.BenchmarkLake;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** Counts the bytes of data files that a lookup reads when nothing is cached, footers included. */
final class ColdReads {
    private static final int USERS = 21;

    private ColdReads() {}

    /** Runs a query with one {@code :user} on a new engine for each of some users, and describes what it read. */
    static String measure(Path warehouse, String sql, int users, int threads, Map<String, String> settings) {
        long[] bytes = new Random(0)
                .ints(USERS, 0, users)
                .mapToLong(user -> {
                    Tarn.Builder builder = Tarn.builder(warehouse).set("threads", threads);
                    settings.forEach(builder::set);
                    try (Tarn tarn = builder.open();
                            Result result = tarn.query(sql.replace(":user", "?"), BenchmarkLake.userId(user))) {
                        result.forEach(row -> {});
                        return result.profile().scans().stream()
                                .mapToLong(Profile.Scan::bytesFromSource)
                                .sum();
                    }
                })
                .sorted()
                .toArray();
        return String.format(
                Locale.ROOT,
                "Read for a first page with cold caches, over %d users: median %.2f MB, most %.2f MB",
                USERS,
                bytes[USERS / 2] / 1e6,
                bytes[USERS - 1] / 1e6);
    }
}
