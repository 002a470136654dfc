package dev.tarn.internal.storage.paimon.append;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.datafile.DataFiles;
import dev.tarn.internal.storage.paimon.rows.RowConverter;
import dev.tarn.internal.storage.paimon.shuffle.CarriedColumns;
import dev.tarn.internal.storage.paimon.shuffle.Lane;
import dev.tarn.internal.storage.paimon.shuffle.Lanes;
import dev.tarn.internal.storage.paimon.shuffle.Router;
import dev.tarn.internal.storage.paimon.shuffle.TargetPartitions;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongBiFunction;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.jspecify.annotations.Nullable;

/** Ends a query in the data files of an append table. The caller commits them, or removes them. */
public final class AppendSink implements Sink, AutoCloseable {
    /** All tasks together use this part of the budget for each stage, since a buffer may take twice what it holds. */
    private static final int STAGE_SHARE = 8;

    private final Target target;
    private final int threads;
    private final Arena arena;
    private final Lanes lanes;
    private final RowConverter checks;
    private final LongAdder rows = new LongAdder();
    private boolean writingLanes;

    /**
     * @param table one that this sink {@link #covers}, whose file system makes the files
     * @param bucketCounts says how many buckets a partition has; it is called by one thread at a time
     * @param explain words a failure of the file system
     */
    public AppendSink(
            FileStoreTable table,
            ToIntFunction<BinaryRow> bucketCounts,
            RowConverter checks,
            Function<Exception, TarnException> explain,
            WriteContext context,
            Executor io) {
        MemoryBudget budget = context.budget();
        int threads = context.threads();
        long share = budget.limit() / STAGE_SHARE / threads;
        this.target = new Target(
                table,
                new CarriedColumns(table.schema()),
                new TargetPartitions(bucketCounts),
                new DataFiles(table, share, context.shortcuts(), io, explain),
                new NewFiles(),
                share);

        this.threads = threads;
        this.checks = checks;
        this.arena = budget.newArena();
        this.lanes = new Lanes(
                target.waitingTypes(), Lanes.countFor(target.waitingTypes().size(), threads, budget), arena);
    }

    /** Returns whether this sink can write a table's types and follow all its options. */
    public static boolean covers(TableSchema schema) {
        return schema.primaryKeys().isEmpty()
                && new CoreOptions(schema.options()).rowkindField().isEmpty()
                && DataFiles.covers(schema);
    }

    @Override
    public Intake newIntake() {
        return new RoutingIntake();
    }

    @Override
    public List<BooleanSupplier> nextRound() {
        if (writingLanes) {
            return List.of();
        }
        writingLanes = true;
        Queue<Lane> waiting = new ConcurrentLinkedQueue<>(lanes.filled());
        return Stream.<BooleanSupplier>generate(() -> new LaneWriter(target, waiting, arena.newChild())::step)
                .limit(Math.min(threads, waiting.size()))
                .toList();
    }

    public long rows() {
        return rows.sum();
    }

    /**
     * Returns what there is to commit once the sink has finished. It waits until the files are on disk.
     *
     * @param lastSequence gives the sequence number that the new files of a partition's bucket follow, or -1
     */
    public List<CommitMessage> changes(
            ToLongBiFunction<BinaryRow, Integer> lastSequence, org.apache.paimon.manifest.FileSource source) {
        target.files().awaitClosed();
        return target.written().changes(lastSequence, source);
    }

    /** Frees the memory, and closes the files that are not complete. No task may still be running. */
    @Override
    public void close() {
        try (arena) {
            target.files().close();
        }
    }

    /** Where there is nothing to sort, each task writes its first partition as the rows come. Often that is the only one. */
    private final class RoutingIntake implements Intake {
        private final Arena memory = arena.newChild();
        private final Router router = new Router(target.table().schema(), target.partitions(), memory);
        private final Lanes.Entrance entrance = lanes.newEntrance(target.share(), memory);
        private final boolean streams =
                target.table().schema().numBuckets() <= 0 && target.clustering().isEmpty();
        private @Nullable DestinationWriter direct;

        @Override
        public void add(Batch batch) {
            checks.check(batch);
            rows.add(batch.rows());
            LongVector destinations = router.route(batch);
            Batch waiting = target.carried().of(batch).beside(List.of(Column.flat(destinations)));
            entrance.add(streams ? writeDirectly(waiting, destinations) : waiting);
        }

        /** Returns the rows that are for other destinations. */
        private Batch writeDirectly(Batch batch, LongVector destinations) {
            if (direct == null) {
                direct = new DestinationWriter(target, destinations.get(0), Long.MAX_VALUE, memory);
            }
            int[] own = new int[batch.rows()];
            int[] others = new int[batch.rows()];
            int count = 0;
            for (int row = 0; row < batch.rows(); row++) {
                own[count] = row;
                others[row - count] = row;
                count += destinations.get(row) == direct.destination() ? 1 : 0;
            }
            direct.write(count == batch.rows() ? batch : batch.select(own, count), 0, count);
            return batch.select(others, batch.rows() - count);
        }

        @Override
        public void finish() {
            if (direct != null) {
                direct.finish();
            }
            entrance.flush();
            memory.close();
        }
    }
}
