package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.internal.storage.paimon.datafile.BucketIndex;
import dev.tarn.internal.storage.paimon.shuffle.BinaryRowHasher;
import dev.tarn.internal.storage.paimon.shuffle.Lane;
import dev.tarn.internal.storage.paimon.shuffle.Lanes;
import dev.tarn.internal.storage.paimon.shuffle.RunFormat;
import dev.tarn.internal.storage.paimon.shuffle.SortedRuns;
import dev.tarn.internal.storage.paimon.shuffle.TargetPartition;
import dev.tarn.internal.storage.paimon.shuffle.TargetPartitions;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.operator.hash.KeyTable;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.jspecify.annotations.Nullable;

/**
 * Gives rows their dynamic buckets, passes them on to be sorted and written, and enters new keys in the {@link BucketIndex}.
 * It takes waiting rows whose destination is the number of their partition.
 */
final class DynamicBuckets implements Sink {
    /*
     * The index may be far larger than memory, and so may the write. So rows first wait in lanes, by a tag that is their
     * partition's number and their key's hash. The tags of as many lanes as fit, a slice, go into a hash table, and the
     * index files stream past that. Tags that no file has are new. Then the slice's rows look up their buckets, and the next
     * slice follows. A small write into a large table thus holds only its own keys.
     *
     * Most partitions have one bucket. Rows that are sure to fit in that skip the wait, and only their tags stay behind.
     */

    /** A slice's table takes this part of the budget, at about so many bytes for a key. */
    private static final int SLICE_SHARE = 4;

    private static final int BYTES_PER_KEY = 48;

    /** In place of a destination: no index file has the tag so far, and its rows are waiting or have gone to bucket 0. */
    private static final long UNKNOWN = -1;

    private static final long PLACED = -2;

    private static final List<Type> TWO_NUMBERS = List.of(Type.Scalar.BIGINT, Type.Scalar.BIGINT);

    private final BucketIndex index;
    private final TargetPartitions partitions;
    private final SortedRuns runs;
    private final Arena arena;
    private final CoreOptions options;
    private final List<Integer> keys;

    /** A tag's state is {@link #UNKNOWN} or {@link #PLACED}. */
    private final TagLanes lanes;

    /** Rows of a new hash and its destination. */
    private final SortedRuns newKeys;

    private final List<BucketAllocator> allocators = new ArrayList<>();
    private @Nullable Slice slice;

    DynamicBuckets(BucketIndex index, TargetPartitions partitions, SortedRuns runs, Increments written, Arena arena) {
        this.index = index;
        this.partitions = partitions;
        this.runs = runs;
        this.arena = arena;
        this.options = new CoreOptions(index.schema().options());
        this.keys = runs.format().keys().stream().map(SortKey::column).toList();
        this.lanes = new TagLanes(
                runs.format().types(), arena.budget().limit() / SLICE_SHARE / BYTES_PER_KEY, runs.share(), arena);
        RunFormat hashes = new RunFormat(TWO_NUMBERS, List.of(new SortKey(1, false, true)), List.of());
        this.newKeys = new SortedRuns(hashes, new IndexOutput(written), runs.share(), runs.threads(), arena);
    }

    static Bucket bucketOf(long destination, TargetPartitions partitions) {
        return new Bucket(partitions.containing(destination >>> Integer.SIZE).values(), (int) destination, -1);
    }

    /** Makes a tag of a partition's number and a hash, or a destination of that number and a bucket. */
    private static long pair(long partition, int low) {
        return partition << Integer.SIZE | Integer.toUnsignedLong(low);
    }

    private static Batch endingIn(Batch batch, LongVector last) {
        return new Batch(batch.columns().subList(0, batch.columns().size() - 1), batch.rows())
                .beside(List.of(Column.flat(last)));
    }

    @Override
    public Intake newIntake() {
        return new TaggingIntake(runs.newIntake(), arena.newChild());
    }

    /** Says of each row whether it can be {@link #PLACED} at once. */
    private synchronized void place(Column partition, int count, LongVector states) {
        states.reset(count);
        for (int row = 0; row < count; row++) {
            int number = (int) partition.longs().get(partition.id(row));
            while (allocators.size() <= number) {
                allocators.add(new BucketAllocator(
                        index.filesOf(partitions.containing(allocators.size()).values()), options));
            }
            states.set(row, allocators.get(number).takeOnlyBucket() ? PLACED : UNKNOWN);
        }
    }

