package dev.tarn.internal.cache;

import static dev.tarn.internal.cache.BlockCache.BLOCK_SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlockCacheTest {
    private static final int LIMIT = 8 * BLOCK_SIZE;
    private static final int THREADS = 16;

    private final FakeSource source = new FakeSource(40 * BLOCK_SIZE + 123);
    private final Queue<Runnable> queuedReads = new ConcurrentLinkedQueue<>();
    private final BlockCache cache = new BlockCache(LIMIT, queuedReads::add);
    private final Map<Tier, Long> bytesByTier = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

    @AfterEach
    void nothingIsLeaked() {
        threads.shutdownNow();
        cache.close();
        assertThat(cache.memoryBytes()).isZero();
    }

    @Test
    void anyRangesReadRightWithinTheLimit() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            List<ByteRange> ranges = Stream.generate(
                            () -> source.randomRange(random, random.nextBoolean() ? 3 : 3 * BLOCK_SIZE))
                    .limit(random.nextInt(6))
                    .toList();
            try (PinnedRead read = start(source, ranges)) {
                runQueuedReads();
                for (int i = 0; i < ranges.size(); i++) {
                    assertThat(read.bytes(i).toArray()).isEqualTo(source.expected(ranges.get(i)));
                }
            }
            assertThat(cache.memoryBytes()).isLessThanOrEqualTo(LIMIT);
        }
    }

    @Test
    void adjacentBlocksAreFetchedTogetherAndThenServedFromMemory() {
        List<ByteRange> ranges = List.of(new ByteRange(5L * BLOCK_SIZE, 10), new ByteRange(BLOCK_SIZE - 1, 2));
        try (PinnedRead cold = start(source, ranges)) {
            assertThat(cold.ready()).isNotDone();
            runQueuedReads();
        }
        try (PinnedRead warm = start(source, ranges)) {
            assertThat(warm.ready()).isCompleted();
        }
        assertThat(source.fetches)
                .containsExactly(new ByteRange(0, 2L * BLOCK_SIZE), new ByteRange(5L * BLOCK_SIZE, BLOCK_SIZE));
        assertThat(bytesByTier).isEqualTo(Map.of(Tier.SOURCE, 3L * BLOCK_SIZE, Tier.MEMORY, 12L));
    }

    @Test
    void sixteenThreadsOnAColdBlockFetchItOnce() throws Exception {
        for (int block = 0; block < 30; block++) {
            ByteRange range = new ByteRange((long) block * BLOCK_SIZE, 100);
            CyclicBarrier together = new CyclicBarrier(THREADS);
            source.fetches.clear();
            cache.setMemoryLimit(0);
            cache.setMemoryLimit(LIMIT);
            onAllThreads(() -> {
                together.await();
                assertThat(read(source, range)).isEqualTo(source.expected(range));
                return null;
            });
            assertThat(source.fetches).hasSize(1);
        }
    }

    @Test
    void threadsThatReadAbandonAndEvictGetRightBytes() throws Exception {
        AtomicInteger seeds = new AtomicInteger();
        onAllThreads(() -> {
            Random random = new Random(seeds.incrementAndGet());
            for (int round = 0; round < 200; round++) {
                start(source, List.of(source.randomRange(random, 2 * BLOCK_SIZE)))
                        .close();
                ByteRange range = source.randomRange(random, 2 * BLOCK_SIZE);
                assertThat(read(source, range)).isEqualTo(source.expected(range));
            }
            return null;
        });
        assertThat(cache.memoryBytes()).isLessThanOrEqualTo(LIMIT);
    }

    @Test
    void pinnedBytesOutliveEvictionAndTheCache() throws IOException {
        PinnedBytes bytes;
        try (PinnedRead read = start(source, List.of(source.whole()))) {
            runQueuedReads();
            cache.close();
            bytes = read.bytes(0);
            assertThat(bytes.toArray()).isEqualTo(source.expected(source.whole()));
            assertThat(bytes.slice(BLOCK_SIZE - 2, 5).toArray())
                    .isEqualTo(source.expected(new ByteRange(BLOCK_SIZE - 2, 5)));
        }
        assertThatThrownBy(bytes::toArray).hasMessageContaining("no longer pinned");
    }

    @Test
    void anAbandonedReadCostsNoFetchAndSparesThoseWhoJoinedIt() throws IOException {
        ByteRange range = new ByteRange(0, 10);
        start(source, List.of(range)).close();
        runQueuedReads();
        assertThat(source.fetches).isEmpty();

        PinnedRead first = start(source, List.of(range));
        try (PinnedRead second = start(source, List.of(range))) {
            first.close();
            runQueuedReads();
            assertThat(second.bytes(0).toArray()).isEqualTo(source.expected(range));
        }
    }

    @Test
    void aFailureReachesEveryWaiterAndIsNotRemembered() throws IOException {
        ByteRange range = new ByteRange(0, 10);
        source.broken = true;
        try (PinnedRead waiting = start(source, List.of(range))) {
            assertThatThrownBy(() -> read(source, range)).hasMessage("the source is broken");
            assertThatThrownBy(() -> waiting.bytes(0)).hasMessage("the source is broken");
        }
        source.broken = false;
        assertThat(read(source, range)).isEqualTo(source.expected(range));
        assertThatThrownBy(() -> read(source, new ByteRange(source.size(), 1))).isInstanceOf(EOFException.class);
    }

    @Test
    void closingFailsTheReadsThatWait() {
        try (PinnedRead read = start(source, List.of(source.whole()))) {
            cache.close();
            runQueuedReads();
            assertThatThrownBy(() -> read.bytes(0)).hasMessageContaining("closed");
        }
    }

    @Test
    void anUncachedReadLeavesNothingBehind() throws IOException {
        try (PinnedRead read = cache.read(source, List.of(source.whole()), ReadListener.NONE, Reading.UNCACHED)) {
            runQueuedReads();
            assertThat(read.bytes(0).toArray()).isEqualTo(source.expected(source.whole()));
        }
        assertThat(cache.memoryBytes()).isZero();
    }

    @Test
    void derivedEntriesShareTheLimit() {
        for (int key = 0; key < 100; key++) {
            try (PinnedBlock block = cache.allocate(BLOCK_SIZE)) {
                block.memory().setInt(0, key);
                cache.publish(key, block);
            }
        }
        int kept = 0;
        for (int key = 0; key < 100; key++) {
            try (PinnedBlock block = cache.find(key)) {
                if (block != null) {
                    assertThat(block.memory().getInt(0)).isEqualTo(key);
                    kept++;
                }
            }
        }
        assertThat(kept).isBetween(1, LIMIT / BLOCK_SIZE);
        assertThat(cache.memoryBytes()).isEqualTo((long) kept * BLOCK_SIZE);
    }

    @Test
    void aFileReplacedAtTheSamePathIsReadAnew(@TempDir Path directory) throws IOException {
        ByteRange range = new ByteRange(0, 3);
        Path file = Files.writeString(directory.resolve("data"), "old");
        LocalFile old = LocalFile.of(file);
        assertThat(read(old, range)).asString().isEqualTo("old");

        Path replacement = Files.writeString(directory.resolve("next"), "new");
        Files.setLastModifiedTime(replacement, Files.getLastModifiedTime(file));
        Files.move(replacement, file, StandardCopyOption.REPLACE_EXISTING);
        assertThat(read(LocalFile.of(file), range)).asString().isEqualTo("new");

        cache.setMemoryLimit(0);
        assertThatThrownBy(() -> read(old, range)).hasMessageContaining("changed while it was being read");
        assertThatThrownBy(() -> read(LocalFile.immutable(file, 9), range)).hasMessageContaining("truncated");
    }

    private PinnedRead start(ByteSource from, List<ByteRange> ranges) {
        return cache.read(from, ranges, (tier, bytes) -> bytesByTier.merge(tier, bytes, Long::sum));
    }

    private byte[] read(ByteSource from, ByteRange range) throws IOException {
        try (PinnedRead read = start(from, List.of(range))) {
            runQueuedReads();
            return read.bytes(0).toArray();
        }
    }

    private void runQueuedReads() {
        for (Runnable task = queuedReads.poll(); task != null; task = queuedReads.poll()) {
            task.run();
        }
    }

    private void onAllThreads(Callable<Void> task) throws Exception {
        for (Future<Void> outcome : threads.invokeAll(Collections.nCopies(THREADS, task))) {
            outcome.get();
        }
    }
}
