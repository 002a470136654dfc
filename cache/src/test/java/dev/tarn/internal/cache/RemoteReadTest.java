package dev.tarn.internal.cache;

import static dev.tarn.internal.cache.BlockCache.BLOCK_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RemoteReadTest {
    private final FakeSource source = new FakeSource(400 * BLOCK_SIZE);

    @BeforeEach
    void makeRemote() {
        source.remote = true;
    }

    @Test
    void nearbyRangesShareARequest() throws IOException {
        List<ByteRange> ranges =
                List.of(new ByteRange(0, 10), new ByteRange(20 * BLOCK_SIZE, 10), new ByteRange(300 * BLOCK_SIZE, 10));
        try (BlockCache cache = new BlockCache(0, Runnable::run);
                PinnedRead read = cache.read(source, ranges, ReadListener.NONE)) {
            for (int i = 0; i < ranges.size(); i++) {
                assertThat(read.bytes(i).toArray()).isEqualTo(source.expected(ranges.get(i)));
            }
        }
        assertThat(source.fetches)
                .containsExactly(new ByteRange(0, 21 * BLOCK_SIZE), new ByteRange(300 * BLOCK_SIZE, BLOCK_SIZE));
    }

    @Test
    void aReadAheadServesOthersThoughMemoryKeepsNothing() throws IOException {
        ByteRange part = new ByteRange(12_345, 50_000);
        try (BlockCache cache = new BlockCache(0, Runnable::run)) {
            PinnedRead ahead = cache.readAhead(source, List.of(source.whole()), ReadListener.NONE, Reading.SCAN);
            try (PinnedRead read = cache.read(source, List.of(part), ReadListener.NONE)) {
                ahead.close();
                assertThat(read.bytes(0).toArray()).isEqualTo(source.expected(part));
            }
            assertThat(source.fetches).hasSize(1);
            assertThat(cache.memoryBytes()).isZero();
        }
    }
}
