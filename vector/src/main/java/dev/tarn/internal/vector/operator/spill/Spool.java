package dev.tarn.internal.vector.operator.spill;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Keeps rows in the order of their arrival for any number of readers: the older on disk, if memory is short. */
public final class Spool implements Sink {
    private final List<Type> types;
    private final Spill spill;
    private final Arena arena;
    private final SpillFile file;
    private final List<SpillFile.Chunk> onDisk = new ArrayList<>();
    private final List<RowStore> inMemory = new ArrayList<>();

    public Spool(List<Type> types, Spill spill, Arena arena) {
        this.types = types;
        this.spill = spill;
        this.arena = arena;
        this.file = spill.newFile(arena);
    }

    @Override
    public Intake newIntake() {
        return this::add;
    }

    private synchronized void add(Batch batch) {
        if (inMemory.isEmpty() || inMemory.get(inMemory.size() - 1).size() + batch.rows() > Batch.MAX_ROWS) {
            inMemory.add(new RowStore(types, arena));
        }
        inMemory.get(inMemory.size() - 1).append(batch);
        if (spill.isNeeded(arena)) {
            for (RowStore rows : inMemory) {
                onDisk.add(file.write(rows));
                rows.close();
            }
            inMemory.clear();
        }
    }

    /** Reads all rows, once the sink has finished. */
    public synchronized BatchReader read(Arena readerMemory) {
        List<Supplier<BatchReader>> parts = new ArrayList<>();
        parts.add(() -> file.reader(onDisk, new RowStore(types, readerMemory)));
        inMemory.forEach(rows -> parts.add(rows::reader));
        return Inline.sequence(parts);
    }
}
