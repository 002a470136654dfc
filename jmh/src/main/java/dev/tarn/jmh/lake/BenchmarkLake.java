package dev.tarn.jmh.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.utils.FileIOUtils;

/**
 * A warehouse in the stock layout: what Paimon's own writer makes of the rows with its default options.
 *
 * <p>Writing it takes minutes, so it is kept between runs. A marker file says whether it is complete, and that the directory is ours to clear when it is not.
 */
@SuppressWarnings("try") // Paimon's resources declare that closing throws any exception.
public record BenchmarkLake(Path directory, LakeSize size) {
    private static final String MARKER = "benchmark-lake.txt";

    public static Path defaultDirectory() {
        return Path.of(System.getProperty("user.home"), ".cache", "tarn", "benchmark-lake");
    }

    public static String userId(int user) {
        return "u" + user;
    }

    public static List<String> deviceIds(int user) {
        return Device.ofUser(user).stream().map(Device::id).toList();
    }

    /** Opens the lake with Paimon's stock catalog. */
    public Catalog openCatalog() {
        return openCatalog(directory);
    }

    static Catalog openCatalog(Path directory) {
        return CatalogFactory.createCatalog(CatalogContext.create(
                new org.apache.paimon.fs.Path(directory.toAbsolutePath().toString())));
    }

    /** Writes the lake unless it is there already, and tells {@code progress} of each step. */
    public void ensureBuilt(Consumer<String> progress) throws Exception {
        Path marker = Files.createDirectories(directory).resolve(MARKER);
        if (!Files.exists(marker) && !isEmpty()) {
            throw notOurs();
        }
        // All access to the marker is through this file, as closing another would give up the lock.
        try (RandomAccessFile file = new RandomAccessFile(marker.toFile(), "rw")) {
            // A second run waits here for the first one's lake.
            file.getChannel().lock();
            String complete = "complete: %s events, %s users".formatted(size.events(), size.users());
            String state = file.readLine();
            if (state == null) {
                FileIOUtils.deleteDirectory(
                        directory.resolve(LakeTables.DATABASE + ".db").toFile());
                build(progress);
                file.write((complete + "\n").getBytes(UTF_8));
            } else if (!state.equals(complete)) {
                throw notOurs();
            }
        }
    }

    private IOException notOurs() {
        return new IOException(
                "%s holds something other than a benchmark lake of %d events. Remove it, or choose another directory."
                        .formatted(directory, size.events()));
    }

    private boolean isEmpty() throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.findAny().isEmpty();
        }
    }

    private void build(Consumer<String> progress) throws Exception {
        progress.accept("Writing the benchmark lake to " + directory);
        LakeRows rows = new LakeRows(size);
        try (Catalog catalog = openCatalog();
                IOManager scratch = IOManager.create(System.getProperty("java.io.tmpdir"))) {
            catalog.createDatabase(LakeTables.DATABASE, false);
            catalog.createTable(LakeTables.USER_DEVICE, LakeTables.userDevice(), false);
            catalog.createTable(LakeTables.APP_LOG, LakeTables.appLog(), false);
            // A batch write waits for compaction, without which deletion vectors would hide these rows.
            commit(catalog.getTable(LakeTables.USER_DEVICE), rows.userDevices(), scratch);
            for (LakeRows.Partition partition : rows.partitions()) {
                commit(catalog.getTable(LakeTables.APP_LOG), rows.events(partition), scratch);
                progress.accept(
                        "%d of %d events".formatted(partition.firstEvent() + partition.events(), size.events()));
            }
        }
    }

    static void commit(Table table, Stream<InternalRow> rows, IOManager scratch) throws Exception {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            write.withIOManager(scratch);
            for (Iterator<InternalRow> each = rows.iterator(); each.hasNext(); ) {
                write.write(each.next());
            }
            commit.commit(write.prepareCommit());
        }
    }
}
