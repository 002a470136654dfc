package dev.tarn.write;

import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.DataGetters;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.query.LocalTableQuery;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowUtils;

/** A table as Paimon's own library sees it, with none of our code in between. */
public record Stock(Path directory) {
    /** Returns the table t of the default database. */
    public static Stock in(Path warehouse) {
        return new Stock(warehouse.resolve("default.db/t"));
    }

    public FileStoreTable table() {
        return FileStoreTableFactory.create(
                new LocalFileIO(), new org.apache.paimon.fs.Path(directory().toUri()));
    }

    public Snapshot latest() {
        return table().latestSnapshot().orElseThrow();
    }

    public List<ManifestEntry> files() {
        return table().store().newScan().plan().files();
    }

    /** Returns the rows as {@link Probes#line} would write them, for numbers and text, nested or not. */
    public List<String> lines() throws IOException {
        return lines(table(), false);
    }

    public int countRows() throws IOException {
        ReadBuilder read = table().newReadBuilder();
        AtomicInteger rows = new AtomicInteger();
        read.newRead().createReader(read.newScan().plan()).forEachRemaining(row -> rows.incrementAndGet());
        return rows.get();
    }

    /** Compacts fully a table that has one bucket. */
    @SuppressWarnings("try")
    void compact() throws Exception {
        BatchWriteBuilder builder = table().copy(Map.of("write-only", "false")).newBatchWriteBuilder();
        try (BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            write.compact(BinaryRow.EMPTY_ROW, 0, true);
            commit.commit(write.prepareCommit());
        }
    }

    /** Returns the values of some keys as Flink's lookup join finds them, in one bucket of two INT columns. */
    @SuppressWarnings("try")
    List<Integer> lookUp(Path scratch, int... keys) throws Exception {
        try (IOManager io = IOManager.create(scratch.toString());
                LocalTableQuery query = table().newLocalTableQuery().withIOManager(io)) {
            query.refreshFiles(
                    BinaryRow.EMPTY_ROW,
                    0,
                    List.of(),
                    files().stream().map(ManifestEntry::file).toList());
            List<Integer> values = new ArrayList<>();
            for (int key : keys) {
                InternalRow row = query.lookup(BinaryRow.EMPTY_ROW, 0, GenericRow.of(key));
                values.add(row == null ? null : row.getInt(1));
            }
            return values;
        }
    }

    List<String> linesOfTag(String tag) throws IOException {
        return lines(table().copy(Map.of("scan.mode", "default", "scan.tag-name", tag)), false);
    }

    List<String> linesAt(long snapshot) throws IOException {
        // Paimon would pair the old columns with today's options, which may name a column that was renamed since.
        FileStoreTable today = table();
        FileStoreTable then =
                today.copy(today.schemaManager().schema(today.snapshot(snapshot).schemaId()));
        return lines(then.copy(Map.of("scan.snapshot-id", Long.toString(snapshot))), false);
    }

    /** Returns what a streaming reader gets after a snapshot, each row with its kind in front. */
    List<String> changelogAfter(long snapshot) throws IOException {
        return lines(
                table().copy(Map.of(
                        "incremental-between",
                        snapshot + "," + latest().id(),
                        "incremental-between-scan-mode",
                        "changelog")),
                true);
    }

    /** Returns the rows in the files that one commit added. */
    List<String> writtenBy(long snapshot) throws IOException {
        return lines(
                table().copy(Map.of(
                        "incremental-between",
                        (snapshot - 1) + "," + snapshot,
                        "incremental-between-scan-mode",
                        "delta")),
                false);
    }

    private static List<String> lines(FileStoreTable table, boolean withKinds) throws IOException {
        ReadBuilder read = table.newReadBuilder();
        List<DataType> types = table.rowType().getFieldTypes();
        List<String> lines = new ArrayList<>();
        read.newRead()
                .createReader(read.newScan().plan())
                .forEachRemaining(row -> lines.add((withKinds ? row.getRowKind().shortString() + " " : "")
                        + join(types.size(), " | ", i -> text(row, i, types.get(i)))));
        return lines;
    }

    private static String text(DataGetters parent, int position, DataType type) {
        Object value = InternalRowUtils.get(parent, position, type);
        if (value == null) {
            return "NULL";
        }
        if (type instanceof RowType members && value instanceof InternalRow row) {
            return "{%s}"
                    .formatted(join(
                            members.getFieldCount(),
                            ", ",
                            i -> "'%s': %s"
                                    .formatted(members.getFieldNames().get(i), text(row, i, members.getTypeAt(i)))));
        }
        List<DataType> inner = PaimonTypes.members(type);
        if (type.is(DataTypeRoot.ARRAY) && value instanceof InternalArray array) {
            return "[%s]".formatted(join(array.size(), ", ", i -> text(array, i, inner.get(0))));
        }
        if (value instanceof InternalMap map) {
            return "{%s}"
                    .formatted(join(
                            map.size(),
                            ", ",
                            i -> text(map.keyArray(), i, inner.get(0)) + "="
                                    + text(map.valueArray(), i, inner.get(1))));
        }
        return value.toString();
    }

    private static String join(int count, String separator, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
    }
}
