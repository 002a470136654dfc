package dev.tarn.internal.storage.paimon.compaction;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.deletion.DeletionIndex;
import dev.tarn.internal.storage.paimon.table.StoredFile;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.operator.FilterOperator;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.roaringbitmap.RoaringBitmap;

/** The replacement of some files of one bucket: one worker's task, and afterwards what came of it. */
abstract sealed class Rewrite permits LogRewrite, RunRewrite {
    /** About how much larger rows are in memory than in a file. */
    private static final int EXPANSION = 8;

    final Bucket bucket;
    final List<StoredFile> inputs;
    final List<DataFileMeta> outputs = new ArrayList<>();
    final List<DataFileMeta> changelog = new ArrayList<>();

    /** The positions that it deletes from other files, by their names. */
    final Map<String, RoaringBitmap> deleted = new HashMap<>();

    Rewrite(Bucket bucket, List<StoredFile> inputs) {
        this.bucket = bucket;
        this.inputs = inputs;
    }

    /** Returns a reader of no rows that does the work. */
    abstract BatchReader start(Rewriter rewriter, Arena arena);

    /** Returns how many of its files it would read side by side. */
    abstract int runs();

    final long storedBytes() {
        return inputs.stream().mapToLong(file -> file.meta().fileSize()).sum();
    }

    final long expectedBytes() {
        return storedBytes() * EXPANSION;
    }

    /** Returns what a compaction commits for rewrites that are done, and writes the deletion vectors that go with that. */
    static List<CommitMessage> changesOf(List<? extends Rewrite> rewrites, Transaction transaction) {
        if (rewrites.isEmpty()) {
            return List.of();
        }
        DeletionIndex vectors = new DeletionIndex(
                transaction.open(Map.of()), requireNonNull(transaction.base().snapshot()));
        Map<Bucket, List<Rewrite>> byBucket = rewrites.stream()
                .collect(Collectors.groupingBy(rewrite -> rewrite.bucket, LinkedHashMap::new, Collectors.toList()));
        List<CommitMessage> changes = new ArrayList<>();
        byBucket.forEach((bucket, done) -> changes.add(changeOf(bucket, done, vectors)));
        return changes;
    }

    private static CommitMessage changeOf(Bucket bucket, List<Rewrite> done, DeletionIndex vectors) {
        List<DataFileMeta> before = new ArrayList<>();
        List<DataFileMeta> after = new ArrayList<>();
        List<DataFileMeta> changelog = new ArrayList<>();
        Map<String, RoaringBitmap> deleted = new HashMap<>();
        for (Rewrite rewrite : done) {
            rewrite.inputs.forEach(file -> before.add(file.meta()));
            after.addAll(rewrite.outputs);
            changelog.addAll(rewrite.changelog);
            rewrite.deleted.forEach(
                    (file, positions) -> deleted.merge(file, positions, (a, b) -> RoaringBitmap.or(a, b)));
        }
        // A file that only changes its level keeps its vector.
        Set<String> gone = before.stream().map(DataFileMeta::fileName).collect(Collectors.toCollection(HashSet::new));
        after.forEach(file -> gone.remove(file.fileName()));
        DeletionIndex.Update index = vectors.update(bucket.partition(), bucket.number(), gone, deleted);
        return new CommitMessageImpl(
                bucket.partition(),
                bucket.number(),
                bucket.total(),
                DataIncrement.emptyIncrement(),
                new CompactIncrement(before, after, changelog, index.added(), index.removed()));
    }

    /** Returns a reader of no rows that hands on all rows of another, and then takes a last step. */
    static BatchReader drain(BatchReader rows, Consumer<Batch> into, Runnable then) {
        return Inline.drain(rows, new Sink.Intake() {
            @Override
            public void add(Batch batch) {
                into.accept(batch);
            }

            @Override
            public void finish() {
                then.run();
            }
        });
    }

    static BatchReader filter(BatchReader rows, RowFilter filter) {
        return Inline.through(rows, new FilterOperator(filter));
    }

    /** Returns the rows whose value in a column of integers is NULL or passes a test. */
    static BatchReader filter(BatchReader rows, int column, LongPredicate test) {
        return filter(rows, (batch, positions) -> {
            Column values = batch.column(column);
            int count = 0;
            for (int row = 0; row < batch.rows(); row++) {
                positions[count] = row;
                count += values.isNull(row) || test.test(values.longs().get(values.id(row))) ? 1 : 0;
            }
            return count;
        });
    }
}
