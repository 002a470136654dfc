package dev.tarn.internal.vector.group;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.BatchReader;
import dev.tarn.internal.vector.batch.Column;
import dev.tarn.internal.vector.hash.KeyKernels;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.memory.Buffer;
import dev.tarn.internal.vector.pipeline.Inline;
import dev.tarn.internal.vector.pipeline.Sink;
import dev.tarn.internal.vector.pipeline.Source;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.spill.Spill;
import dev.tarn.internal.vector.spill.SpilledPartitions;
import dev.tarn.internal.vector.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** GROUP BY, and aggregation without it. */
public final class GroupSink implements Sink {
    /*
     * Each task groups its rows in a table of its own. Short of memory, it leaves that table as it is and writes its
     * further rows to disk by partition, so no aggregate ever has to store its state.
     *
     * Each partition is then an aggregation of its own, one level deeper: it takes its share of every task's table, then
     * its rows from disk, and may in turn spill.
     */

    /** Below this many groups, one thread merges them sooner than several could start. */
    private static final int PARALLEL_MERGE_GROUPS = 16_384;

    private final Plan.Aggregate plan;
    private final Spill spill;
    private final Arena arena;
    private final SpilledPartitions overflow;
    private final List<Partial> partials = new CopyOnWriteArrayList<>();
    private int partitions = 1;
    private int partialsLabelled;
    private int groupsLabelled;

    /**
     * One task's groups.
     *
     * @param labels each group's partition, a byte; empty when there is one partition
     * @param mergedGroups each group's number in its partition's merged table, an int
     */
    record Partial(GroupTable table, Buffer labels, Buffer mergedGroups) {
        int partitionOf(int group) {
            return labels.capacity() == 0 ? 0 : labels.byteAt(group);
        }
    }

    public GroupSink(Plan.Aggregate plan, Spill spill, Arena arena) {
        this.plan = plan;
        this.spill = spill;
        this.arena = arena;
        this.overflow = new SpilledPartitions(Field.types(plan.input().fields()), plan.keys(), spill, arena);
    }

    @Override
    public Intake newIntake() {
        return new Grouper();
    }

    private final class Grouper implements Intake {
        private final Arena memory = arena.newChild();
        private final GroupTable table = new GroupTable(plan, memory);
        private @Nullable Intake toDisk;

        @Override
        public void add(Batch batch) {
            if (toDisk == null && !plan.keys().isEmpty() && table.size() > 0 && spill.isNeeded(memory)) {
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
                partials.add(new Partial(table, arena.newBuffer(), arena.newBuffer()));
            }
        }
    }

    private boolean needsMerge() {
        return partials.size() > 1 || !overflow.isEmpty();
    }

    /** Labels a batch of groups with their partitions, if they are to be merged by partition. */
    @Override
    public boolean finishStep() {
        if (!needsMerge()) {
            return true;
        }
        Partial partial = partials.get(partialsLabelled);
        int size = partial.table().size();
        partial.mergedGroups().ensure((long) size * Integer.BYTES);
        if (overflow.isEmpty()
                && partials.stream().mapToLong(each -> each.table().size()).sum() < PARALLEL_MERGE_GROUPS) {
            groupsLabelled = size;
        } else {
            partitions = Spill.PARTITIONS;
            label(partial, Math.min(Batch.MAX_ROWS, size - groupsLabelled));
        }
        if (groupsLabelled == size) {
            partialsLabelled++;
            groupsLabelled = 0;
        }
        return partialsLabelled == partials.size();
    }

    private void label(Partial partial, int count) {
        long[] hashes = new long[count];
        KeyKernels.hash(partial.table().keysOf(Column.range(groupsLabelled, count), count), hashes);
        partial.labels().ensure(partial.table().size());
        for (long hash : hashes) {
            partial.labels().putByteAt(groupsLabelled++, (byte) spill.partitionOf(hash));
        }
    }

    /** Returns the groups, once the sink has finished. */
    public Source.Readers groups() {
        if (needsMerge()) {
            return Source.Readers.ofParts(partitions, this::merge);
        }
        return new Source.Readers(
                1,
                memory -> (partials.isEmpty()
                                ? new GroupTable(plan, memory)
                                : partials.get(0).table())
                        .results());
    }

    private BatchReader merge(int partition, Arena memory) {
        GroupSink merged = new GroupSink(plan, spill.deeper(), memory);
        Grouper grouper = merged.new Grouper();
        List<Supplier<BatchReader>> steps = new ArrayList<>();
        for (Partial partial : partials) {
            steps.add(() -> Inline.until(new PartitionMerge(partial, partition, grouper.table)::step));
        }
        steps.add(() -> Inline.drain(overflow.read(partition, memory), grouper));
        steps.add(() -> Inline.until(merged::finishStep));
        steps.add(() -> merged.groups().factory().apply(memory));
        return Inline.sequence(steps);
    }
}
