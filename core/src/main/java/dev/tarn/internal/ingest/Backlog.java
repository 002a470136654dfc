package dev.tarn.internal.ingest;

import dev.tarn.internal.engine.Pipeline;
import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.Poll;
import dev.tarn.internal.vector.batch.RowStore;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.memory.MemoryBudget;
import dev.tarn.internal.vector.scan.BatchTable;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.scan.TableSchema;
import dev.tarn.internal.vector.spill.Spill;
import dev.tarn.internal.vector.spill.SpillFile;
import dev.tarn.internal.vector.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of one checkpoint, in the order of their arrival: the latest on the heap, then in vectors, and past a share of memory on disk. For one thread at a time. */
final class Backlog implements AutoCloseable {
    private static final int MEMORY_SHARE = 8;

    private final List<Field> fields;
    private final Arena arena;
    private final SpillFile file;
    private final List<Function<RowStore, Batch>> chunks = new ArrayList<>();
    private final List<@Nullable Object[]> loose = new ArrayList<>();
    private long looseBytes;
    private long keptBytes;
    private long bytes;
    private long rows;

    Backlog(List<Field> fields, MemoryBudget budget) {
        this.fields = fields;
        this.arena = budget.newArena();
        this.file = new Spill(budget.spillDirectory()).newFile(arena);
    }

    long rows() {
        return rows;
    }

    long bytes() {
        return bytes;
    }

    /** Adds a row of physical values. If that fails, the backlog is as it was. */
    void add(@Nullable Object[] row, long size) {
        if (loose.size() == Batch.MAX_ROWS || looseBytes >= Spill.chunkBytes(arena)) {
            pack();
        }
        loose.add(row);
        looseBytes += size;
        bytes += size;
        rows++;
    }

    private void pack() {
        Arena memory = arena.newChild();
        boolean kept = false;
        try {
            RowStore store = new RowStore(Field.types(fields), memory);
            store.refill(loose.size(), this::fill);
            MemoryBudget budget = arena.budget();
            if (keptBytes < budget.limit() / MEMORY_SHARE && budget.usedBytes() < budget.limit() / 2) {
                chunks.add(unused -> store.batchAt(0));
                keptBytes += memory.reservedBytes();
                kept = true;
            } else {
                SpillFile.Chunk chunk = file.write(store);
                chunks.add(buffer -> {
                    file.read(chunk, buffer);
                    return buffer.batchAt(0);
                });
            }
            loose.clear();
            looseBytes = 0;
        } finally {
            if (!kept) {
                memory.close();
            }
        }
    }

    private void fill(List<Vector> vectors) {
        for (int column = 0; column < vectors.size(); column++) {
            Vector vector = vectors.get(column);
            for (@Nullable Object[] row : loose) {
                vector.appendValue(row[column]);
            }
        }
    }

    /** Returns the rows, once no more are to come. One reader gives them in order. */
    Table asTable(int mostReaders) {
        if (!loose.isEmpty()) {
            pack();
        }
        return new BatchTable(
                Pipeline.INCOMING, TableSchema.of(fields), rows, Math.min(mostReaders, chunks.size()), () -> {
                    AtomicInteger next = new AtomicInteger();
                    return memory -> {
                        RowStore buffer = new RowStore(Field.types(fields), memory);
                        return () -> {
                            int chunk = next.getAndIncrement();
                            return chunk < chunks.size()
                                    ? new Poll.Ready(chunks.get(chunk).apply(buffer))
                                    : Poll.Done.DONE;
                        };
                    };
                });
    }

    @Override
    public void close() {
        arena.close();
    }
}
