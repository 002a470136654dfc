package dev.tarn.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gives a table of some kind a seeded history with a secret in it, erases that in some way, and purges. */
public record Erasure(TableKind kind, Way way, long seed) {
    /** Where the secret lies, and the statement that erases it. */
    enum Way {
        DELETE("b", "DELETE FROM t WHERE b = '%s'"),
        DELETE_KEY("k", "DELETE FROM t WHERE k = '%s'"),
        DELETE_PARTITIONS_LAST_ROW("p", "DELETE FROM t WHERE p = '%s'"),
        UPDATE("b", "UPDATE t SET b = 'redacted' WHERE b = '%s'"),
        MERGE("b", "MERGE INTO t USING (VALUES ('%s')) s(b) ON t.b = s.b WHEN MATCHED THEN UPDATE SET b = 'redacted'"),
        OVERWRITE("k", "INSERT OVERWRITE t SELECT * FROM t WHERE k <> '%s'"),
        TRUNCATE("k", "TRUNCATE TABLE t"),
        DROP_PARTITION("p", "ALTER TABLE t DROP PARTITION (p = '%s')"),
        REPLACE("p", "CREATE OR REPLACE TABLE t PARTITIONED BY (seq) AS SELECT * FROM t WHERE p <> '%s'"),
        DROP_COLUMN("d", "ALTER TABLE t DROP COLUMN d"),
        DROP_MEMBER("r", "ALTER TABLE t DROP COLUMN r.gone");

        final String column;
        final String statement;

        Way(String column, String statement) {
            this.column = column;
            this.statement = statement;
        }

        String text() {
            return this == DROP_MEMBER ? "r.gone" : column;
        }

        boolean worksOn(TableKind kind) {
            boolean deletes = statement.startsWith("DELETE");
            return switch (kind.merging) {
                case FIRST -> !deletes && this != UPDATE && this != MERGE;
                case GROUPED -> !deletes;
                default -> true;
            };
        }
    }

    /** Returns every way on every kind. {@code -Dtarn.seed=N} tries other histories. */
    public static List<Erasure> all() {
        Random seeds = new Random(Long.getLong("tarn.seed", 1));
        return Stream.of(TableKind.values())
                .flatMap(kind -> Stream.of(Way.values())
                        .filter(way -> way.worksOn(kind))
                        .map(way -> new Erasure(kind, way, seeds.nextLong())))
                .toList();
    }

    /** Returns each way once, on a kind that the seed picks. */
    public static List<Erasure> sample() {
        List<Erasure> all = new ArrayList<>(all());
        Collections.shuffle(all, new Random(Long.getLong("tarn.seed", 1)));
        Set<Way> ways = EnumSet.noneOf(Way.class);
        return all.stream().filter(erasure -> ways.add(erasure.way())).toList();
    }

    /**
     * Checks that a search finds the secret after it is erased, and not after the purge, which leaves the rows as they are.
     *
     * @param search returns the files that have a text
     */
    public List<String> check(Tarn tarn, Function<String, List<String>> search) {
        Random random = new Random(seed);
        // It sorts last, and so is a maximum in statistics. Those keep 16 characters.
        String secret =
                "z" + Long.toHexString(random.nextLong() | Long.MIN_VALUE).substring(4);
        tarn.execute(kind.createStatement()
                .replaceFirst("nested .*, p INT, k INT", "p STRING, k STRING")
                .replace("b INT", "b STRING, d STRING, r ROW<kept INT, gone STRING>"));
        boolean indexed = random.nextInt(3) > 0 && !kind.createStatement().contains("file.format");
        if (indexed) {
            tarn.execute("CREATE INDEX words ON t (%s) USING INVERTED".formatted(way.text()));
        }
        int commits = 2 + random.nextInt(3);
        int secretAt = random.nextInt(commits);
        for (int commit = 0; commit < commits; commit++) {
            List<String> rows = new ArrayList<>();
            for (int count = 4 + random.nextInt(8); count > 0; count--) {
                rows.add(row(Map.of(), "k" + random.nextInt(12), commit, random));
            }
            if (commit == secretAt) {
                rows.add(row(Map.of(way.column, secret), "k5+", commit, random));
            }
            tarn.execute("INSERT INTO t VALUES " + String.join(", ", rows));
            if (random.nextInt(4) == 0) {
                tarn.execute("CALL sys.compact('default.t')");
            }
        }
        tarn.execute("ANALYZE TABLE t");
        assertThat(Probes.lines(tarn, "SELECT * FROM t")).anyMatch(row -> row.contains(secret));
        if (indexed) {
            assertThat(Probes.lines(tarn, "SELECT k FROM t WHERE %s MATCH ?".formatted(way.text()), secret))
                    .hasSize(1);
            assertThat(search.apply(secret)).anyMatch(file -> file.endsWith(".idx"));
        }
        tarn.execute(way.statement.formatted(secret));
        if (random.nextBoolean()) {
            tarn.execute("INSERT INTO t (p, k, seq, a) VALUES ('p0', 'k1', 9, 1)");
        }
        List<String> rows = Probes.lines(tarn, "SELECT * FROM t");
        assertThat(rows).noneMatch(row -> row.contains(secret));
        assertThat(search.apply(secret)).anyMatch(file -> file.contains("/bucket-"));

        tarn.execute("CALL sys.purge('default.t')");

        assertThat(search.apply(secret)).isEmpty();
        assertThat(Probes.lines(tarn, "SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(rows);
        Probes.assertNothingHeld(tarn);
        return Probes.lines(tarn, "SELECT p, k, seq, a, b FROM t");
    }

    private static String row(Map<String, String> given, String key, int sequence, Random random) {
        return "('%s', '%s', %d, %d, '%s', '%s', ROW(%d, '%s'))"
                .formatted(
                        given.getOrDefault("p", "p" + random.nextInt(2)),
                        given.getOrDefault("k", key),
                        sequence,
                        random.nextInt(100),
                        given.getOrDefault("b", "b" + random.nextInt(100)),
                        given.getOrDefault("d", "d" + random.nextInt(100)),
                        random.nextInt(100),
                        given.getOrDefault("r", "r" + random.nextInt(100)));
    }
}
