package dev.tarn.internal.cache;

import static dev.tarn.internal.cache.BlockCache.BLOCK_SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the memory tier takes in, and for how long. */
class RetentionTest {
    private static final int SIZE = 50 * BLOCK_SIZE + 7;

    private final FakeSource bytes = new FakeSource(SIZE);
    private final Queue<Runnable> queued = new ArrayDeque<>();
    private final BlockCache cache = new BlockCache(2 * SIZE, queued::add);

    @TempDir
    Path directory;

    @AfterEach
    void nothingIsLeaked() {
        cache.close();
        assertThat(cache.memoryBytes()).isZero();
    }

    private LocalFile localFile() throws IOException {
        return LocalFile.of(Files.write(directory.resolve("file"), bytes.expected(bytes.whole())));
    }

    private byte[] decode(ByteSource source, ByteRange range, Reading reading) throws IOException {
        try (PinnedRead read = cache.readToDecode(source, range, ReadListener.NONE, reading)) {
            while (!queued.isEmpty()) {
                queued.remove().run();
            }
            return read.bytes(0).toArray();
        }
    }

    @Test
    void localFilesAreLeftToTheOperatingSystem() throws IOException {
        LocalFile file = localFile();
        Random random = new Random(1);
        for (int round = 0; round < 50; round++) {
            int length = BLOCK_SIZE + random.nextInt(SIZE - BLOCK_SIZE);
            ByteRange range = new ByteRange(random.nextInt(SIZE - length + 1), length);
            assertThat(decode(file, range, Reading.LOOKUP)).isEqualTo(bytes.expected(range));
            assertThat(cache.memoryBytes()).isZero();
        }
    }

    @Test
    void whatWasWarmedIsServedFromMemory() throws IOException {
        LocalFile file = localFile();
        decode(file, bytes.whole(), Reading.WARMING);
        Files.delete(directory.resolve("file"));
        assertThat(decode(file, bytes.whole(), Reading.LOOKUP)).isEqualTo(bytes.expected(bytes.whole()));
    }

    @Test
    void aTruncatedFileFailsAndAnAbandonedReadTakesNothing() throws IOException {
        LocalFile file = localFile();
        cache.readToDecode(file, bytes.whole(), ReadListener.NONE, Reading.LOOKUP)
                .close();
        Files.write(directory.resolve("file"), new byte[SIZE / 2]);
        assertThatThrownBy(() -> decode(file, bytes.whole(), Reading.LOOKUP)).isInstanceOf(EOFException.class);
    }

    @Test
    void whatGoesUnusedIsDroppedUnlessItCostsARequest() throws IOException {
        bytes.remote = true;
        decode(bytes, bytes.whole(), Reading.LOOKUP);
        decode(localFile(), new ByteRange(0, 10), Reading.LOOKUP);
        for (String key : List.of("used", "unused")) {
            try (PinnedBlock block = cache.allocate(100)) {
                cache.publish(key, block);
            }
        }
        for (int period = 0; period < 3; period++) {
            cache.dropUnused(3);
            assertThat(cache.memoryBytes()).isEqualTo(SIZE + BLOCK_SIZE + 200);
            cache.find("used").close();
        }
        cache.dropUnused(3);
        assertThat(cache.memoryBytes()).isEqualTo(SIZE + 100);
        assertThat(cache.find("unused")).isNull();
    }
}
