package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.datafile.BucketIndex;
import dev.tarn.internal.storage.paimon.datafile.DataFiles;
import dev.tarn.internal.storage.paimon.datafile.RowKinds;
import dev.tarn.internal.storage.paimon.merge.StoredRecords;
import dev.tarn.internal.storage.paimon.shuffle.CarriedColumns;
import dev.tarn.internal.storage.paimon.shuffle.Router;
import dev.tarn.internal.storage.paimon.shuffle.RunFormat;
import dev.tarn.internal.storage.paimon.shuffle.SortedRuns;
import dev.tarn.internal.storage.paimon.shuffle.TargetPartition;
import dev.tarn.internal.storage.paimon.shuffle.TargetPartitions;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ForwardingIntake;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToIntFunction;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;

/**
 * Ends a query in the files of a primary-key table. The caller commits them, or removes them.
 *
 * <p>It takes the table's columns followed by one of {@link RowKinds}. Of rows that share a key and a {@code sequence.field},
 * the one that reached the sink later counts as the later.
 */
public final class KeyedSink implements Sink, AutoCloseable {
    /** All tasks together use this part of the budget for each stage, since a buffer may take twice what it holds. */
    private static final int STAGE_SHARE = 8;

    /** A waiting row has its kind in the low bits of the number that counts its arrival. */
    private static final int KIND_BITS = 2;

    private final TableSchema schema;
    private final CarriedColumns carried;
    private final TargetPartitions partitions;
    private final SequenceNumbers numbers;
    private final DataFiles files;
    private final Arena arena;
    private final Increments written = new Increments();
    private final AtomicLong arrivals = new AtomicLong();
    private final Sink routed;

    /**
     * @param transaction of a table that this sink {@link #covers}
     * @param bucketCounts says how many buckets a partition has; it is called by one thread at a time
     * @param explain words a failure of the file system or of a merge function
     */
    public KeyedSink(
            Transaction transaction,
            ToIntFunction<BinaryRow> bucketCounts,
            SequenceNumbers numbers,
            Function<Exception, TarnException> explain,
            WriteContext context) {
        FileStoreTable table = transaction.open(Map.of());
        int threads = context.threads();
        long share = context.budget().limit() / STAGE_SHARE / threads;
        this.schema = table.schema();
        this.carried = new CarriedColumns(schema);
        this.partitions = new TargetPartitions(bucketCounts);
        this.numbers = numbers;
        this.files = new DataFiles(
                table,
                share,
                context.shortcuts(),
                transaction.base().definition().readers().io(),
                explain);
        this.arena = context.budget().newArena();
        RunFormat format = format();
        boolean dynamic = schema.numBuckets() <= 0;
        LongFunction<Bucket> buckets =
                dynamic ? destination -> DynamicBuckets.bucketOf(destination, partitions) : this::fixedBucketOf;
        SortedRuns runs = new SortedRuns(
                format, new NewRuns(schema, buckets, numbers, files, written, explain), share, threads, arena);
        Snapshot indexed = numbers.areReplaced() ? null : transaction.base().snapshot();
        this.routed = dynamic
                ? new DynamicBuckets(new BucketIndex(table, indexed, files), partitions, runs, written, arena)
                : runs;
    }

    /** Returns whether this sink can write and order a table's types, and follow all its options. */
    public static boolean covers(TableSchema schema) {
        return !schema.primaryKeys().isEmpty() && DataFiles.covers(schema) && StoredRecords.covers(schema);
    }

    static long kindOf(long arrival) {
        return arrival & ((1 << KIND_BITS) - 1);
    }

    /** A waiting row has the carried columns, its arrival and its destination. */
    private RunFormat format() {
        CoreOptions options = new CoreOptions(schema.options());
        List<SortKey> keys = carried.placesOf(Records.keys(schema)).stream()
                .map(place -> new SortKey(place, false, true))
                .toList();
        List<SortKey> ties = new ArrayList<>(
                Records.bySequenceField(options, carried.placesOf(Records.columns(schema, options.sequenceField()))));
        ties.add(new SortKey(carried.size(), false, true));
        return new RunFormat(carried.typesAnd(2), keys, ties);
    }

    private Bucket fixedBucketOf(long destination) {
        TargetPartition partition = partitions.containing(destination);
        return new Bucket(partition.values(), partition.bucketOf(destination), partition.buckets());
    }

    @Override
    public Intake newIntake() {
        Arena memory = arena.newChild();
        RecordKinds kinds = new RecordKinds(schema, memory);
        Router router = new Router(schema, partitions, memory);
        LongVector numbered = new LongVector(memory);
        Intake next = routed.newIntake();
        return new ForwardingIntake(next, memory::close) {
            @Override
            public void add(Batch changes) {
                Batch rows = kinds.apply(changes);
                if (rows.isEmpty()) {
                    return;
                }
                Column kind = rows.column(schema.fields().size());
                long first = arrivals.getAndAdd(rows.rows());
                numbered.reset(rows.rows());
                for (int row = 0; row < rows.rows(); row++) {
                    numbered.set(row, (first + row) << KIND_BITS | kind.longs().get(kind.id(row)));
                }
                next.add(carried.of(rows).beside(List.of(Column.flat(numbered), Column.flat(router.route(rows)))));
            }
        };
    }

    @Override
    public boolean finishStep() {
        numbers.load(partitions.all().stream().map(TargetPartition::values).toList());
        return true;
    }

    @Override
    public List<BooleanSupplier> nextRound() {
        return routed.nextRound();
    }

    /** Returns what there is to commit once the sink has finished. It frees the memory, and waits until the files are on disk. */
    public List<CommitMessage> changes() {
        files.awaitClosed();
        arena.close();
        return written.changes();
    }

    /** Frees the memory, and closes the files that are not complete. No task may still be running. */
    @Override
    public void close() {
        try (arena) {
            files.close();
        }
    }
}
