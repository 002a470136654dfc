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
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.BinaryRow;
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
     */

    private static final int LANES = 32;

    /** A slice's table takes this part of the budget, at about so many bytes for a key. */
    private static final int SLICE_SHARE = 4;

    private static final int BYTES_PER_KEY = 48;

    private static final long UNKNOWN = -1;
    private static final List<Type> ONE_NUMBER = List.of(Type.Scalar.BIGINT);

    private final BucketIndex index;
    private final TargetPartitions partitions;
    private final SortedRuns runs;
    private final Arena arena;
    private final List<Integer> keys;
    private final Lanes rows;
    private final Lanes tags;

    /** Rows of a new hash and its destination. */
    private final SortedRuns newKeys;

    private final List<BucketAllocator> allocators = new ArrayList<>();
    private int nextLane;
    private @Nullable Slice slice;

    DynamicBuckets(BucketIndex index, TargetPartitions partitions, SortedRuns runs, Increments written, Arena arena) {
        this.index = index;
        this.partitions = partitions;
        this.runs = runs;
        this.arena = arena;
        this.keys = runs.format().keys().stream().map(SortKey::column).toList();
        this.rows = new Lanes(runs.format().types(), LANES, arena);
        this.tags = new Lanes(ONE_NUMBER, LANES, arena);
        RunFormat hashes = new RunFormat(
                List.of(Type.Scalar.BIGINT, Type.Scalar.BIGINT), List.of(new SortKey(1, false, true)), List.of());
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
        Arena memory = arena.newChild();
        BinaryRowHasher hasher = new BinaryRowHasher(
                keys.stream().map(runs.format().types()::get).toList());
        LongVector tagged = new LongVector(memory);
        Lanes.Entrance rowsIn = rows.newEntrance(runs.share(), memory);
        Lanes.Entrance tagsIn = tags.newEntrance(runs.share(), memory);
        return new Intake() {
            @Override
            public void add(Batch batch) {
                int[] hashes = hasher.hash(batch.project(keys));
                Column partition = batch.column(batch.columns().size() - 1);
                tagged.reset(batch.rows());
                for (int row = 0; row < batch.rows(); row++) {
                    tagged.set(row, pair(partition.longs().get(partition.id(row)), hashes[row]));
                }
                rowsIn.add(endingIn(batch, tagged));
                tagsIn.add(Batch.flat(List.of(tagged), batch.rows()));
            }

            @Override
            public void finish() {
                rowsIn.flush();
                tagsIn.flush();
                memory.close();
            }
        };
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
        if (nextLane == 0) {
            if (partitions.all().isEmpty()) {
                return List.of();
            }
            loadIndex();
        }
        if (nextLane < LANES) {
            slice = new Slice();
            return List.of(stepping(slice.assigning()));
        }
        List<BooleanSupplier> round = newKeys.nextRound();
        return round.isEmpty() ? runs.nextRound() : round;
    }

    private void loadIndex() {
        List<BinaryRow> all =
                partitions.all().stream().map(TargetPartition::values).toList();
        CoreOptions options = new CoreOptions(index.schema().options());
        index.load(Set.copyOf(all));
        all.forEach(partition -> allocators.add(new BucketAllocator(index.filesOf(partition), options)));
    }

    private static BooleanSupplier stepping(BatchReader work) {
        return () -> work.poll() == Poll.Done.DONE;
    }

    private final class Slice {
        final Arena memory = arena.newChild();
        final Queue<Lane> waiting = new ConcurrentLinkedQueue<>();
        private final List<Lane> ownTags = new ArrayList<>();
        private final KeyTable table = new KeyTable(ONE_NUMBER, memory);

        /** By the number that the table gives a tag. */
        private final LongVector destinations = new LongVector(memory);

        Slice() {
            long room = memory.budget().limit() / SLICE_SHARE / BYTES_PER_KEY;
            do {
                room -= tags.get(nextLane).rows();
                if (rows.get(nextLane).rows() > 0) {
                    ownTags.add(tags.get(nextLane));
                    waiting.add(rows.get(nextLane));
                }
                nextLane++;
            } while (nextLane < LANES && tags.get(nextLane).rows() <= room);
        }

        /** Returns a reader of no rows, which finds each tag's destination. */
        BatchReader assigning() {
            int[] numbers = new int[Batch.MAX_ROWS];
            KeyLookup adder = table.newAdder();
            KeyLookup finder = table.newFinder(memory);
            RowStore buffer = new RowStore(ONE_NUMBER, memory);
            List<Supplier<BatchReader>> steps = new ArrayList<>();
            for (Lane lane : ownTags) {
                steps.add(() -> Inline.drain(lane.reader(buffer), batch -> {
                    adder.lookUp(batch, numbers);
                    while (destinations.size() < table.size()) {
                        destinations.append(UNKNOWN);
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
                        if (destinations.get(next) == UNKNOWN) {
                            int partition = (int) (all.get(next) >>> Integer.SIZE);
                            destinations.set(
                                    next,
                                    pair(partition, allocators.get(partition).assign((int) all.get(next))));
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
