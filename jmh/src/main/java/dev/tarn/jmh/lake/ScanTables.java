package dev.tarn.jmh.lake;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.schema.Schema;

/** Two tables with the app log's columns, written by Paimon, that are read in ways of their own. */
public final class ScanTables {
    /** Five overlapping runs in each bucket, never compacted. Each run holds three fifths of the keys. */
    public static final Identifier DEDUPLICATE = Identifier.create(LakeTables.DATABASE, "deduplicate");

    public static final Identifier ORC = Identifier.create(LakeTables.DATABASE, "orc");

    private static final int RUNS = 5;

    private ScanTables() {}

    /** Writes the tables into an empty lake. Each has about as many rows as the lake has events. */
    @SuppressWarnings("try") // Paimon's resources declare that closing throws any exception.
    public static void write(BenchmarkLake lake) throws Exception {
        LakeRows rows = new LakeRows(lake.size());
        Supplier<Stream<InternalRow>> events =
                () -> rows.partitions().stream().map(rows::events).reduce(Stream.empty(), Stream::concat);
        try (Catalog catalog = lake.openCatalog();
                IOManager scratch = IOManager.create(System.getProperty("java.io.tmpdir"))) {
            catalog.createDatabase(LakeTables.DATABASE, false);
            catalog.createTable(
                    ORC,
                    schema(
                            List.of(),
                            Map.of("file.format", "orc", "bucket-key", "event_id", "write-buffer-for-append", "true")),
                    false);
            BenchmarkLake.commit(catalog.getTable(ORC), events.get(), scratch);
            catalog.createTable(DEDUPLICATE, schema(List.of("event_id"), Map.of()), false);
            for (int run = 0; run < RUNS; run++) {
                SplittableRandom random = new SplittableRandom(run);
                BenchmarkLake.commit(
                        catalog.getTable(DEDUPLICATE), events.get().filter(row -> random.nextInt(RUNS) < 3), scratch);
            }
        }
    }

    private static Schema schema(List<String> primaryKey, Map<String, String> particular) {
        Map<String, String> options = new HashMap<>(particular);
        options.putAll(Map.of(
                "bucket", "4", "write-only", "true", "write-buffer-size", "64 mb", "source.split.target-size", "1 mb"));
        return new Schema(LakeTables.appLog().fields(), List.of(), primaryKey, options, null);
    }
}
