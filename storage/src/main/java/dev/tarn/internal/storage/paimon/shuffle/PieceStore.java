package dev.tarn.internal.storage.paimon.shuffle;

import static java.util.Objects.requireNonNullElseGet;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.operator.spill.SpillFile;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps rows in memory up to a share of the budget, and after that on disk. Thread-safe. */
final class PieceStore {
    /** The rest is for the query, and for sorting and encoding. */
    private static final int KEPT_SHARE = 3;

    /** Roughly the heap that an empty vector takes. */
    static final int VECTOR_BYTES = 512;

    private final List<Type> types;
    private final Arena kept;
    private final Supplier<SpillFile> newFile;

    /** Each thread that is writing has a file to itself, since the kernel lets only one write to a file at a time. */
    private final Deque<SpillFile> idleFiles = new ConcurrentLinkedDeque<>();

    PieceStore(List<Type> types, Arena arena) {
        this.types = types;
        this.kept = arena.newChild();
        this.newFile = () -> new Spill(arena.budget().spillDirectory()).newFile(arena);
    }

    /** Copies the rows of a store. */
    Piece add(RowStore rows) {
        return hasRoom(rows.byteSize()) ? keep(rows.batchAt(0)) : spill(rows, 0, rows.size());
    }

    /** Returns an empty store in which rows of about so many bytes may stay, or null if they have to {@link #spill}. */
    @Nullable
    RowStore newHome(long bytes) {
        return hasRoom(bytes) ? newStore(kept) : null;
    }

    /** Returns an empty store, whose objects are charged to the heap. */
    RowStore newStore(Arena arena) {
        arena.reserveHeap((long) VECTOR_BYTES * types.size());
        return new RowStore(types, arena);
    }

    private boolean hasRoom(long bytes) {
        MemoryBudget budget = kept.budget();
        return kept.reservedBytes() + bytes <= budget.limit() / KEPT_SHARE
                && budget.usedBytes() <= budget.limit() / 2
                && kept.heapBytes() <= budget.heap().limit() / KEPT_SHARE
                && !budget.heap().wouldPass(0.5, 0);
    }

    private Piece keep(Batch rows) {
        RowStore copy = newStore(kept);
        copy.append(rows);
        return new Piece() {
            @Override
            public Batch read(RowStore buffer) {
                return copy.batchAt(0);
            }

            @Override
            public void discard() {
                copy.close();
            }
        };
    }

    Piece spill(RowStore rows, int from, int to) {
        SpillFile file = requireNonNullElseGet(idleFiles.poll(), newFile);
        SpillFile.Chunk chunk = file.write(rows, from, to);
        idleFiles.push(file);
        return buffer -> {
            file.read(chunk, buffer);
            return buffer.batchAt(0);
        };
    }
}
