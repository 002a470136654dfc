package dev.tarn.internal.vector.operator;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;

/** Keeps all rows in one store, in the order of their arrival. */
public final class CollectSink implements Sink {
    private final RowStore rows;

    public CollectSink(List<Type> types, Arena arena) {
        this.rows = new RowStore(types, arena);
    }

    @Override
    public Intake newIntake() {
        return this::add;
    }

    private synchronized void add(Batch batch) {
        rows.append(batch);
    }

    /** Returns the rows, once the sink has finished. */
    public RowStore rows() {
        return rows;
    }
}
