package dev.tarn.internal.vector.operator.join;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.operator.spill.SpilledPartitions;
import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a join's build side: into its table while that fits in memory, and else into partitions on disk. */
final class JoinBuild implements Sink {
    private final @Nullable RangeCondition ranges;
    private final boolean canSpill;
    private final Environment environment;
    private final Spill spill;
    private final Arena arena;
    private final Arena tableMemory;
    private final JoinTable table;
    private final SpilledPartitions partitions;
    private final List<Integer> keyColumns;
    private volatile boolean spilled;
    private volatile boolean hasRows;
    private volatile boolean hasNullKey;
    private @Nullable BatchReader eviction;
    private boolean chained;
    private @Nullable RangeIndex rangeIndex;

    JoinBuild(
            List<Type> types,
            List<JoinKey> keys,
            @Nullable RangeCondition ranges,
            boolean canSpill,
            Environment environment,
            Spill spill,
            Arena arena) {
        this.ranges = ranges;
        this.canSpill = canSpill;
        this.environment = environment;
        this.spill = spill;
        this.arena = arena;
        this.tableMemory = arena.newChild();
        this.table = new JoinTable(types, keys, tableMemory);
        this.keyColumns = keys.stream().map(JoinKey::build).toList();
        this.partitions = new SpilledPartitions(types, keyColumns, spill, arena);
    }

    @Override
    public Intake newIntake() {
        return new Intake() {
            private @Nullable Intake toDisk;

            @Override
            public void add(Batch batch) {
                hasRows = true;
                keyColumns.forEach(key -> noteNulls(batch.column(key), batch.rows()));
                if (!keep(batch)) {
                    toDisk = toDisk == null ? partitions.newWriter(arena) : toDisk;
                    toDisk.add(batch);
                }
            }

            @Override
            public void finish() {
                if (toDisk != null) {
                    toDisk.finish();
                }
            }
        };
    }

    private void noteNulls(Column key, int rows) {
        for (int row = 0; row < rows && key.values().mayHaveNulls() && !hasNullKey; row++) {
            if (key.isNull(row)) {
                hasNullKey = true;
            }
        }
    }

    private synchronized boolean keep(Batch batch) {
        if (mustSpill()) {
            return false;
        }
        table.rows().append(batch);
        return true;
    }

    private synchronized boolean mustSpill() {
        spilled = spilled || (canSpill && spill.isNeeded(tableMemory));
        return spilled;
    }

    /** Indexes the rows, which may itself prove too much; or else moves those in memory to disk too. */
    @Override
    public boolean finishStep() {
        if (!mustSpill()) {
            return indexStep();
        }
        if (eviction == null) {
            eviction = Inline.drain(table.rows().reader(), partitions.newWriter(arena));
        }
        if (eviction.poll() != Poll.Done.DONE) {
            return false;
        }
        tableMemory.close();
        return true;
    }

    private boolean indexStep() {
        if (!chained) {
            chained = table.indexStep();
            return chained && (ranges == null || !RangeIndex.isWorthwhile(table, tableMemory));
        }
        RangeCondition condition = requireNonNull(ranges);
        RowStore rows = table.rows();
        if (canSpill
                && spill.isNeededFor(arena.budget(), RangeIndex.bytes(condition, rows), RangeIndex.heapBytes(rows))) {
            spilled = true;
            return false;
        }
        rangeIndex = RangeIndex.of(condition, table, environment, tableMemory);
        return true;
    }

    /** Returns whether the rows so far, with a range index, would take one of so many equal shares of the memory. */
    boolean fillsShare(int shares) {
        MemoryBudget budget = arena.budget();
        return tableMemory.reservedBytes() + RangeIndex.bytes(requireNonNull(ranges), table.rows())
                        > budget.limit() / shares
                || RangeIndex.heapBytes(table.rows()) > budget.heap().limit() / shares;
    }

    @Nullable
    RangeIndex rangeIndex() {
        return rangeIndex;
    }

    boolean isSpilled() {
        return spilled;
    }

    /** Returns the table, unless the rows were spilled. */
    JoinTable table() {
        return table;
    }

    BatchReader readSpilled(int partition, Arena memory) {
        return partitions.read(partition, memory);
    }

    boolean hasRows() {
        return hasRows;
    }

    boolean hasNullKey() {
        return hasNullKey;
    }
}
