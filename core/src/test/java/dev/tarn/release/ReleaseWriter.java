package dev.tarn.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.Ingest;
import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.ingest.WatchedDisk;
import dev.tarn.internal.storage.io.FileStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Has the Tarn on the class path store one of everything, for {@link StoredReleaseTest} to open in later releases. */
final class ReleaseWriter {
    private final ReleaseLake lake;

    /** Files as a crash would have left them, which are put back once the engine has closed. */
    private final Map<Path, byte[]> leftByCrash = new HashMap<>();

    private ReleaseWriter(ReleaseLake lake) {
        this.lake = lake;
    }

    static void write(Path scratch, Path archive) throws IOException {
        ReleaseWriter writer = new ReleaseWriter(new ReleaseLake(scratch, ReleaseLake.START));
        try (ReleaseLake lake = writer.lake) {
            writer.tablesAndViews();
            writer.replacedTable();
            writer.indexes();
            writer.jobs();
            writer.ingests();
            writer.remoteTable();
            writer.unfinishedDrop();
            lake.execute("CALL sys.purge('audiences')");
            lake.replicate();
            moveReplicaNotes(scratch);
            Files.writeString(
                    scratch.resolve("page-token"), lake.page(null).nextToken().orElseThrow());
            lake.execute("DELETE FROM kinds WHERE id = 3");
        }
        for (Map.Entry<Path, byte[]> file : writer.leftByCrash.entrySet()) {
            Files.write(file.getKey(), file.getValue());
        }
        pack(scratch, archive);
    }

    /** Each says where a replica is, which must be no path of this machine. */
    private static void moveReplicaNotes(Path scratch) throws IOException {
        try (Stream<Path> files = Files.walk(scratch)) {
            for (Path note : files.filter(file -> file.getParent().endsWith("_tarn/replicas"))
                    .toList()) {
                Files.writeString(note, Files.readString(note).replace("file:" + scratch, "/data/lake"));
            }
        }
    }

    private void tablesAndViews() {
        lake.execute("""
                CREATE TABLE kinds WITH ('snapshot.time-retained' = '365000 d') AS
                SELECT CAST(n AS INT) AS id, n % 2 = 0 AS even, 'name ' || repeat('é', CAST(n * 2 AS INT)) AS name,
                    CAST(NULL AS STRING) AS note, CAST(n AS DOUBLE) / 4 AS score, CAST(n AS FLOAT) AS ratio,
                    CAST(n AS DECIMAL(9, 2)) AS price, CAST(n AS DECIMAL(38, 20)) AS wide, DATE '2026-03-01' AS d,
                    TIME '01:02:03.004' AS t, TIMESTAMP '2026-03-01 01:02:03.000004' AS ts,
                    CAST('2026-03-01 01:02:03.000000004' AS TIMESTAMP(9)) AS fine,
                    CAST('2026-03-01 01:02:03' AS TIMESTAMP WITH LOCAL TIME ZONE) AS zoned, CAST('ab' AS BYTES) AS raw,
                    [n, NULL] AS items, MAP['k', n] AS pairs, named_struct('x', n, 'y', 'z') AS point
                FROM range(1, 6) AS r(n);
                CREATE VIEW named_kinds AS SELECT * FROM kinds WHERE name IS NOT NULL;

                CREATE TABLE prices (item STRING PRIMARY KEY, price INT) WITH ('bucket' = '1');
                INSERT INTO prices VALUES ('tea', 3), ('milk', 2), ('salt', 1);
                CALL sys.create_tag('default.prices', 'opening');
                UPDATE prices SET price = 4 WHERE item = 'tea';
                DELETE FROM prices WHERE item = 'salt';

                CREATE TABLE purchases (item STRING, units INT, ds STRING) PARTITIONED BY (ds);
                INSERT INTO purchases VALUES ('tea', 1, 'mon'), ('milk', 2, 'mon'), ('tea', 3, 'tue');
                CREATE VIEW priced (ds, cost) AS SELECT ds, units * price FROM purchases JOIN prices USING (item);
                CREATE MATERIALIZED VIEW takings AS SELECT ds, sum(cost) AS total FROM priced GROUP BY ds;
                INSERT INTO purchases VALUES ('milk', 5, 'wed');

                CREATE TABLE audiences (tag STRING PRIMARY KEY, devices BITMAP)
                WITH ('merge-engine' = 'aggregation', 'fields.devices.aggregate-function' = 'rbm64');
                INSERT INTO audiences VALUES ('staff', to_bitmap(1));
                INSERT INTO audiences VALUES ('staff', to_bitmap(5000000000))""");
    }

    private void replacedTable() {
        lake.execute("""
                CREATE TABLE rebuilt AS SELECT 1 AS id;
                CREATE OR REPLACE TABLE rebuilt (id INT, ds STRING DEFAULT 'mon') PARTITIONED BY (ds)
                AS SELECT id, 'sun' FROM rebuilt""");
    }

