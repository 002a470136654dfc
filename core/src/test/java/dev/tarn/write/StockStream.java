package dev.tarn.write;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.StreamTableCommit;
import org.apache.paimon.table.sink.StreamTableWrite;
import org.apache.paimon.types.RowKind;
import org.apache.paimon.utils.IOUtils;

/** Paimon's streaming writer, which stays open from commit to commit as Flink's does, for a table of an INT key and a number. */
public final class StockStream implements AutoCloseable {
    private final FileStoreTable table;
    private final String user = UUID.randomUUID().toString();
    private final IOManager scratch = IOManager.create(System.getProperty("java.io.tmpdir"));
    private final StreamTableCommit commit;
    private StreamTableWrite write;
    private long checkpoint;
    private int restarts;

    public StockStream(FileStoreTable table) {
        this.table = table;
        this.commit = table.newCommit(user).ignoreEmptyCommit(false);
        this.write = table.newWrite(user).withIOManager(scratch);
    }

    /** Commits rows, where a value of null deletes its key. After a failure it starts again from the checkpoint, as Flink does. */
    public void commit(Map<Integer, ? extends Number> rows) throws Exception {
        checkpoint++;
        List<CommitMessage> changes;
        try {
            changes = prepare(rows);
        } catch (Exception e) {
            restart();
            changes = prepare(rows);
        }
        try {
            commit.commit(checkpoint, changes);
        } catch (RuntimeException e) {
            restart();
            commit.filterAndCommit(Map.of(checkpoint, changes));
        }
    }

    private List<CommitMessage> prepare(Map<Integer, ? extends Number> rows) throws Exception {
        write(rows);
        return write.prepareCommit(true, checkpoint);
    }

    /** Writes rows for the next commit. That opens their buckets, which leaves no trace in the table. */
    public void write(Map<Integer, ? extends Number> rows) throws Exception {
        for (Map.Entry<Integer, ? extends Number> row : rows.entrySet()) {
            GenericRow record = GenericRow.ofKind(
                    row.getValue() == null ? RowKind.DELETE : RowKind.INSERT, row.getKey(), row.getValue());
            if (table.bucketMode() == BucketMode.HASH_DYNAMIC) {
                write.write(record, 0);
            } else {
                write.write(record);
            }
        }
    }

    /** Forgets the buckets, and so reads their files and sequence numbers again. */
    public void restart() {
        restarts++;
        IOUtils.closeQuietly(write);
        write = table.newWrite(user).withIOManager(scratch);
    }

    public int restarts() {
        return restarts;
    }

    /** Commits as a job does whose input has ended. */
    public void endInput() {
        commit.commit(Long.MAX_VALUE, List.of());
    }

    public static Map<Integer, Integer> rows(int from, int to, Integer value) {
        Map<Integer, Integer> rows = new TreeMap<>();
        IntStream.range(from, to).forEach(key -> rows.put(key, value));
        return rows;
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(List.of(write, commit, scratch));
    }
}
