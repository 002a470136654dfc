package dev.tarn.internal.cache;

import static dev.tarn.internal.cache.BlockCache.BLOCK_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The memory tier keeps nothing here, so each read goes to the disk or the source. */
@Timeout(60)
class DiskTierTest {
    private static final int BLOCKS = 4;
    private static final long LIMIT = 8L * BLOCK_SIZE;

    private final FakeSource source = new FakeSource(BLOCKS * BLOCK_SIZE - 100);

    @TempDir
    Path root;

    private BlockCache cache;

    @BeforeEach
    void open() throws IOException {
        cache = BlockCache.withDisk(0, root, LIMIT, Runnable::run);
    }

    @AfterEach
    void nothingIsLeftBehind() {
        cache.close();
        assertThat(cache.memoryBytes()).isZero();
        assertThat(root).isEmptyDirectory();
    }

    enum Damage {
        FLIP,
        TRUNCATE,
        DELETE;

        void apply(Path file) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            switch (this) {
                case FLIP -> {
                    bytes[bytes.length / 2] ^= 1;
                    Files.write(file, bytes);
                }
                case TRUNCATE -> Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));
                case DELETE -> Files.delete(file);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedBlockAloneIsFetchedAgainAndRepaired(Damage damage) throws Exception {
        readUntilOnDisk(source);
        damage.apply(blockFiles().get(0));
        source.fetches.clear();

        assertReadsRight(source);
        assertThat(source.fetches).singleElement().matches(fetch -> fetch.length() <= BLOCK_SIZE);
        readUntilOnDisk(source);
    }

    @Test
    void readsGoOnWhileNothingCanBeWritten() throws Exception {
        readUntilOnDisk(source);
        try (Stream<Path> files = Files.walk(root)) {
            files.sorted(Comparator.reverseOrder()).forEach(PrivateDirectory::tryDelete);
        }
        // A file in the directory's place fails every write, as a full disk does.
        Files.createFile(root);
        for (int round = 0; round < 20; round++) {
            assertReadsRight(source);
        }

        Files.delete(root);
        readUntilOnDisk(source);
    }

    @Test
    void theLimitHolds() throws Exception {
        assertReadsRight(new FakeSource(100 * BLOCK_SIZE));
        // Blocks are written in order, so all the earlier ones have been by the time that this one is.
        readUntilOnDisk(new FakeSource(1));

        assertThat(blockFiles().stream()
                        .mapToLong(file -> file.toFile().length())
                        .sum())
                .isBetween(LIMIT / 2, LIMIT);
    }

    @Test
    void aNewCacheRemovesWhatADeadOneLeftButNotALiveOnes() throws Exception {
        readUntilOnDisk(source);
        Path abandoned = Files.createDirectory(root.resolve("tarn-blocks-0-0-0"));
        Files.createFile(abandoned.resolve("lock"));
        Files.createFile(abandoned.resolve("0.block"));

        BlockCache.withDisk(0, root, LIMIT, Runnable::run).close();

        assertThat(abandoned).doesNotExist();
        assertThat(blockFiles()).hasSize(BLOCKS);
    }

    /** Writing is in the background, and shows only in that the source is no longer needed. */
    private void readUntilOnDisk(FakeSource from) throws Exception {
        do {
            Thread.sleep(5);
            from.fetches.clear();
            assertReadsRight(from);
        } while (!from.fetches.isEmpty());
    }

    private void assertReadsRight(FakeSource from) throws IOException {
        try (PinnedRead read = cache.read(from, List.of(from.whole()), ReadListener.NONE)) {
            assertThat(read.bytes(0).toArray()).isEqualTo(from.expected(from.whole()));
        }
    }

    private List<Path> blockFiles() throws IOException {
        List<Path> blocks = new ArrayList<>();
        for (File directory : root.toFile().listFiles()) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(directory.toPath(), "*.block")) {
                files.forEach(blocks::add);
            }
        }
        return blocks;
    }
}
