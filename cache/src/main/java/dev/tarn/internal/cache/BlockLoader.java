package dev.tarn.internal.cache;

import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Brings missing blocks into memory, from the disk tier or else the source. Thread-safe.
 *
 * <p>A block that is on its way has one {@link Load}, which later readers join. The block enters the memory tier before its load is withdrawn, and a reader looks at both under one lock, so it always finds one or the other. Blocks are handed straight to the waiting readers, which is why reads succeed even when the memory tier keeps nothing.
 */
final class BlockLoader implements AutoCloseable {
    /** The most adjacent blocks in one read of the source. It bounds the heap that an I/O thread holds. */
    private static final int LONGEST_RUN = 128;

    private final MemoryTier memory;
    private final @Nullable DiskTier disk;
    private final Executor io;
    private final Map<Object, Load> loads = new HashMap<>();
    private final QuickReads quickReads = new QuickReads();
    private boolean closed;

    BlockLoader(MemoryTier memory, @Nullable DiskTier disk, Executor io) {
        this.memory = memory;
        this.disk = disk;
        this.io = io;
    }

    /** Arranges for the given slots, which rise, to be delivered to a read. */
    void load(Request request, List<Integer> slots) {
        long[] wanted = request.read().wantedBytes();
        List<Load> started = new ArrayList<>();
        Map<Waiter, Block> arrived = new HashMap<>();
        synchronized (this) {
            if (closed) {
                request.read().fail(closedFailure());
                return;
            }
            for (int slot : slots) {
                BlockKey key =
                        new BlockKey(request.source().identity(), request.read().blockIndex(slot));
                Waiter waiter = new Waiter(request, slot, wanted[slot]);
                Load running = request.cached() ? loads.get(key) : null;
                if (running != null) {
                    running.waiters.add(waiter);
                    continue;
                }
                Block block = request.cached() ? memory.pin(key) : null;
                if (block != null) {
                    arrived.put(waiter, block);
                    continue;
                }
                Load load = new Load(key, waiter);
                loads.put(load.ticket, load);
                started.add(load);
            }
        }
        arrived.forEach((waiter, block) -> waiter.receive(block, Tier.MEMORY, waiter.wantedBytes()));
        for (List<Load> run : runs(started)) {
            if (disk == null && quickReads.isExpected(request.source(), (long) run.size() * BlockCache.BLOCK_SIZE)) {
                fetch(request, run, () -> fetchLater(request, run));
            } else {
                fetchLater(request, run);
            }
        }
    }

    private void fetchLater(Request request, List<Load> run) {
        try {
            io.execute(() -> fetch(request, run, () -> fail(run, closedFailure())));
        } catch (RejectedExecutionException e) {
            fail(run, e);
        }
    }

    private static List<List<Load>> runs(List<Load> rising) {
        List<List<Load>> runs = new ArrayList<>();
        int start = 0;
        for (int i = 1; i <= rising.size(); i++) {
            if (i == rising.size()
                    || i - start == LONGEST_RUN
                    || rising.get(i).offset() != rising.get(i - 1).offset() + BlockCache.BLOCK_SIZE) {
                runs.add(rising.subList(start, i));
                start = i;
            }
        }
        return runs;
    }

    /** An interrupt is meant for one thread, and must not fail the others who wait for these blocks. */
    private void fetch(Request request, List<Load> run, Runnable ifInterrupted) {
        try {
            if (withdrawIfUnwanted(run)) {
                return;
            }
            DiskTier lower = request.cached() ? disk : null;
            List<Load> absent = new ArrayList<>();
            for (Load load : run) {
                byte[] stored = lower == null ? null : lower.read(load.key);
                if (stored == null) {
                    absent.add(load);
                } else {
                    complete(load, stored, 0, stored.length, Tier.DISK);
                }
            }
            for (List<Load> adjacent : runs(absent)) {
                readSource(request.source(), adjacent, lower);
            }
        } catch (ClosedByInterruptException e) {
            ifInterrupted.run();
        } catch (IOException | RuntimeException | Error e) {
            fail(run, e);
        }
    }

    private void readSource(ByteSource source, List<Load> run, @Nullable DiskTier lower) throws IOException {
        long start = run.get(0).offset();
        byte[] bytes = new byte[(int) Math.min((long) run.size() * BlockCache.BLOCK_SIZE, source.size() - start)];
        long began = System.nanoTime();
        source.read(start, bytes, 0, bytes.length);
        quickReads.note(source, bytes.length, System.nanoTime() - began);
        for (Load load : run) {
            int at = (int) (load.offset() - start);
            int length = Math.min(BlockCache.BLOCK_SIZE, bytes.length - at);
            if (lower != null) {
                lower.offer(load.key, bytes, at, length);
            }
            complete(load, bytes, at, length, Tier.SOURCE);
        }
    }

    private void complete(Load load, byte[] bytes, int at, int length, Tier tier) {
        Block block = memory.allocate(length);
        try {
            block.memory().setBytes(0, bytes, at, length);
            if (load.cached) {
                memory.offer(load.key, block);
            }
            List<Waiter> waiters = withdraw(load);
            for (int i = 0; i < waiters.size(); i++) {
                Waiter waiter = waiters.get(i);
                waiter.receive(block.pin(), i == 0 ? tier : Tier.MEMORY, i == 0 ? length : waiter.wantedBytes());
            }
        } finally {
            block.unpin();
        }
    }

    private void fail(List<Load> failed, Throwable failure) {
        // All are withdrawn first, so that a reader who retries at once does not join a load that is about to fail.
        List<Waiter> waiters = new ArrayList<>();
        failed.forEach(load -> waiters.addAll(withdraw(load)));
        waiters.forEach(waiter -> waiter.request().read().fail(failure));
    }

    /** Ends a load, and returns its waiters to the one caller that must answer them. */
    private synchronized List<Waiter> withdraw(Load load) {
        return loads.remove(load.ticket, load) ? load.waiters : List.of();
    }

    /** Spares the I/O of reads that a limit or a cancellation ended while they were queued. */
    private synchronized boolean withdrawIfUnwanted(List<Load> run) {
        for (Load load : run) {
            for (Waiter waiter : load.waiters) {
                if (!waiter.request().read().ready().isDone()) {
                    return false;
                }
            }
        }
        run.forEach(load -> loads.remove(load.ticket, load));
        return true;
    }

    /** Fails the reads that still wait, since the executor may never run their tasks. */
    @Override
    public void close() {
        List<Load> pending;
        synchronized (this) {
            closed = true;
            pending = List.copyOf(loads.values());
        }
        fail(pending, closedFailure());
    }

    private static IOException closedFailure() {
        return new IOException("the block cache is closed");
    }

    /** One caller's read. Unless it is {@code cached}, it neither takes from the tiers nor adds to them. */
    record Request(ByteSource source, PinnedRead read, ReadListener listener, boolean cached) {}

    private record Waiter(Request request, int slot, long wantedBytes) {
        void receive(Block pinned, Tier tier, long bytes) {
            request.listener().bytesRead(tier, bytes);
            request.read().deliver(slot, pinned);
        }
    }

    /** A block on its way. Its first waiter started it, and is charged for the I/O. */
    private static final class Load {
        final BlockKey key;
        final boolean cached;
        /** What the load is listed under: its key if others may join it. */
        final Object ticket;

        final List<Waiter> waiters = new ArrayList<>();

        Load(BlockKey key, Waiter first) {
            this.key = key;
            cached = first.request().cached();
            ticket = cached ? key : new Object();
            waiters.add(first);
        }

        long offset() {
            return key.index() * BlockCache.BLOCK_SIZE;
        }
    }
}
