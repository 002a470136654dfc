package dev.tarn.internal.cache;

import static dev.tarn.internal.cache.BlockCache.BLOCK_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The memory tier keeps nothing here, so each read goes to the disk or the source. */
@Timeout(60)
class DiskTierTest {
    private static final long LIMIT = 8 << 20;

    private final FakeSource source = new FakeSource(20 * BLOCK_SIZE - 100);

    @TempDir
    Path root;

    private BlockCache cache;

    @BeforeEach
    void open() {
        cache = open(LIMIT);
    }

    private BlockCache open(long limit) {
        return new BlockCache(0, new BlockCache.Disk(root, limit), Runnable::run, Runnable::run);
    }

    @AfterEach
    void close() {
        cache.close();
        assertThat(cache.memoryBytes()).isZero();
    }

    @Test
    void blocksSurviveARestart() throws IOException {
        assertThat(fetchesToRead(source, Reading.SCAN)).isEqualTo(1);
        cache.close();
        cache = open(LIMIT);
        assertThat(fetchesToRead(source, Reading.SCAN)).isZero();
        assertThat(cache.contents().apply(source)).isEqualTo(new BlockCache.Held(0, source.size()));
    }

    @Test
    void clearingLeavesNoBytesOfALoadThatWasUnderWay() throws IOException {
        cache.close();
        cache = new BlockCache(
                LIMIT,
                new BlockCache.Disk(root, LIMIT),
                CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS),
                Runnable::run);
        try (PinnedRead read = cache.read(source, List.of(source.whole()), ReadListener.NONE)) {
            cache.clear();
            read.ready().join();
        }
        assertThat(onlyFile()).isEmptyFile();
        assertThat(cache.contents().apply(source)).isEqualTo(new BlockCache.Held(0, 0));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void fileIsForItsOwnerAlone() throws IOException {
        fetchesToRead(source, Reading.SCAN);
        Path file = root.resolve(root.toFile().list()[0]);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        cache.close();
        cache = open(LIMIT);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void fileBehindALinkKeepsItsMode(@TempDir Path elsewhere) throws IOException {
        fetchesToRead(source, Reading.SCAN);
        Path link = root.resolve(root.toFile().list()[0]);
        Path target = Files.move(link, elsewhere.resolve("blocks"));
        Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rw-rw----"));
        Files.createSymbolicLink(link, target);
        cache.close();
        cache = open(LIMIT);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(target)))
                .isEqualTo("rw-rw----");
    }

    enum Damage {
        FLIP,
        TRUNCATE,
        SCRAMBLE,
        DELETE;

        void apply(Path file) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            switch (this) {
                case FLIP -> {
                    bytes[bytes.length - 1] ^= 1;
                    Files.write(file, bytes);
                }
                case TRUNCATE -> Files.write(file, Arrays.copyOf(bytes, bytes.length - 50));
                case SCRAMBLE -> {
                    new Random(1).nextBytes(bytes);
                    Files.write(file, bytes);
                }
                case DELETE -> Files.delete(file);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void damageIsFetchedAgainAndRepaired(Damage damage) throws IOException {
        fetchesToRead(source, Reading.SCAN);
        damage.apply(onlyFile());
        assertThat(fetchesToRead(source, Reading.SCAN)).isEqualTo(1);
        if (damage == Damage.FLIP || damage == Damage.TRUNCATE) {
            assertThat(source.fetches.get(0).length()).isLessThanOrEqualTo(BLOCK_SIZE);
        }
        assertThat(fetchesToRead(source, Reading.SCAN)).isZero();
    }

    @Test
    void readsGoOnWhileTheDirectoryIsBroken() throws IOException {
        Files.delete(root);
        Files.createFile(root);
        cache.close();
        cache = open(LIMIT);
        assertThat(fetchesToRead(source, Reading.LOOKUP)).isEqualTo(1);
        assertThat(fetchesToRead(source, Reading.LOOKUP)).isEqualTo(1);
        assertThat(cache.diskUsage().errors()).isPositive();
        Files.delete(root);
        fetchesToRead(source, Reading.LOOKUP);
        assertThat(fetchesToRead(source, Reading.LOOKUP)).isZero();
    }

    @Test
    void readsGoOnWhileTheDiskIsFull() throws IOException {
        Path full = Path.of("/dev/full");
        org.junit.jupiter.api.Assumptions.assumeTrue(Files.exists(full), "needs a device that is always full");
        fetchesToRead(source, Reading.LOOKUP);
        Path file = onlyFile();
        Files.delete(file);
        Files.createSymbolicLink(file, full);
        assertThat(fetchesToRead(source, Reading.LOOKUP)).isEqualTo(1);
        assertThat(cache.diskUsage().errors()).isPositive();
    }

    @Test
    void aScanNeitherPassesTheLimitNorEvictsWhatLookupsUse() throws IOException {
        FakeSource workingSet = new FakeSource((int) LIMIT / 2);
        fetchesToRead(workingSet, Reading.LOOKUP);
        fetchesToRead(new FakeSource(4 * (int) LIMIT), Reading.SCAN);
        assertThat(fetchesToRead(workingSet, Reading.LOOKUP)).isZero();
        assertThat(Files.size(onlyFile())).isBetween(LIMIT * 3 / 4, LIMIT);
    }

    @Test
    void newLookupsDisplaceOldOnes() throws IOException {
        fetchesToRead(new FakeSource(2 * (int) LIMIT), Reading.LOOKUP);
        fetchesToRead(source, Reading.LOOKUP);
        assertThat(fetchesToRead(source, Reading.LOOKUP)).isZero();
    }

    @Test
    void aSmallerLimitReplacesTheFile() throws IOException {
        fetchesToRead(new FakeSource((int) LIMIT), Reading.SCAN);
        cache.close();
        cache = open(LIMIT / 8);
        fetchesToRead(new FakeSource((int) LIMIT), Reading.SCAN);
        assertThat(Files.size(onlyFile())).isLessThanOrEqualTo(LIMIT / 8);
    }

    @Test
    void whatWasWrittenNeedsNoFetch() throws IOException {
        cache.admit(source, new ByteArrayInputStream(source.expected(source.whole())));
        assertThat(fetchesToRead(source, Reading.LOOKUP)).isZero();
    }

    /** Caches share nothing but the file, just as processes do. */
    @Test
    void cachesThatFightOverOneSmallFileReadRight() {
        List<FakeSource> sources =
                IntStream.range(0, 6).mapToObj(i -> new FakeSource(300_000 + i)).toList();
        List<CompletableFuture<Long>> rivals = IntStream.range(0, 4)
                .mapToObj(seed -> CompletableFuture.supplyAsync(
                        () -> readAtRandom(sources, new Random(seed)), work -> new Thread(work).start()))
                .toList();
        assertThat(rivals).allSatisfy(hits -> assertThat(hits.join()).isPositive());
    }

    private long readAtRandom(List<FakeSource> sources, Random random) {
        try (BlockCache own = open(1 << 20)) {
            for (int round = 0; round < 2000; round++) {
                FakeSource from = sources.get(random.nextInt(sources.size()));
                ByteRange range = from.randomRange(random, 40_000);
                try (PinnedRead read = own.read(from, List.of(range), ReadListener.NONE)) {
                    assertThat(read.bytes(0).toArray()).isEqualTo(from.expected(range));
                }
            }
            return own.diskUsage().hits();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int fetchesToRead(FakeSource from, Reading reading) throws IOException {
        from.fetches.clear();
        try (PinnedRead read = cache.read(from, List.of(from.whole()), ReadListener.NONE, reading)) {
            assertThat(Arrays.equals(read.bytes(0).toArray(), from.expected(from.whole())))
                    .isTrue();
        }
        return from.fetches.size();
    }

    private Path onlyFile() {
        File[] files = root.toFile().listFiles();
        assertThat(files).hasSize(1);
        return files[0].toPath();
    }
}