    @Override
    public List<BooleanSupplier> nextRound() {
        if (slice != null && !slice.waiting.isEmpty()) {
            return slice.routing();
        }
        if (slice != null) {
            slice.memory.close();
            slice = null;
        }
        if (!lanes.isEmpty() && !allocators.isEmpty()) {
            if (lanes.needsSplit()) {
                return List.of(stepping(lanes.splitting()));
            }
            slice = new Slice();
            return List.of(stepping(slice.assigning()));
        }
        List<BooleanSupplier> round = newKeys.nextRound();
        return round.isEmpty() ? runs.nextRound() : round;
    }

    private static BooleanSupplier stepping(BatchReader work) {
        return () -> work.poll() == Poll.Done.DONE;
    }

    private final class TaggingIntake implements Intake {
        private final Intake placed;
        private final Arena memory;
        private final BinaryRowHasher hasher = new BinaryRowHasher(
                keys.stream().map(runs.format().types()::get).toList());
        private final Lanes.Entrance rowsIn;
        private final Lanes.Entrance tagsIn;
        private final LongVector states;
        private final LongVector tagged;
        private final LongVector firstBuckets;
        private final int[] going = new int[Batch.MAX_ROWS];
        private final int[] staying = new int[Batch.MAX_ROWS];

        TaggingIntake(Intake placed, Arena memory) {
            this.placed = placed;
            this.memory = memory;
            this.rowsIn = lanes.rows.newEntrance(runs.share() / 2, memory);
            this.tagsIn = lanes.tags.newEntrance(runs.share() / 2, memory);
            this.states = new LongVector(memory);
            this.tagged = new LongVector(memory);
            this.firstBuckets = new LongVector(memory);
        }

        @Override
        public void add(Batch batch) {
            int[] hashes = hasher.hash(batch.project(keys));
            Column partition = batch.column(batch.columns().size() - 1);
            place(partition, batch.rows(), states);
            tagged.reset(batch.rows());
            firstBuckets.reset(batch.rows());
            int count = 0;
            for (int row = 0; row < batch.rows(); row++) {
                long number = partition.longs().get(partition.id(row));
                tagged.set(row, pair(number, hashes[row]));
                firstBuckets.set(row, pair(number, 0));
                going[count] = row;
                staying[row - count] = row;
                count += states.get(row) == PLACED ? 1 : 0;
            }
            tagsIn.add(Batch.flat(List.of(states, tagged), batch.rows()));
            rowsIn.add(endingIn(batch, tagged).select(staying, batch.rows() - count));
            if (count > 0) {
                placed.add(
                        endingIn(batch, firstBuckets).select(count == batch.rows() ? Column.allRows() : going, count));
            }
        }

        @Override
        public boolean catchUp() {
            return placed.catchUp();
        }

        @Override
        public void finish() {
            rowsIn.flush();
            tagsIn.flush();
            placed.finish();
            memory.close();
        }
    }

    private final class Slice {
        final Arena memory = arena.newChild();
        final Queue<Lane> waiting = new ConcurrentLinkedQueue<>();
        private final List<Lane> ownTags = new ArrayList<>();
        private final KeyTable table = new KeyTable(List.of(Type.Scalar.BIGINT), memory);

        /** By the number that the table gives a tag. */
        private final LongVector destinations = new LongVector(memory);

        Slice() {
            for (TagLanes.Pair pair : lanes.takeSlice()) {
                ownTags.add(pair.tags());
                if (pair.rows().rows() > 0) {
                    waiting.add(pair.rows());
                }
            }
        }