    /** The lines make postings of each kind: within their entry, as distances and as bits. */
    private void indexes() {
        lake.execute("""
                CREATE TABLE lines AS
                SELECT n, 'Order A' || n || CASE WHEN n % 2 = 0 THEN ' paid' WHEN n % 101 = 0 THEN ' ÉCHEC 失败' END AS line,
                    MAP['host', 'web ' || n % 3] AS labels, named_struct('os', 'linux ' || n % 5) AS client,
                    parse_json('{"tags": ["new", "t' || n % 7 || '"]}') AS body
                FROM range(20000) AS r(n);
                ALTER TABLE lines ADD INDEX words (line) USING INVERTED COMMENT 'for support', ADD INDEX host (labels['host']) USING INVERTED,
                    ADD INDEX os (client.os) USING INVERTED, ADD INDEX tag (body['tags'][1]) USING INVERTED""");
    }

    private void jobs() throws IOException {
        lake.execute("""
                CREATE TABLE orders (ts TIMESTAMP, id INT);
                INSERT INTO orders VALUES
                    ('2026-03-01 10:00:05', 1), ('2026-03-01 10:00:06', 2), ('2026-03-01 10:00:25', 4), ('2026-03-01 10:00:45', 5);
                CREATE TABLE sales AS SELECT TIMESTAMP '2026-03-01 10:00:00' AS tick, * FROM kinds WHERE false;
                CREATE JOB summary ON SCHEDULE EVERY 20 SECOND TIME ZONE 'UTC'
                WITH ('compensate' = '5 min', 'tick_column' = 'tick') CHECK positive (id > 0)
                DO INSERT INTO sales SELECT :tick, kinds.* FROM orders JOIN kinds USING (id)
                   WHERE orders.ts >= :tick - INTERVAL 20 SECOND AND orders.ts < :tick;
                CREATE JOB pulse ON SCHEDULE CRON '* * * * * *' TIME ZONE 'UTC' WITH ('retries' = '0')
                CHECK lucky (s <> 13) DO SELECT second(:tick) AS s""");
        lake.runAt(40, "summary");
        keepAsItIs(lake.directory.resolve("warehouse/_tarn/jobs/summary/progress.json"));
        lake.runAt(60, "summary", "pulse");
        lake.execute("PAUSE JOB pulse");
    }

    private void ingests() {
        lake.execute("CREATE TABLE clicks (id BIGINT); CREATE TABLE copies (id BIGINT)");
        try (Ingest ingest = lake.tarn.ingest("settled").into("clicks").start()) {
            ingest.appendAt("queue", 6, 6);
        }
        Path warehouse = lake.directory.resolve("warehouse");
        Path position = warehouse.resolve("default.db/clicks/_tarn/writer-crashed.json");
        FileStore disk = WatchedDisk.of(change -> {
            if (position.endsWith(change.file()) && !change.done() && Files.exists(position)) {
                keepAsItIs(position);
                try (Stream<Path> consumers = Files.list(warehouse.resolve("default.db/clicks/consumer"))) {
                    keepAsItIs(consumers.findFirst().orElseThrow());
                }
            }
        });
        try (Tarn tarn = Probes.open(warehouse, Map.of(), disk);
                Ingest ingest = tarn.ingest("crashed").into("clicks").start()) {
            ingest.appendAt("queue", 10, 10);
            ingest.checkpoint();
            ingest.appendAt("queue", 11, 11);
        }
        try (Ingest follower =
                lake.tarn.ingest("follower").follow("clicks").into("copies").start()) {
            follower.checkpoint();
        }
        lake.execute("CALL sys.compact('clicks')");
    }

    private void remoteTable() {
        lake.tarn.createFunction("keep_lease", Long.class, Long.class, value -> {
            Probes.await("a renewed lease", this::keepRenewedLease);
            return value;
        });
        lake.execute("""
                CREATE DATABASE far.db;
                CREATE TABLE far.db.visits (id BIGINT);
                INSERT INTO far.db.visits SELECT keep_lease(n) FROM range(7, 8) AS r(n);
                CACHE SELECT * FROM far.db.visits""");
    }

    /** Only a lease that has been renewed says when it was taken. */
    private boolean keepRenewedLease() {
        try {
            Path lease = lake.writeLeases().get(0);
            keepAsItIs(lease);
            return new String(leftByCrash.get(lease), UTF_8).matches(".*\"since\":[1-9].*}");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void unfinishedDrop() {
        try (Tarn tarn = lake.objectStore(path -> path.endsWith("/snapshot"))) {
            tarn.execute("CREATE TABLE doomed (id INT)");
            tarn.execute("INSERT INTO doomed VALUES (1)");
            Probes.failure(ErrorKind.IO, () -> tarn.execute("DROP TABLE doomed"));
        }
    }

    private void keepAsItIs(Path file) throws IOException {
        leftByCrash.put(file, Files.readAllBytes(file));
    }

    private static void pack(Path directory, Path archive) throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(directory)) {
            // The checksum files are Hadoop's.
            files = all.filter(file ->
                            Files.isRegularFile(file) && !file.toString().endsWith(".crc"))
                    .sorted()
                    .toList();
        }
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (Path file : files) {
                zip.putNextEntry(new ZipEntry(directory.relativize(file).toString()));
                Files.copy(file, zip);
            }
        }
    }
}
