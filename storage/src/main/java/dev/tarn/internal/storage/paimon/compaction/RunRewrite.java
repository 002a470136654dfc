package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.paimon.datafile.BucketFileWriter;
import dev.tarn.internal.storage.paimon.datafile.RowKinds;
import dev.tarn.internal.storage.paimon.merge.SortedMerge;
import dev.tarn.internal.storage.paimon.merge.StoredRecords;
import dev.tarn.internal.storage.paimon.table.StoredFile;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import dev.tarn.internal.vector.runtime.pipeline.Operator;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.schema.TableSchema;

/**
 * Merges sorted runs of a primary-key table into one level, keeping each record's sequence number.
 *
 * <p>A record is the table's columns, then its sequence number and its kind. The {@code deduplicate} engine only picks among
 * records, a batch at a time. The other engines and the changelog go through {@link StoredRecords}.
 */
final class RunRewrite extends Rewrite {
    private final List<List<StoredFile>> runs;
    private final List<List<StoredFile>> older;
    private final Output output;

    /**
     * What is to come of the records.
     *
     * @param copies false if one file moves to the level as it is, and is at most read for what it replaces
     * @param logsChanges whether the table's changelog is made here
     * @param dropsDeletes whether no older record is left for a retraction to hide
     */
    record Output(int level, boolean copies, boolean logsChanges, boolean dropsDeletes) {}

    /** @param older the runs above the output level in which the keys of level 0 are looked up */
    RunRewrite(Bucket bucket, List<List<StoredFile>> runs, List<List<StoredFile>> older, Output output) {
        super(bucket, runs.stream().flatMap(List::stream).toList());
        this.runs = runs;
        this.older = older;
        this.output = output;
    }

    @Override
    int runs() {
        return runs.size() + older.size();
    }

    @Override
    BatchReader start(Rewriter rewriter, Arena arena) {
        CoreOptions options = new CoreOptions(rewriter.schema().options());
        if (!output.copies()) {
            outputs.add(inputs.get(0).meta().upgrade(output.level()));
            if (!output.logsChanges() && (older.isEmpty() || !options.deletionVectorsEnabled())) {
                return () -> Poll.Done.DONE;
            }
        }
        OlderRecords lookups = new OlderRecords(rewriter, older, deleted);
        boolean picks = options.mergeEngine() == CoreOptions.MergeEngine.DEDUPLICATE
                && !output.logsChanges()
                && (older.isEmpty() || options.deletionVectorsEnabled());
        List<StoredFile> fresh =
                inputs.stream().filter(file -> file.meta().level() == 0).toList();
        return Inline.sequence(List.of(
                () -> lookups.narrowTo(fresh, arena),
                () -> picks
                        ? deduplicate(rewriter, options, lookups, arena)
                        : combine(rewriter, options, lookups, arena)));
    }

    private BatchReader deduplicate(Rewriter rewriter, CoreOptions options, OlderRecords lookups, Arena arena) {
        TableSchema schema = rewriter.schema();
        RecordColumns columns = output.copies() ? RecordColumns.all(schema) : RecordColumns.ordering(schema);
        List<Function<Arena, BatchReader>> readers = runs.stream()
                .<Function<Arena, BatchReader>>map(
                        run -> memory -> read(rewriter, options, run, columns.places(), memory))
                .toList();
        BatchReader records = SortedMerge.of(readers, columns.types(), columns.winnerFirst(), arena);
        if (options.ignoreDelete()) {
            records = withoutRetractions(records, columns.kind());
        }
        if (runs.size() > 1) {
            records = filter(records, new FirstOfKey(columns, arena));
        }
        return write(older.isEmpty() ? records : lookups.replacedBy(records, columns, arena), rewriter, arena);
    }

    private BatchReader combine(Rewriter rewriter, CoreOptions options, OlderRecords lookups, Arena arena) {
        RecordColumns columns = RecordColumns.all(rewriter.schema());
        List<Function<Arena, BatchReader>> readers = new ArrayList<>();
        for (List<StoredFile> run : runs) {
            readers.add(memory -> withLevel(read(rewriter, options, run, columns.withRowId(), memory), run, memory));
        }
        for (int number = 0; number < older.size(); number++) {
            List<StoredFile> run = older.get(number);
            SplitScan scan = lookups.scan(number, columns.withRowId());
            readers.add(memory -> withLevel(memory.own(scan.newReader(memory)), run, memory));
        }
        List<Type> types = new ArrayList<>(columns.types());
        types.addAll(List.of(Type.Scalar.INTEGER, Type.Scalar.BIGINT));
        BucketFileWriter changes = output.logsChanges()
                ? rewriter.files().newChangelogWriter(bucket.partition(), bucket.number(), output.level(), arena)
                : null;
        BatchReader records = StoredRecords.compact(
                rewriter.schema(),
                SortedMerge.of(readers, types, columns.order(), arena),
                output.level(),
                changes == null ? batch -> {} : changes::write,
                lookups::delete,
                arena);
        return drain(write(records, rewriter, arena), none -> {}, () -> {
            if (changes != null) {
                changelog.addAll(changes.finish());
            }
        });
    }

    /** Leaves out the records past {@code record-level.expire-time}, which an upgraded file does not have. */
    private BatchReader read(
            Rewriter rewriter, CoreOptions options, List<StoredFile> run, List<Integer> columns, Arena arena) {
        BatchReader records = rewriter.read(run, columns, arena);
        if (options.recordLevelExpireTime() == null || !output.copies()) {
            return records;
        }
        int column = rewriter.schema().fieldNames().indexOf(options.recordLevelTimeField());
        Type type = rewriter.types().get(column);
        long earliest =
                Instant.now().getEpochSecond() - options.recordLevelExpireTime().toSeconds();
        return filter(records, column, time -> epochSecond(time, type) >= earliest);
    }

    /** Paimon takes an integer of thirteen digits or more for milliseconds. */
    private static long epochSecond(long time, Type type) {
        if (type instanceof Type.Timestamp timestamp) {
            return time / timestamp.ticksPerSecond();
        }
        return time >= 1_000_000_000_000L ? time / 1000 : time;
    }

    /** Puts a run's level before the row id. */
    private static BatchReader withLevel(BatchReader records, List<StoredFile> run, Arena arena) {
        LongVector level = new LongVector(arena);
        level.append(run.get(0).meta().level());
        return Inline.through(records, Operator.mapping(batch -> {
            List<Column> columns = new ArrayList<>(batch.columns());
            columns.add(columns.size() - 1, Column.constant(level));
            return new Batch(columns, batch.rows());
        }));
    }

    private BatchReader write(BatchReader records, Rewriter rewriter, Arena arena) {
        if (!output.copies()) {
            return Inline.drain(records, unused -> {});
        }
        BucketFileWriter writer = rewriter.files()
                .newRunWriter(
                        bucket.partition(),
                        bucket.number(),
                        output.level(),
                        FileSource.COMPACT,
                        expectedBytes(),
                        arena);
        return drain(
                output.dropsDeletes()
                        ? withoutRetractions(records, rewriter.types().size() + 1)
                        : records,
                writer::write,
                () -> outputs.addAll(writer.finish()));
    }

    private static BatchReader withoutRetractions(BatchReader records, int kind) {
        return filter(records, kind, value -> !RowKinds.isRetraction(value));
    }
}
