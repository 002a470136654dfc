package dev.tarn.internal.vector.operator.spill;

import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Rows as bytes on the heap, which belong to no statement. Immutable. */
public final class PackedRows {
    public static final PackedRows NONE = new PackedRows(List.of());
    private static final int CHUNK_OVERHEAD = 100;

    private final List<Chunk> chunks;

    private record Chunk(ByteBuffer bytes, int rows) {}

    private PackedRows(List<Chunk> chunks) {
        this.chunks = chunks;
    }

    /** Packs the rows of one batch, and charges {@code arena} for their {@link #byteSize}. */
    public static PackedRows of(RowStore rows, Arena arena) {
        long guess = CHUNK_OVERHEAD + rows.byteSize();
        arena.reserveHeap(guess);
        PackedRows packed = new PackedRows(List.of(new Chunk(ChunkFormat.encode(rows), rows.size())));
        arena.releaseHeap(guess);
        arena.reserveHeap(packed.byteSize());
        return packed;
    }

    public static PackedRows concat(List<PackedRows> all) {
        return new PackedRows(all.stream().flatMap(rows -> rows.chunks.stream()).toList());
    }

    public long byteSize() {
        return chunks.stream()
                .mapToLong(chunk -> CHUNK_OVERHEAD + chunk.bytes().capacity())
                .sum();
    }

    /** Returns the rows in order. */
    public BatchReader reader(List<Type> types, Arena arena) {
        RowStore buffer = new RowStore(types, arena);
        Iterator<Chunk> remaining = chunks.iterator();
        return () -> {
            if (!remaining.hasNext()) {
                return Poll.Done.DONE;
            }
            Chunk chunk = remaining.next();
            buffer.refill(
                    chunk.rows(), vectors -> ChunkFormat.decode(chunk.bytes().duplicate(), vectors));
            return new Poll.Ready(buffer.batchAt(0));
        };
    }

    /** Collects batches, and gives up once they pass a limit or the heap is short. Its arena is charged for them. For one thread. */
    public static final class Packer {
        private final List<Type> types;
        private final Arena arena;
        private final List<Chunk> chunks = new ArrayList<>();
        private long room;

        public Packer(List<Type> types, long limit, Arena arena) {
            this.types = types;
            this.arena = arena;
            this.room = limit;
        }

        public void add(Batch batch) {
            if (room < 0 || batch.isEmpty()) {
                return;
            }
            try (Arena scratch = arena.newChild()) {
                RowStore copy = new RowStore(types, scratch);
                copy.append(batch);
                room -= CHUNK_OVERHEAD + copy.byteSize();
                if (room >= 0) {
                    arena.reserveHeap(CHUNK_OVERHEAD + copy.byteSize());
                    chunks.add(new Chunk(ChunkFormat.encode(copy), batch.rows()));
                }
            } catch (TarnException outOfMemory) {
                room = -1;
            }
            if (room < 0) {
                chunks.clear();
            }
        }

        public boolean hasGivenUp() {
            return room < 0;
        }

        /** Returns nothing if it has given up. */
        public Optional<PackedRows> finish() {
            return room < 0 ? Optional.empty() : Optional.of(new PackedRows(List.copyOf(chunks)));
        }
    }
}
