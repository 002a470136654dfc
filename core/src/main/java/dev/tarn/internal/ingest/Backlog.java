package dev.tarn.internal.ingest;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.operator.spill.SpillFile;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of one checkpoint, in the order of their arrival: the latest on the heap, then in vectors, and past a share of memory on disk. For one thread at a time. */
final class Backlog implements AutoCloseable {
    private static final int MEMORY_SHARE = 4;

    /** A chunk is split among all buckets at once, so it should have many rows. */
    private static final int CHUNK_SHARE = 256;

    private static final int LARGEST_CHUNK = 2 << 20;

    private final Arena arena;
    private final SpillFile file;
    private final List<Chunk> chunks = new ArrayList<>();
    private RowLayout looseLayout = RowLayout.fixed(List.of());
    private List<LooseColumn> loose = List.of();
    private int looseRows;
    private long looseBytes;
    private long keptBytes;
    private long bytes;
    private long rows;

    /** Rows of one layout, which {@code reader} gives, perhaps in a buffer of that layout. */
    private record Chunk(RowLayout layout, Function<RowStore, Batch> reader) {}

    Backlog(MemoryBudget budget) {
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
    void add(RowLayout layout, @Nullable Object[] row, long size) {
        if (!layout.equals(looseLayout)) {
            if (looseRows > 0) {
                pack();
            }
            looseLayout = layout;
            loose = Field.types(layout.fields()).stream().map(LooseColumn::new).toList();
        }
        if (looseRows == Batch.MAX_ROWS
                || looseBytes >= arena.budget().limit() / CHUNK_SHARE
                || looseBytes >= LARGEST_CHUNK) {
            pack();
        }
        for (int column = 0; column < row.length; column++) {
            loose.get(column).add(row[column]);
        }
        looseRows++;
        looseBytes += size;
        bytes += size;
        rows++;
    }

    private void pack() {
        Arena memory = arena.newChild();
        boolean kept = false;
        try {
            RowStore store = new RowStore(Field.types(looseLayout.fields()), memory);
            store.refill(
                    looseRows,
                    vectors -> IntStream.range(0, loose.size())
                            .forEach(column -> loose.get(column).copyTo(vectors.get(column))));
            MemoryBudget budget = arena.budget();
            if (keptBytes < budget.limit() / MEMORY_SHARE && budget.usedBytes() < budget.limit() / 2) {
                chunks.add(new Chunk(looseLayout, unused -> store.batchAt(0)));
                keptBytes += memory.reservedBytes();
                kept = true;
            } else {
                SpillFile.Chunk chunk = file.write(store);
                chunks.add(new Chunk(looseLayout, buffer -> {
                    file.read(chunk, buffer);
                    return buffer.batchAt(0);
                }));
            }
            loose.forEach(LooseColumn::clear);
            looseRows = 0;
            looseBytes = 0;
        } finally {
            if (!kept) {
                memory.close();
            }
        }
    }

    /** Returns the rows under a layout, once no more are to come. One reader gives them in order. */
    Table asTable(RowLayout layout, ZoneId zone, int mostReaders) {
        if (looseRows > 0) {
            pack();
        }
        return new BatchTable(
                Pipeline.INCOMING, TableSchema.of(layout.fields()), rows, Math.min(mostReaders, chunks.size()), () -> {
                    AtomicInteger next = new AtomicInteger();
                    return memory -> {
                        Map<RowLayout, RowStore> buffers = new HashMap<>();
                        Function<RowLayout, RowStore> bufferOf = wanted -> buffers.computeIfAbsent(
                                wanted, first -> new RowStore(Field.types(first.fields()), memory));
                        return () -> {
                            int chunk = next.getAndIncrement();
                            return chunk < chunks.size()
                                    ? new Poll.Ready(read(chunks.get(chunk), layout, bufferOf, zone))
                                    : Poll.Done.DONE;
                        };
                    };
                });
    }

    private static Batch read(Chunk chunk, RowLayout layout, Function<RowLayout, RowStore> bufferOf, ZoneId zone) {
        Batch stored = chunk.reader().apply(bufferOf.apply(chunk.layout()));
        if (chunk.layout().equals(layout)) {
            return stored;
        }
        RowStore converted = bufferOf.apply(layout);
        converted.refill(stored.rows(), vectors -> layout.fill(vectors, stored, chunk.layout(), zone));
        return converted.batchAt(0);
    }

    @Override
    public void close() {
        arena.close();
    }
}
