package dev.tarn.internal.vector.data.memory;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/** The bytes that all statements of one engine, or of one of its groups, may hold together. Thread-safe. */
public final class MemoryBudget implements AutoCloseable {
    /** The spare room is reported in this many steps, so that most allocations tell nobody. */
    private static final int STEPS = 32;

    /** Until a query is repeated, the blocks kept for reuse add no more than this to the peak of what statements hold. */
    private static final long SPARE_ABOVE_PEAK = 8 << 20;

    private final @Nullable MemoryBudget whole;
    private final HeapBudget heap;
    private final String setting;
    private final BufferAllocator allocator;
    private final LargeBlocks largeBlocks;
    private final Recycler recycler;
    private final long limit;
    private final long step;
    private final Path spillDirectory;
    private final LongConsumer spareListener;

    private final AtomicLong used = new AtomicLong();
    private final AtomicLong peak = new AtomicLong();
    private volatile boolean hasRepeats;

    public MemoryBudget(long limit) {
        this(limit, HeapBudget.shared());
    }

    public MemoryBudget(long limit, HeapBudget heap) {
        this(limit, heap, spare -> {}, Path.of(System.getProperty("java.io.tmpdir")), Runnable::run);
    }

    public MemoryBudget(long limit, LongConsumer spareListener) {
        this(limit, spareListener, Path.of(System.getProperty("java.io.tmpdir")));
    }

    public MemoryBudget(long limit, LongConsumer spareListener, Path spillDirectory) {
        this(limit, HeapBudget.shared(), spareListener, spillDirectory, Runnable::run);
    }

    /**
     * Creates a budget whose unused part a cache may fill.
     *
     * @param spareListener told how many bytes statements leave free whenever that changes much, before they are used
     * @param spillDirectory where operators put what does not fit
     * @param background returns large blocks to the operating system
     */
    public MemoryBudget(
            long limit, HeapBudget heap, LongConsumer spareListener, Path spillDirectory, Executor background) {
        this.heap = heap;
        this.whole = null;
        this.setting = "memory_limit";
        this.allocator = new RootAllocator();
        this.spillDirectory = spillDirectory;
        this.limit = limit;
        this.largeBlocks = new LargeBlocks(background);
        this.recycler = new Recycler(allocator, largeBlocks, limit / 4);
        this.step = Math.max(1, limit / STEPS);
        this.spareListener = spareListener;
        reportSpare();
    }

    private MemoryBudget(MemoryBudget whole, long limit, String setting) {
        this.heap = whole.heap;
        this.whole = whole;
        this.setting = setting;
        this.allocator = whole.allocator;
        this.spillDirectory = whole.spillDirectory;
        this.limit = limit;
        this.largeBlocks = whole.largeBlocks;
        this.recycler = whole.recycler;
        this.step = Long.MAX_VALUE;
        this.spareListener = spare -> {};
    }

    /** Returns a budget whose bytes count towards this one too. It needs no closing, and its failures name {@code setting}. */
    public MemoryBudget newShare(long shareLimit, String setting) {
        return new MemoryBudget(this, shareLimit, shareLimit < limit ? setting : this.setting);
    }

    /** Returns whether so many more bytes would fill more than a fraction of this budget, or of the one that it is a share of. */
    public boolean wouldPass(double fraction, long bytes) {
        return used.get() + bytes > fraction * limit || (whole != null && whole.wouldPass(fraction, bytes));
    }

    /** Returns the budget for the part of statements' memory that lies on the Java heap. */
    public HeapBudget heap() {
        return heap;
    }

    public Arena newArena() {
        return new Arena(this, null);
    }

    /** Returns the Arrow allocator. What is taken from it directly must be reserved in an {@link Arena}. */
    public BufferAllocator allocator() {
        return allocator;
    }

    ArrowBuf allocate(long bytes) {
        return recycler.allocate(bytes);
    }

    LargeBlocks largeBlocks() {
        return largeBlocks;
    }

    public long limit() {
        return limit;
    }

    public Path spillDirectory() {
        return spillDirectory;
    }

    public long usedBytes() {
        return used.get();
    }

    public long peakBytes() {
        return peak.get();
    }

    void reserve(long bytes) {
        if (tryReserve(bytes)) {
            reserveOfWhole(bytes);
            return;
        }

        throw new TarnException(
                ErrorKind.OUT_OF_MEMORY,
                "Out of memory: %s more are needed, and statements already hold %s of the %s open to them. Raise %s, or narrow the query."
                        .formatted(
                                ByteSizes.format(bytes),
                                ByteSizes.format(used.get()),
                                ByteSizes.format(limit),
                                setting));
    }

    private void reserveOfWhole(long bytes) {
        try {
            if (whole != null) {
                whole.reserve(bytes);
            }
        } catch (TarnException e) {
            used.addAndGet(-bytes);
            throw e;
        }
    }

    private boolean tryReserve(long bytes) {
        long before;
        do {
            before = used.get();
            if (bytes > limit - before) {
                return false;
            }
        } while (!used.compareAndSet(before, before + bytes));
        long highest = peak.accumulateAndGet(before + bytes, Math::max);
        if (whole == null) {
            long ceiling = hasRepeats ? limit : Math.min(limit, highest + SPARE_ABOVE_PEAK);
            if (recycler.bytes() > ceiling - before - bytes) {
                recycler.trimTo(ceiling - before - bytes);
            }
        }
        changed(before, before + bytes);
        return true;
    }

    void release(long bytes) {
        long after = used.addAndGet(-bytes);
        changed(after + bytes, after);
        if (whole != null) {
            whole.release(bytes);
        }
    }

    private void changed(long before, long after) {
        if (before / step != after / step) {
            reportSpare();
        }
    }

    private synchronized void reportSpare() {
        spareListener.accept(Math.max(0, limit - recycler.bytes() - (used.get() / step + 1) * step));
    }

    /** Notes that a query is repeated. It asks for the same sizes each time, so even those that it outgrows are worth keeping. */
    public void noteRepeat() {
        (whole == null ? this : whole).hasRepeats = true;
    }

    /** Returns the bytes of the freed blocks that are kept for reuse. */
    long recycledBytes() {
        return recycler.bytes();
    }

    /** Frees those of the blocks kept for reuse that nobody has needed since the last call. */
    public void dropUnused() {
        recycler.dropUnused();
        reportSpare();
    }

    /** Fails if any Arrow memory is still allocated. */
    @Override
    public void close() {
        recycler.trimTo(0);
        largeBlocks.freeUnwanted();
        allocator.close();
    }
}
