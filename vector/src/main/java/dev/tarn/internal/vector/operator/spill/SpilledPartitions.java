package dev.tarn.internal.vector.operator.spill;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Rows on disk, in partitions by the hash of their keys. Thread-safe; all writing ends before any reading. */
public final class SpilledPartitions {
    private final List<Type> types;
    private final List<Integer> keys;
    private final Spill spill;
    private final SpillFile file;
    private final Map<Integer, List<SpillFile.Chunk>> chunks = new HashMap<>();

    public SpilledPartitions(List<Type> types, List<Integer> keys, Spill spill, Arena arena) {
        this.types = types;
        this.keys = keys;
        this.spill = spill;
        this.file = spill.newFile(arena);
    }

    public synchronized boolean isEmpty() {
        return chunks.isEmpty();
    }

    /** Returns one task's way in. Its last rows are written when it is finished. */
    public Sink.Intake newWriter(Arena arena) {
        Scatter scatter = new Scatter(keys, spill);
        List<RowStore> staged = Stream.generate(() -> new RowStore(types, arena))
                .limit(Spill.PARTITIONS)
                .toList();
        long chunkBytes = Spill.chunkBytes(arena);
        return new Sink.Intake() {
            @Override
            public void add(Batch batch) {
                scatter.partition(batch, (rows, partition) -> {
                    RowStore store = staged.get(partition);
                    if (store.size() + rows.rows() > Batch.MAX_ROWS || store.byteSize() >= chunkBytes) {
                        flush(store, partition);
                    }
                    store.append(rows);
                });
            }

            @Override
            public void finish() {
                for (int partition = 0; partition < staged.size(); partition++) {
                    flush(staged.get(partition), partition);
                    staged.get(partition).close();
                }
            }
        };
    }

    private void flush(RowStore rows, int partition) {
        if (rows.size() > 0) {
            SpillFile.Chunk chunk = file.write(rows);
            rows.clear();
            synchronized (this) {
                chunks.computeIfAbsent(partition, first -> new ArrayList<>()).add(chunk);
            }
        }
    }

    public synchronized BatchReader read(int partition, Arena arena) {
        return file.reader(chunks.getOrDefault(partition, List.of()), new RowStore(types, arena));
    }
}
