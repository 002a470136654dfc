package dev.tarn.internal.vector.operator.join;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.operator.spill.SpilledPartitions;
import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a join's build side: into its table while that fits in memory, and else into partitions on disk. */
final class JoinBuild implements Sink {
    private final boolean canSpill;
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

    JoinBuild(List<Type> types, List<JoinKey> keys, Spill spill, Arena arena) {
        this.canSpill = !keys.isEmpty();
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
            return table.indexStep();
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
