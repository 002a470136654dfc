package dev.tarn.internal.cache;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of one source that are on their way into memory, and then stay there until this is closed.
 *
 * <p>A read must be closed however it ends. It may be closed at any time, also before it is ready, but not while another thread is using its bytes.
 */
public final class PinnedRead implements AutoCloseable {
    private final List<ByteRange> ranges;
    /** The distinct blocks that the ranges touch, rising. A block's place in this array is its slot. */
    private final long[] indexes;

    private final boolean oneBlock;
    private final @Nullable Block[] blocks;
    private final CompletableFuture<@Nullable Void> ready = new CompletableFuture<>();
    private int missing;
    private volatile Runnable onClose = () -> {};
    private volatile boolean closed;

    private PinnedRead(List<ByteRange> ranges, boolean oneBlock) {
        this.ranges = ranges;
        this.oneBlock = oneBlock;
        indexes = oneBlock ? new long[1] : blockIndexes(ranges);
        blocks = new Block[indexes.length];
        missing = indexes.length;
    }

    static PinnedRead of(List<ByteRange> ranges) {
        PinnedRead read = new PinnedRead(List.copyOf(ranges), false);
        if (read.slots() == 0) {
            read.ready.complete(null);
        }
        return read;
    }

    /** Returns a read of one slot, whose block holds exactly the range. */
    static PinnedRead inOneBlock(ByteRange range) {
        return new PinnedRead(List.of(range), true);
    }

    static PinnedRead failed(IOException failure) {
        PinnedRead read = new PinnedRead(List.of(), false);
        read.fail(failure);
        return read;
    }

    private static long[] blockIndexes(List<ByteRange> ranges) {
        long most = 0;
        for (ByteRange range : ranges) {
            most += range.length() / BlockCache.BLOCK_SIZE + 2;
        }
        long[] indexes = new long[Math.toIntExact(most)];
        int count = 0;
        for (ByteRange range : ranges) {
            for (long at = range.offset(); at < range.end(); at = nextBlockStart(at)) {
                indexes[count++] = at / BlockCache.BLOCK_SIZE;
            }
        }
        Arrays.sort(indexes, 0, count);
        int distinct = 0;
        for (int i = 0; i < count; i++) {
            if (distinct == 0 || indexes[i] != indexes[distinct - 1]) {
                indexes[distinct++] = indexes[i];
            }
        }
        return Arrays.copyOf(indexes, distinct);
    }

    private static long nextBlockStart(long position) {
        return (position / BlockCache.BLOCK_SIZE + 1) * BlockCache.BLOCK_SIZE;
    }

    /** Returns a future that is done when {@link #bytes} can answer. It fails with the source's {@link IOException}, and is cancelled by {@link #close}. */
    public CompletableFuture<?> ready() {
        return ready;
    }

    /**
     * Returns the bytes of a range, by its place in the request. Blocks only if {@link #ready} is not yet done.
     *
     * @throws IOException when the source failed; an {@code EOFException} when it is too short
     * @throws CancellationException when the read was closed before it was ready
     */
    public PinnedBytes bytes(int range) throws IOException {
        try {
            ready.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for bytes");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        }
        ByteRange wanted = ranges.get(range);
        long start = oneBlock
                ? 0
                : (long) slotAt(wanted.offset()) * BlockCache.BLOCK_SIZE + wanted.offset() % BlockCache.BLOCK_SIZE;
        return new PinnedBytes(this, start, wanted.length());
    }

    private int slotAt(long position) {
        return Arrays.binarySearch(indexes, position / BlockCache.BLOCK_SIZE);
    }

    /** Returns the bytes that each slot stands for. */
    long slotBytes() {
        return oneBlock ? ranges.get(0).length() : BlockCache.BLOCK_SIZE;
    }

    int slots() {
        return indexes.length;
    }

    long blockIndex(int slot) {
        return indexes[slot];
    }

    /** Returns how many bytes the ranges want of each slot. */
    long[] wantedBytes() {
        long[] wanted = new long[indexes.length];
        for (ByteRange range : ranges) {
            int slot = slotAt(range.offset());
            for (long at = range.offset(); at < range.end(); at = nextBlockStart(at)) {
                wanted[slot++] += Math.min(range.end(), nextBlockStart(at)) - at;
            }
        }
        return wanted;
    }

    Block block(int slot) {
        if (closed) {
            throw new IllegalStateException("the bytes are no longer pinned");
        }
        return requireNonNull(blocks[slot]);
    }

    /** Returns a block of the source, pinned for the caller, if this read has it. */
    synchronized @Nullable Block pinIfArrived(long index) {
        int slot = Arrays.binarySearch(indexes, index);
        Block block = closed || slot < 0 ? null : blocks[slot];
        return block == null ? null : block.pin();
    }

    void onClose(Runnable action) {
        onClose = action;
    }

    /** Takes over one pin of the block. */
    void deliver(int slot, Block block) {
        synchronized (this) {
            if (closed) {
                block.unpin();
                return;
            }
            blocks[slot] = block;
            if (--missing > 0) {
                return;
            }
        }
        ready.complete(null);
    }

    void fail(Throwable failure) {
        ready.completeExceptionally(failure);
    }

    @Override
    public void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            for (Block block : blocks) {
                if (block != null) {
                    block.unpin();
                }
            }
        }
        onClose.run();
        if (!ready.isDone()) {
            ready.cancel(false);
        }
    }
}
