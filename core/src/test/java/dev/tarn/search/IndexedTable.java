package dev.tarn.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.ingest.WatchedDisk;
import dev.tarn.write.Stock;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.append.AppendCompactCoordinator;
import org.apache.paimon.append.AppendCompactTask;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.jspecify.annotations.Nullable;

/** The files of {@code t (p INT, k INT, m STRING)} on disk, and what Paimon's own library does to them in Flink's place. */
record IndexedTable(Path warehouse) {
    static final String COLUMNS = "p INT, k INT, m STRING, INDEX words (m) USING INVERTED";

    /** A row of it. */
    record Line(int p, int k, @Nullable String m) {
        /** Returns it as {@link Probes#line} does. */
        String text() {
            return "%d | %d | %s".formatted(p, k, m == null ? "NULL" : m.isEmpty() ? "(empty)" : m);
        }
    }

    static boolean isIndexDraft(WatchedDisk.Change change) {
        return change.isCreating() && change.file().endsWith(".idx");
    }

    Stock stock() {
        return Stock.in(warehouse);
    }

    List<Path> dataFiles() {
        return below(stock().directory()).stream()
                .filter(file -> file.toString().endsWith(".parquet"))
                .toList();
    }

    /** Returns drafts too. */
    List<Path> indexFiles() {
        return below(stock().directory().resolve("_tarn/indexes"));
    }

    /** Returns the name of the data file of each index file. */
    List<String> indexed() {
        return indexFiles().stream()
                .map(file -> file.getFileName().toString().replaceAll("^\\p{XDigit}{8}-|\\.idx$", ""))
                .toList();
    }

    void assertAnIndexFileForEachDataFile() {
        assertThat(indexed())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(dataFiles().stream()
                        .map(file -> file.getFileName().toString())
                        .toList());
    }

    private static List<Path> below(Path directory) {
        File[] entries = directory.toFile().listFiles();
        return entries == null
                ? List.of()
                : Stream.of(entries)
                        .flatMap(entry ->
                                entry.isDirectory() ? below(entry.toPath()).stream() : Stream.of(entry.toPath()))
                        .sorted()
                        .toList();
    }

    void writeElsewhere(Line... lines) throws Exception {
        commit(write -> {
            for (Line line : lines) {
                write.write(GenericRow.of(line.p(), line.k(), BinaryString.fromString(line.m())));
            }
        });
    }

    void compactElsewhere() throws Exception {
        if (stock().table().bucketMode() == BucketMode.BUCKET_UNAWARE) {
            compactUnbucketed();
            return;
        }
        commit(write -> {
            for (var bucket : stock().files().stream()
                    .map(file -> Map.entry(file.partition(), file.bucket()))
                    .distinct()
                    .toList()) {
                write.compact(bucket.getKey(), bucket.getValue(), true);
            }
        });
    }

    private void compactUnbucketed() throws Exception {
        FileStoreTable table = stock().table();
        BaseAppendFileStoreWrite write =
                (BaseAppendFileStoreWrite) table.store().newWrite("compactor");
        try (BatchTableCommit commit = table.newBatchWriteBuilder().newCommit()) {
            List<CommitMessage> changes = new ArrayList<>();
            for (AppendCompactTask task : new AppendCompactCoordinator(table, false).run()) {
                changes.add(task.doCompact(table, write));
            }
            commit.commit(changes);
        } finally {
            write.close();
        }
    }

    void expireElsewhere() {
        stock().table()
                .newExpireSnapshots()
                .config(ExpireConfig.builder()
                        .snapshotRetainMin(1)
                        .snapshotRetainMax(1)
                        .build())
                .expire();
    }

    private interface Work {
        void run(BatchTableWrite write) throws Exception;
    }

    @SuppressWarnings("try")
    private void commit(Work work) throws Exception {
        BatchWriteBuilder builder =
                stock().table().copy(Map.of("write-only", "false")).newBatchWriteBuilder();
        try (IOManager scratch = IOManager.create(System.getProperty("java.io.tmpdir"));
                BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            write.withIOManager(scratch);
            work.run(write);
            commit.commit(write.prepareCommit());
        }
    }

    static void flipFirstByte(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[0] ^= 0x55;
        Files.write(file, bytes);
    }
}
