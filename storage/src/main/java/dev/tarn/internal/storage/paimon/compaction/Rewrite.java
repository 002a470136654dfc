package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.paimon.table.StoredFile;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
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
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.apache.paimon.io.DataFileMeta;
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
