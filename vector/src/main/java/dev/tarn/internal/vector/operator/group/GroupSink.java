package dev.tarn.internal.vector.operator.group;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.operator.spill.SpilledPartitions;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** GROUP BY, and aggregation without it. */
public final class GroupSink implements Sink {
    /*
     * Each task groups its rows in a table of its own. Short of memory, it leaves that table as it is and writes its
     * further rows to disk by partition, so no aggregate ever has to store its state.
     *
     * A few large tables are merged in place. Otherwise a group whose key no other task has is complete, and is returned
     * from where it lies. That spares most of the merge when keys are nearly unique, or when tasks read different
     * buckets. The others are hash-partitioned.
     *
     * Each partition is then an aggregation of its own, one level deeper: it takes its share of every task's table, then
     * its rows from disk, and may in turn spill.
     */

    /** Below this many groups, one thread merges them sooner than several could start. */
    private static final int PARALLEL_MERGE_GROUPS = 16_384;

    /** Few groups are merged and finished in parallel too if they hold so many values, as percentiles and DISTINCT make them. */
    private static final int PARALLEL_MERGE_VALUES = 65_536;

    /** The heap is small, so a table that grows there asks after so many rows whether to spill. */
    private static final int HEAP_STEP_ROWS = 256;

    private final Plan.Aggregate plan;
    private final Spill spill;
    private final Arena arena;
    private final SpilledPartitions overflow;
    private final List<Partial> partials = new CopyOnWriteArrayList<>();
    private volatile boolean hasIndexes = true;
    private volatile @Nullable Arena latest;
    private int partitions = 1;
    private int rounds;
    private boolean overlapsAreRemoved;
    private @Nullable KeyCensus census;
    private @Nullable InPlaceMerge inPlace;

    public GroupSink(Plan.Aggregate plan, Spill spill, Arena arena) {
        this.plan = plan;
        this.spill = spill;
        this.arena = arena;
        this.overflow = new SpilledPartitions(Field.types(plan.input().fields()), plan.keys(), spill, arena);
    }

    @Override
    public Intake newIntake() {
        Grouper grouper = new Grouper();
        latest = grouper.memory;
        return grouper;
    }

    /** Returns the bytes in the table of the task that joined last. */
    public long heldBytes() {
        Arena memory = latest;
        return memory == null ? 0 : memory.reservedBytes();
    }

    private final class Grouper implements Intake {
        private final Arena memory = arena.newChild();
        private final GroupTable table = new GroupTable(plan, memory);
        private final boolean growsOnHeap =
                !plan.keys().isEmpty() && table.calls().stream().anyMatch(GroupedCall::livesOnHeap);
        private @Nullable Intake toDisk;

        @Override
        public void add(Batch batch) {
            Batch rest = batch;
            while (growsOnHeap && toDisk == null && rest.rows() > HEAP_STEP_ROWS) {
                addOrSpill(rest.slice(0, HEAP_STEP_ROWS));
                rest = rest.slice(HEAP_STEP_ROWS, rest.rows() - HEAP_STEP_ROWS);
            }
            addOrSpill(rest);
        }

        private void addOrSpill(Batch batch) {
            if (toDisk == null
                    && !plan.keys().isEmpty()
                    && table.size() > 0
                    && spill.isNeeded(memory, table.mayDouble(batch.rows()))) {
                toDisk = overflow.newWriter(arena);
            }
            if (toDisk == null) {
                table.add(batch);
            } else {
                toDisk.add(batch);
            }
        }

        @Override
        public void finish() {
            if (toDisk != null) {
                toDisk.finish();
            }
            if (table.size() > 0) {
                table.endInput();
                if (!canAffordIndexes()) {
                    table.dropIndex();
                    hasIndexes = false;
                }
                partials.add(new Partial(table, arena));
            }
        }
    }

    private boolean needsMerge() {
        return partials.size() > 1 || !overflow.isEmpty();
    }

    private boolean canAffordIndexes() {
        // Merging with them takes no more memory, where merging without them builds new ones.
        return overflow.isEmpty() && !arena.budget().wouldPass(0.75, 0);
    }

    private boolean suitsRemovingOverlaps(List<GroupTable> tables) {
        return plan.calls().stream().anyMatch(AggregateCall::distinct)
                && tables.size() > 1
                && tables.size() <= InPlaceMerge.MOST_TABLES
                && overflow.isEmpty()
                && hasIndexes
                && tables.get(0).calls().stream().noneMatch(GroupedCall::livesOnHeap);
    }

