package dev.tarn.jmh.lake;

import dev.tarn.Tarn;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataFileMetaSerializer;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.FileIOUtils;

/**
 * A log of 30 columns with 256 files a day, 8 in each of 32 buckets, for timing what its metadata costs. Only one device's bucket has real
 * files. The others' are manifest entries alone, with names and statistics of their own.
 */
@SuppressWarnings("try") // Paimon's resources declare that closing throws any exception.
public record LongLog(Path directory, int days) {
    public static final int BUCKETS = 32;
    public static final int FILES_A_DAY = 8 * BUCKETS;
    public static final String DEVICE = "device-7";
    public static final LocalDate LAST_DAY = LocalDate.of(2026, 1, 1);

    private static final int SLICES = FILES_A_DAY / BUCKETS;
    private static final int ROWS_A_FILE = 20;
    private static final int DAYS_A_COMMIT = 10;
    private static final int NUMBERS = 9;
    private static final int IDS = 5;
    private static final int LABELS = 13;

    /** Writes the table {@code log} unless it is there already. */
    public void ensureBuilt(Consumer<String> progress) throws Exception {
        Path complete = directory.resolve("complete");
        if (Files.exists(complete)) {
            return;
        }
        progress.accept("Writing %,d days of metadata to %s".formatted(days, directory));
        FileIOUtils.deleteDirectory(directory.resolve("default.db").toFile());
        try (Tarn tarn = Tarn.open(Files.createDirectories(directory))) {
            String options =
                    "PARTITIONED BY (ds) WITH ('bucket' = '%d', 'bucket-key' = 'device_id', 'write-only' = 'true')"
                            .formatted(BUCKETS);
            tarn.execute("CREATE TABLE log %s AS %s LIMIT 0".formatted(options, rows(0)));
            tarn.execute("CREATE TABLE real_files %s AS %s LIMIT 0".formatted(options, rows(0)));
            for (int slice = 0; slice < SLICES; slice++) {
                tarn.execute("INSERT INTO real_files " + rows(slice));
            }
        }
        try (Catalog catalog = BenchmarkLake.openCatalog(directory)) {
            commit((FileStoreTable) catalog.getTable(Identifier.create("default", "real_files")), (FileStoreTable)
                    catalog.getTable(Identifier.create("default", "log")));
            catalog.dropTable(Identifier.create("default", "real_files"), false);
        }
        Files.createFile(complete);
    }

    /** Returns the query for some hours of every day. */
    private String rows(int slice) {
        return """
                SELECT CAST(day AS VARCHAR) AS ds, '%s' AS device_id, CAST(day AS TIMESTAMP) + INTERVAL (%d + i %% %d) MINUTE AS event_time, %s, %s, %s
                FROM (SELECT i, DATE '%s' - CAST(i // %3$d AS INTEGER) AS day FROM range(%d) AS r(i))""".formatted(
                        DEVICE,
                        slice * 24 * 60 / SLICES,
                        ROWS_A_FILE,
                        columns(NUMBERS, "i * %1$d %% 1000 AS number%1$d"),
                        columns(IDS, "md5(CAST(i + %1$d AS VARCHAR)) AS id%1$d"),
                        columns(LABELS, "'label ' || i %% %1$d AS label%1$d"),
                        LAST_DAY,
                        (long) days * ROWS_A_FILE);
    }

    private static String columns(int count, String format) {
        return IntStream.rangeClosed(1, count).mapToObj(format::formatted).collect(Collectors.joining(", "));
    }

    /** Commits the days in their order, as they would have come. */
    private void commit(FileStoreTable real, FileStoreTable log) throws Exception {
        NavigableMap<String, List<ManifestEntry>> byDay = real.store().newScan().plan().files().stream()
                .collect(Collectors.groupingBy(
                        entry -> entry.partition().getString(0).toString(), TreeMap::new, Collectors.toList()));
        Random random = new Random(1);
        InternalRowSerializer bounds = new InternalRowSerializer(log.rowType());
        List<CommitMessage> messages = new ArrayList<>();
        for (Map.Entry<String, List<ManifestEntry>> day : byDay.entrySet()) {
            String folder = "default.db/%s/ds=" + day.getKey();
            Files.move(directory.resolve(folder.formatted("real_files")), directory.resolve(folder.formatted("log")));
            for (ManifestEntry entry : day.getValue()) {
                for (int bucket = 0; bucket < BUCKETS; bucket++) {
                    DataFileMeta file =
                            bucket == entry.bucket() ? entry.file() : like(entry.file(), log.rowType(), bounds, random);
                    messages.add(new CommitMessageImpl(
                            entry.partition(),
                            bucket,
                            BUCKETS,
                            new DataIncrement(List.of(file), List.of(), List.of()),
                            CompactIncrement.emptyIncrement()));
                }
            }
            if (messages.size() == DAYS_A_COMMIT * FILES_A_DAY || day.getKey().equals(byDay.lastKey())) {
                try (BatchTableCommit commit = log.newBatchWriteBuilder().newCommit()) {
                    commit.commit(messages);
                }
                messages.clear();
            }
        }
    }

    private static DataFileMeta like(DataFileMeta file, RowType type, InternalRowSerializer bounds, Random random) {
        SimpleStats stats = file.valueStats();
        DataFileMetaSerializer serializer = new DataFileMetaSerializer();
        GenericRow row = (GenericRow) serializer.toRow(
                file.rename("data-%s-0.parquet".formatted(new UUID(random.nextLong(), random.nextLong()))));
        row.setField(DataFileMeta.SCHEMA.getFieldIndex("_FILE_SIZE"), random.nextLong(1 << 20, 1 << 28));
        row.setField(DataFileMeta.SCHEMA.getFieldIndex("_ROW_COUNT"), random.nextLong(1 << 14, 1 << 22));
        row.setField(
                DataFileMeta.SCHEMA.getFieldIndex("_VALUE_STATS"),
                new SimpleStats(
                                bounds.toBinaryRow(widened(stats.minValues(), type, -1, random))
                                        .copy(),
                                bounds.toBinaryRow(widened(stats.maxValues(), type, 1, random))
                                        .copy(),
                                stats.nullCounts())
                        .toRow());
        return serializer.fromRow(row);
    }

    /** Moves the bounds of the time, the numbers and the ids at random. Those of the labels are the same in every file. */
    private static GenericRow widened(BinaryRow bounds, RowType type, int direction, Random random) {
        GenericRow row = new GenericRow(type.getFieldCount());
        for (int i = 0; i < type.getFieldCount(); i++) {
            Object bound = InternalRow.createFieldGetter(type.getTypeAt(i), i).getFieldOrNull(bounds);
            if (bound instanceof Long number) {
                bound = number + direction * random.nextLong(100_000);
            } else if (bound instanceof Timestamp time && direction > 0) {
                bound = Timestamp.fromEpochMillis(time.getMillisecond() + random.nextInt(60_000));
            } else if (type.getFieldNames().get(i).contains("id")) {
                bound = BinaryString.fromString(
                        (direction < 0 ? "00" : "ff") + HexFormat.of().toHexDigits(random.nextLong(), 14));
            }
            row.setField(i, bound);
        }
        return row;
    }
}
