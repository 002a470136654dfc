package dev.tarn.internal.cache;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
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

    private final MemoryTier memory;
    private final @Nullable DiskTier disk;
    private final Executor io;
    private final Executor remoteIo;
    private final ReadsAhead ahead;
    private final Map<Object, Load> loads = new HashMap<>();
    private final QuickReads quickReads;
    private boolean closed;

    BlockLoader(
            MemoryTier memory,
            @Nullable DiskTier disk,
            ReadsAhead ahead,
            QuickReads quickReads,
            Executor io,
            Executor remoteIo) {
        this.quickReads = quickReads;
        this.ahead = ahead;
        this.remoteIo = remoteIo;
        this.memory = memory;
        this.disk = disk;
        this.io = io;
    }

    /** Arranges for the given slots, which rise, to be delivered to a read. */
    void load(Request request, List<Integer> slots) {
        List<Load> started = new ArrayList<>(slots.size());
        try {
            load(request, slots, started);
        } catch (RuntimeException | Error e) {
            // A load that is listed and never fetched would hold up every later reader of its block.
            fail(started, e);
            throw e;
        }
    }

    private void load(Request request, List<Integer> slots, List<Load> started) {
        long[] wanted = request.read().wantedBytes();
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
                Block block = request.cached() ? pinIfHeld(request, key) : null;
                if (block != null) {
                    arrived.put(waiter, block);
                    continue;
                }
                Load load = new Load(key, waiter);
                started.add(load);
                loads.put(load.ticket, load);
            }
        }
        arrived.forEach((waiter, block) -> waiter.receive(block, Tier.MEMORY, waiter.wantedBytes()));
        for (List<Load> run : Coalescing.of(request.source()).runs(started, Load::index)) {
            if (disk == null && quickReads.isExpected(request.source(), (long) run.size() * BlockCache.BLOCK_SIZE)) {
                fetch(request, run, () -> fetchLater(request, run));
            } else {
                fetchLater(request, run);
            }
        }
    }

    private @Nullable Block pinIfHeld(Request request, BlockKey key) {
        Block block = request.reading() == Reading.WARMING ? null : memory.pin(key);
        return block == null ? ahead.pin(key) : block;
    }

    private void fetchLater(Request request, List<Load> run) {
        try {
            (request.source().isRemote() ? remoteIo : io)
                    .execute(() -> fetch(request, run, () -> fail(run, closedFailure())));
        } catch (RejectedExecutionException | Error e) {
            fail(run, e);
        }
    }

    /** An interrupt is meant for one thread, and must not fail the others who wait for these blocks. */
    private void fetch(Request request, List<Load> run, Runnable ifInterrupted) {
        try {
            if (withdrawIfUnwanted(run)) {
                return;
            }
            DiskTier lower = request.cached() ? disk : null;
            Map<Long, byte[]> onDisk = lower == null
                    ? Map.of()
                    : lower.read(request.source(), run.stream().map(Load::index).toList(), request.isKept());
            List<Load> absent = new ArrayList<>();
            for (Load load : run) {
                byte[] stored = onDisk.get(load.index());
                if (stored == null) {
                    absent.add(load);
                } else {
                    complete(load, stored, 0, stored.length, Tier.DISK);
                }
            }
            for (List<Load> near : Coalescing.of(request.source()).runs(absent, Load::index)) {
                if (request.source().isRemote()) {
                    memory.meter().withBuffer(spanOf(near, request.source()), () -> readSource(request, near, lower));
                } else {
                    readSource(request, near, lower);
                }
            }
        } catch (ClosedByInterruptException e) {
            ifInterrupted.run();
        } catch (IOException | RuntimeException | Error e) {
            fail(run, e);
        }
    }

    private void readSource(Request request, List<Load> run, @Nullable DiskTier lower) throws IOException {
        ByteSource source = request.source();
        long start = run.get(0).offset();
        byte[] bytes = new byte[spanOf(run, source)];
        if (source.isRemote()) {
            request.listener().requested();
            request.listener()
                    .bytesRead(
                            Tier.SOURCE,
                            (run.get(run.size() - 1).index() - run.get(0).index() + 1 - run.size())
                                    * BlockCache.BLOCK_SIZE);
        }
        long began = System.nanoTime();
        source.read(start, bytes, 0, bytes.length);
        quickReads.note(source, bytes.length, System.nanoTime() - began);
        if (lower != null) {
            for (List<Load> adjacent : Coalescing.ADJACENT.runs(run, Load::index)) {
                Load first = adjacent.get(0);
                lower.write(
                        source,
                        first.index(),
                        ByteBuffer.wrap(bytes).slice((int) (first.offset() - start), spanOf(adjacent, source)),
                        request.isKept());
            }
        }
        for (Load load : run) {
            int at = (int) (load.offset() - start);
            complete(load, bytes, at, Math.min(BlockCache.BLOCK_SIZE, bytes.length - at), Tier.SOURCE);
        }
    }

    private static int spanOf(List<Load> run, ByteSource source) {
        return (int) (Math.min(run.get(run.size() - 1).offset() + BlockCache.BLOCK_SIZE, source.size())
                - run.get(0).offset());
    }

    private void complete(Load load, byte[] bytes, int at, int length, Tier tier) {
        Block block = memory.allocate(length);
        try {
            block.memory().setBytes(0, bytes, at, length);
            if (load.cached) {
                memory.offer(load.key, block, load.remote);
            }
            deliver(withdraw(load), block, length, tier);
        } finally {
            block.unpin();
        }
    }

    /** Once a load is withdrawn, nobody else would tell its waiters of a failure. */
    private static void deliver(List<Waiter> waiters, Block block, int length, Tier tier) {
        for (int i = 0; i < waiters.size(); i++) {
            Waiter waiter = waiters.get(i);
            try {
                waiter.receive(block.pin(), i == 0 ? tier : Tier.MEMORY, i == 0 ? length : waiter.wantedBytes());
            } catch (RuntimeException | Error e) {
                waiter.request().read().fail(e);
            }
        }
    }

    private void fail(List<Load> failed, Throwable failure) {
        List<Waiter> waiters;
        try {
            waiters = failed.stream().flatMap(load -> withdraw(load).stream()).toList();
        } finally {
            // All are withdrawn first, even in a full heap, so that no reader joins a load that nobody will end.
            for (int i = 0; i < failed.size(); i++) {
                withdraw(failed.get(i));
            }
        }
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

    /** Waits for the loads that have started, which may outlast their readers. */
    synchronized void awaitStarted() throws InterruptedIOException {
        try {
            for (Load load : List.copyOf(loads.values())) {
                while (load.equals(loads.get(load.ticket))) {
                    // Polled, so that ending a load has nobody to wake.
                    wait(1);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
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

    /** One caller's read. */
    record Request(ByteSource source, PinnedRead read, ReadListener listener, Reading reading) {
        boolean cached() {
            return reading != Reading.UNCACHED;
        }

        boolean isKept() {
            return reading != Reading.SCAN;
        }
    }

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
        final boolean remote;
        /** What the load is listed under: its key if others may join it. */
        final Object ticket;

        final List<Waiter> waiters = new ArrayList<>();

        Load(BlockKey key, Waiter first) {
            this.key = key;
            cached = first.request().cached();
            remote = first.request().source().isRemote();
            ticket = cached ? key : new Object();
            waiters.add(first);
        }

        long index() {
            return key.index();
        }

        long offset() {
            return key.index() * BlockCache.BLOCK_SIZE;
        }
    }
}