    /** Merges in place, or else hashes the groups and then labels them, if they are to be merged by partition. */
    @Override
    public List<BooleanSupplier> nextRound() {
        List<GroupTable> tables = partials.stream().map(Partial::table).toList();
        if (overlapsAreRemoved) {
            tables.forEach(table -> table.calls().forEach(GroupedCall::dropDistinct));
        } else if (rounds == 0 && suitsRemovingOverlaps(tables)) {
            overlapsAreRemoved = true;
            return DistinctOverlap.steps(tables, arena);
        }
        long groups = tables.stream().mapToLong(GroupTable::size).sum();
        long values = tables.stream().mapToLong(GroupTable::heldValues).sum();
        boolean isLarge = needsMerge()
                && (!overflow.isEmpty()
                        || groups >= PARALLEL_MERGE_GROUPS
                        || (values >= PARALLEL_MERGE_VALUES && !plan.keys().isEmpty()));
        if (++rounds == 1 && isLarge && overflow.isEmpty() && hasIndexes && InPlaceMerge.suits(tables)) {
            inPlace = new InPlaceMerge(tables, arena);
        }
        if (inPlace != null) {
            return inPlace.nextRound();
        }
        tables.forEach(GroupTable::dropIndex);
        if (!isLarge || rounds > 2) {
            return List.of();
        }
        if (rounds == 1) {
            census = overflow.isEmpty() ? new KeyCensus(groups, arena) : null;
            // Each partition passes over all groups, so there are many only to keep the merged tables small.
            boolean roomy = overflow.isEmpty()
                    && arena.budget().usedBytes() < arena.budget().limit() / 3
                    && !arena.budget().heap().wouldPass(0.25, 0);
            partitions =
                    roomy ? Math.min(Spill.PARTITIONS, Integer.highestOneBit(2 * partials.size())) : Spill.PARTITIONS;
        }
        return partials.stream()
                .<BooleanSupplier>map(partial -> rounds == 1
                        ? () -> partial.hashStep(census)
                        : () -> partial.labelStep(spill, partitions, census))
                .toList();
    }

    /** Returns the groups, once the sink has finished. */
    public Source.Readers groups() {
        if (inPlace != null) {
            return inPlace.groups();
        }
        if (needsMerge() && plan.keys().isEmpty()) {
            return new Source.Readers(1, this::mergeIntoLargest);
        }
        if (needsMerge()) {
            return Source.Readers.ofParts(
                    partitions + (census == null ? 0 : partials.size()),
                    (part, memory) ->
                            part < partitions ? merge(part, memory) : alone(partials.get(part - partitions), memory));
        }
        return new Source.Readers(
                1,
                memory -> (partials.isEmpty()
                                ? new GroupTable(plan, memory)
                                : partials.get(0).table())
                        .results(group -> true, memory));
    }

    /** Without GROUP BY, the table that holds the most values takes in the others. */
    private BatchReader mergeIntoLargest(Arena memory) {
        Partial largest = Collections.max(
                partials, Comparator.comparingLong(partial -> partial.table().heldValues()));
        List<Supplier<BatchReader>> steps = new ArrayList<>();
        partials.stream()
                .filter(partial -> !partial.equals(largest))
                .forEach(partial ->
                        steps.add(() -> Inline.until(new PartitionMerge(partial, 0, largest.table())::step)));
        steps.add(() -> largest.table().results(group -> true, memory));
        return Inline.sequence(steps);
    }

    private static BatchReader alone(Partial partial, Arena memory) {
        return partial.table().results(group -> partial.partitionOf(group) == Partial.ALONE, memory);
    }

    private BatchReader merge(int partition, Arena memory) {
        GroupSink merged = new GroupSink(plan, spill.deeper(), memory);
        Grouper grouper = merged.new Grouper();
        List<Supplier<BatchReader>> steps = new ArrayList<>();
        for (Partial partial : partials) {
            steps.add(() -> Inline.until(new PartitionMerge(partial, partition, grouper.table)::step));
        }
        steps.add(() -> Inline.drain(overflow.read(partition, memory), grouper));
        steps.add(() -> Inline.rounds(merged));
        steps.add(() -> merged.groups().factory().apply(memory));
        return Inline.sequence(steps);
    }
}
