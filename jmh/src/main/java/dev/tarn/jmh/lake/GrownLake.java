package dev.tarn.jmh.lake;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.types.RowType;

/** Makes a lake with many times the days of another, by committing hard links to its files under earlier dates. */
public final class GrownLake {
    private static final int DAYS = 2;

    private GrownLake() {}

    @SuppressWarnings("try") // Paimon's resources declare that closing throws any exception.
    public static void write(BenchmarkLake origin, int times, Path directory) throws Exception {
        try (Catalog from = origin.openCatalog();
                Catalog to = BenchmarkLake.openCatalog(directory)) {
            to.createDatabase(LakeTables.DATABASE, false);
            for (Identifier name : List.of(LakeTables.USER_DEVICE, LakeTables.APP_LOG)) {
                to.createTable(
                        name, name.equals(LakeTables.APP_LOG) ? LakeTables.appLog() : LakeTables.userDevice(), false);
                FileStoreTable grown = (FileStoreTable) to.getTable(name);
                List<Split> splits =
                        from.getTable(name).newReadBuilder().newScan().plan().splits();
                for (int copy = times - 1; copy >= 0; copy--) {
                    List<CommitMessage> links = new ArrayList<>();
                    for (Split split : splits) {
                        links.add(link((DataSplit) split, copy * DAYS, grown));
                    }
                    try (BatchTableCommit commit = grown.newBatchWriteBuilder().newCommit()) {
                        commit.commit(links);
                    }
                }
            }
        }
    }

    private static CommitMessage link(DataSplit split, int daysEarlier, FileStoreTable table) throws IOException {
        RowType type = table.schema().logicalPartitionType();
        GenericRow values = new GenericRow(type.getFieldCount());
        for (int key = 0; key < type.getFieldCount(); key++) {
            values.setField(key, split.partition().getString(key));
        }
        LocalDate day = LocalDate.parse(values.getString(0).toString(), DateTimeFormatter.BASIC_ISO_DATE);
        values.setField(
                0, BinaryString.fromString(day.minusDays(daysEarlier).format(DateTimeFormatter.BASIC_ISO_DATE)));
        BinaryRow partition =
                new InternalRowSerializer(type).toBinaryRow(values).copy();
        Path bucket = Files.createDirectories(local(table.store().pathFactory().bucketPath(partition, split.bucket())));
        for (DataFileMeta file : split.dataFiles()) {
            Files.createLink(
                    bucket.resolve(file.fileName()),
                    local(new org.apache.paimon.fs.Path(split.bucketPath(), file.fileName())));
        }
        return new CommitMessageImpl(
                partition,
                split.bucket(),
                split.totalBuckets(),
                new DataIncrement(split.dataFiles(), List.of(), List.of()),
                CompactIncrement.emptyIncrement());
    }

    private static Path local(org.apache.paimon.fs.Path path) {
        return Path.of(path.toUri().getPath());
    }
}