        /** Returns a reader of no rows, which finds each tag's destination. */
        BatchReader assigning() {
            int[] numbers = new int[Batch.MAX_ROWS];
            KeyLookup adder = table.newAdder();
            KeyLookup finder = table.newFinder(memory);
            RowStore buffer = new RowStore(TagLanes.TAG_TYPES, memory);
            List<Supplier<BatchReader>> steps = new ArrayList<>();
            for (Lane lane : ownTags) {
                steps.add(() -> Inline.drain(lane.reader(buffer), batch -> {
                    adder.lookUp(batch.project(List.of(1)), numbers);
                    while (destinations.size() < table.size()) {
                        destinations.append(UNKNOWN);
                    }
                    Column states = batch.column(0);
                    for (int row = 0; row < batch.rows(); row++) {
                        if (states.longs().get(states.id(row)) == PLACED) {
                            destinations.set(numbers[row], PLACED);
                        }
                    }
                }));
            }
            for (TargetPartition partition : partitions.all()) {
                for (int bucket : index.filesOf(partition.values()).keySet()) {
                    steps.add(() -> finding(partition, bucket, finder, numbers));
                }
            }
            steps.add(() -> Inline.drain(allocating(), newKeys.newIntake()));
            return Inline.sequence(steps);
        }

        private BatchReader finding(TargetPartition partition, int bucket, KeyLookup finder, int[] numbers) {
            long number = partition.firstDestination();
            BatchReader known =
                    Inline.scoped(reading -> index.read(partition.values(), bucket, number, reading), memory);
            return Inline.drain(known, batch -> {
                finder.lookUp(batch, numbers);
                for (int row = 0; row < batch.rows(); row++) {
                    if (numbers[row] != KeyTable.ABSENT) {
                        destinations.set(numbers[row], pair(number, bucket));
                    }
                }
            });
        }

        /** Gives a bucket to each tag that has none, and returns those tags with their destinations. */
        private BatchReader allocating() {
            LongVector all = (LongVector) table.keys().get(0);
            int[] fresh = new int[Batch.MAX_ROWS];
            return new BatchReader() {
                private int next;

                @Override
                public Poll poll() {
                    if (next == all.size()) {
                        return Poll.Done.DONE;
                    }
                    int count = 0;
                    for (; next < all.size() && count < fresh.length; next++) {
                        long state = destinations.get(next);
                        if (state < 0) {
                            int partition = (int) (all.get(next) >>> Integer.SIZE);
                            int bucket = state == PLACED
                                    ? 0
                                    : allocators.get(partition).assign((int) all.get(next));
                            destinations.set(next, pair(partition, bucket));
                            fresh[count++] = next;
                        }
                    }
                    return new Poll.Ready(Batch.select(List.of(all, destinations), fresh, count));
                }
            };
        }

        /** Returns tasks that pass the rows on with their destinations. */
        List<BooleanSupplier> routing() {
            return Stream.generate(() -> stepping(Inline.drain(routed(memory.newChild()), runs.newIntake())))
                    .limit(Math.min(runs.threads(), waiting.size()))
                    .toList();
        }

        private BatchReader routed(Arena own) {
            int[] numbers = new int[Batch.MAX_ROWS];
            KeyLookup finder = table.newFinder(own);
            RowStore buffer = new RowStore(runs.format().types(), own);
            return new BatchReader() {
                private BatchReader lane = () -> Poll.Done.DONE;

                @Override
                public Poll poll() {
                    if (lane.poll() instanceof Poll.Ready ready) {
                        List<Column> columns = new ArrayList<>(ready.batch().columns());
                        Column tag = columns.set(columns.size() - 1, new Column(destinations, numbers));
                        finder.lookUp(new Batch(List.of(tag), ready.batch().rows()), numbers);
                        return new Poll.Ready(new Batch(columns, ready.batch().rows()));
                    }
                    Lane next = waiting.poll();
                    if (next == null) {
                        return Poll.Done.DONE;
                    }
                    lane = next.reader(buffer);
                    return Poll.NOTHING_YET;
                }
            };
        }
    }

    private final class IndexOutput implements SortedRuns.Output {
        private final Increments written;

        IndexOutput(Increments written) {
            this.written = written;
        }

        @Override
        public SortedRuns.GroupWriter open(long destination, long bytes, Arena memory) {
            Bucket bucket = bucketOf(destination, partitions);
            BucketIndex.Writer file = index.extend(bucket.partition(), bucket.number(), memory);
            return new SortedRuns.GroupWriter() {
                @Override
                public void write(Batch hashes) {
                    file.add(hashes.column(0), hashes.rows());
                }

                @Override
                public void finish() {
                    written.addIndex(bucket, file.finish());
                }
            };
        }

        @Override
        public boolean takesParts() {
            return false;
        }
    }
}
