package dev.tarn.internal.vector.operator.spill;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** When and where one operator moves rows to disk. Thread-safe. */
public final class Spill {
    /*
     * Operators ask after each batch rather than being told, so nobody ever frees memory under another thread. A holder
     * gives way while it could still grow once more: growing a buffer needs the old and the new one at the same time.
     *
     * Hash operators split their rows into partitions, and take each by itself later. One that is still too large is
     * split again, a level deeper, by other bits of the same hash.
     */
    private static final int BITS_PER_LEVEL = 4;
    public static final int PARTITIONS = 1 << BITS_PER_LEVEL;
    /** Hash tables place keys by the upper half of a hash, so partitions keep to the lower. */
    private static final int LEVELS = Integer.SIZE / BITS_PER_LEVEL;
    /** The rest is left to scans and other streaming work. */
    private static final double HOLDERS_SHARE = 0.75;
    /** A smaller holder would free too little to matter. */
    private static final int SMALLEST_SHARE = 256;

    private static final long SMALL_BUFFERS_GROWTH = 64 << 20;

    private final Path directory;
    private final AtomicLong written;
    private final int level;

    public Spill(Path directory) {
        this(directory, new AtomicLong(), 0);
    }

    private Spill(Path directory, AtomicLong written, int level) {
        this.directory = directory;
        this.written = written;
        this.level = level;
    }

    /** Returns whether whoever holds this arena should stop growing it. */
    public boolean isNeeded(Arena holder) {
        return isNeeded(holder, true);
    }

    /**
     * Does the same for a holder that knows when its hash tables will double. In between only single buffers grow, and large ones by a
     * quarter, so it need not give way just after it has made room.
     */
    public boolean isNeeded(Arena holder, boolean mayDouble) {
        long held = holder.reservedBytes();
        long onHeap = holder.heapBytes();
        long growth = Math.min(held + held / 2, mayDouble ? Long.MAX_VALUE : held / 4 + SMALL_BUFFERS_GROWTH);
        return isNeeded(holder.budget(), held, growth, onHeap, onHeap + onHeap / 2);
    }

    /** Returns whether there is no room for a structure of a known size, of which {@code onHeap} bytes are on the heap. */
    public boolean isNeededFor(MemoryBudget budget, long bytes, long onHeap) {
        return isNeeded(budget, bytes, bytes, onHeap, onHeap);
    }

    private boolean isNeeded(MemoryBudget budget, long held, long growth, long onHeap, long heapGrowth) {
        return level < LEVELS - 1
                && ((held >= budget.limit() / SMALLEST_SHARE && budget.wouldPass(HOLDERS_SHARE, growth))
                        || (onHeap >= budget.heap().limit() / SMALLEST_SHARE
                                && budget.heap().wouldPass(HOLDERS_SHARE, heapGrowth)));
    }

    /** Returns the size in which rows go to disk and come back: small enough to hold one piece each of many runs. */
    public static long chunkBytes(Arena arena) {
        return Math.max(8 << 10, Math.min(512 << 10, arena.budget().limit() / 1024));
    }

    public int partitionOf(long hash) {
        return (int) (hash >>> (level * BITS_PER_LEVEL)) & (PARTITIONS - 1);
    }

    /** Returns the spill for the work on one partition. */
    public Spill deeper() {
        return new Spill(directory, written, level + 1);
    }

    /** Returns a file that is created when first written, and vanishes with the arena. */
    public SpillFile newFile(Arena arena) {
        return arena.own(new SpillFile(directory, written));
    }

    /** Returns what to add to the operator's line in a profile. */
    public String describe() {
        return written.get() == 0 ? "" : "; spilled " + ByteSizes.format(written.get());
    }
}
