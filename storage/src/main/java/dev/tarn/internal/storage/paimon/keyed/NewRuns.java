package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.datafile.BucketFileWriter;
import dev.tarn.internal.storage.paimon.datafile.DataFiles;
import dev.tarn.internal.storage.paimon.merge.RecordMerger;
import dev.tarn.internal.storage.paimon.schema.MergeOptions;
import dev.tarn.internal.storage.paimon.shuffle.CarriedColumns;
import dev.tarn.internal.storage.paimon.shuffle.SortedRuns;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/**
 * Writes each bucket's sorted rows as a run in level 0, with one record for each key. All get one sequence number, so the run
 * costs the bucket no more than that. Thread-safe.
 */
final class NewRuns implements SortedRuns.Output {
    private final TableSchema schema;
    private final CoreOptions options;
    private final CarriedColumns carried;
    private final LongFunction<Bucket> buckets;
    private final SequenceNumbers numbers;
    private final DataFiles files;
    private final Increments written;
    private final Function<Exception, TarnException> explain;

    NewRuns(
            TableSchema schema,
            LongFunction<Bucket> buckets,
            SequenceNumbers numbers,
            DataFiles files,
            Increments written,
            Function<Exception, TarnException> explain) {
        Map<String, String> checked = new HashMap<>(schema.options());
        checked.putAll(MergeOptions.failingOnOverflow(schema));
        this.schema = schema.copy(checked);
        this.options = new CoreOptions(checked);
        this.carried = new CarriedColumns(schema);
        this.buckets = buckets;
        this.numbers = numbers;
        this.files = files;
        this.written = written;
        this.explain = explain;
    }

    @Override
    public SortedRuns.GroupWriter open(long destination, long bytes, Arena arena) {
        return new RunWriter(buckets.apply(destination), bytes, arena);
    }

    @Override
    public boolean takesParts() {
        return true;
    }

    /** A merge function fails on a sum that overflows, or on bytes that are no sketch. */
    private Batch merged(Supplier<Batch> merging) {
        try {
            return merging.get();
        } catch (RuntimeException e) {
            throw explain.apply(e);
        }
    }

    private final class RunWriter implements SortedRuns.GroupWriter {
        private final Bucket bucket;
        private final UnaryOperator<Batch> restorer;
        private final Column sequence;
        private final LongVector kinds;
        private final BucketFileWriter data;
        private final @Nullable BucketFileWriter changelog;
        private final Consumer<Batch> merging;
        private final Runnable ending;

        RunWriter(Bucket bucket, long bytes, Arena arena) {
            this.bucket = bucket;
            this.restorer = carried.restorer(bucket.partition(), arena);
            LongVector number = new LongVector(arena);
            number.append(numbers.next(bucket.partition(), bucket.number()));
            number.freeze();
            this.sequence = Column.constant(number);
            this.kinds = new LongVector(arena);
            this.data = files.newRunWriter(bucket.partition(), bucket.number(), 0, FileSource.APPEND, bytes, arena);
            // Paimon commits no changelog with an overwrite.
            this.changelog =
                    options.changelogProducer() == CoreOptions.ChangelogProducer.INPUT && !numbers.areReplaced()
                            ? files.newChangelogWriter(bucket.partition(), bucket.number(), 0, arena)
                            : null;
            if (options.mergeEngine() == CoreOptions.MergeEngine.DEDUPLICATE) {
                LastOfKey merge = new LastOfKey(Records.types(schema), Records.keys(schema), data::write, arena);
                this.merging = merge::add;
                this.ending = merge::finish;
            } else {
                RecordMerger merge = new RecordMerger(schema, arena);
                this.merging = records -> data.write(merged(() -> merge.add(records)));
                this.ending = () -> data.write(merged(merge::finish));
            }
        }

        @Override
        public void write(Batch rows) {
            Column arrivals = rows.column(carried.size());
            kinds.reset(rows.rows());
            for (int row = 0; row < rows.rows(); row++) {
                kinds.set(row, KeyedSink.kindOf(arrivals.longs().get(arrivals.id(row))));
            }
            Batch records = restorer.apply(rows).beside(List.of(sequence, Column.flat(kinds)));
            if (changelog != null) {
                changelog.write(records);
            }
            merging.accept(records);
        }

        @Override
        public void finish() {
            ending.run();
            written.addRun(bucket, data.finish(), changelog == null ? List.of() : changelog.finish());
        }
    }
}
