package dev.tarn.jmh.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.Split;

/** Copies a table with Paimon's Java writer. The time spent in reading is left out. */
@SuppressWarnings("try") // Paimon's resources declare that closing throws any exception.
public record PaimonCopy(Table source, Table target, int threads) {
    private record Part(List<CommitMessage> changes, long nanos) {}

    /** Sets a table up for so many writers. Writing in the background would take threads beyond those, and the buffers must fit the heap together. */
    public static Table onThreads(Table table, int threads) {
        return table.copy(
                Map.of("async-file-write", "false", "write-only", "true", "write-buffer-size", 256 / threads + " mb"));
    }

    /** Gives each group of splits a writer, commits them together, and returns the time that this takes when spread evenly over the threads. */
    public Duration run(Collection<List<DataSplit>> groups) throws Exception {
        BatchWriteBuilder builder = target.newBatchWriteBuilder();
        ExecutorService writers = Executors.newFixedThreadPool(threads);
        try (BatchTableCommit commit = builder.newCommit()) {
            List<CommitMessage> changes = new ArrayList<>();
            long nanos = 0;
            for (Future<Part> part : writers.invokeAll(groups.stream()
                    .<Callable<Part>>map(splits -> () -> copy(splits, builder))
                    .toList())) {
                changes.addAll(part.get().changes());
                nanos += part.get().nanos();
            }
            long start = System.nanoTime();
            commit.commit(changes);
            return Duration.ofNanos(nanos / threads + System.nanoTime() - start);
        } finally {
            writers.shutdownNow();
        }
    }

    private Part copy(List<DataSplit> splits, BatchWriteBuilder builder) throws Exception {
        try (RecordReader<InternalRow> reader =
                        source.newReadBuilder().newRead().createReader(List.<Split>copyOf(splits));
                IOManager scratch = IOManager.create(System.getProperty("java.io.tmpdir"));
                BatchTableWrite write = builder.newWrite().withIOManager(scratch)) {
            long nanos = 0;
            for (RecordReader.RecordIterator<InternalRow> batch = reader.readBatch();
                    batch != null;
                    batch = reader.readBatch()) {
                long start = System.nanoTime();
                for (InternalRow row = batch.next(); row != null; row = batch.next()) {
                    write.write(row);
                }
                nanos += System.nanoTime() - start;
                batch.releaseBatch();
            }
            long start = System.nanoTime();
            List<CommitMessage> changes = write.prepareCommit();
            return new Part(changes, nanos + System.nanoTime() - start);
        }
    }
}
