package dev.tarn.internal.storage.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Coverage-guided fuzzing of the decoder: no input may crash it, hang it or fill a small heap.
 *
 * <p>The usual build only replays the seeds. To search for faults:
 *
 * <pre>
 * mvn test -Dquick -pl storage -am -Dtest=FuzzTest -Dsurefire.failIfNoSpecifiedTests=false -Dtarn.fuzz.seconds=1200
 * </pre>
 *
 * <p>Jazzer leaves each input that fails in {@code storage/target/fuzz}.
 */
public class FuzzTest {
    private static final String SECONDS = "tarn.fuzz.seconds";
    private static final Path FINDINGS =
            Path.of(System.getProperty("tarn.root"), "storage/target/fuzz").toAbsolutePath();
    private static final int SEEDS = 40;
    private static final int LARGEST_SEED = 8 << 10;

    /** Jazzer's entry point. */
    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
        Path file = Files.write(Files.createTempFile("fuzz", ".parquet"), bytes);
        try {
            isRefused(file);
        } finally {
            Files.delete(file);
        }
    }

    private static boolean isRefused(Path file) {
        try (Reading reading = new Reading(32 << 20, true)) {
            return UntrustedFile.isRefused(file, reading);
        }
    }

    @Test
    void seedsAreReadWholeAndRefusedWhenCutShort(@TempDir Path corpus) throws IOException {
        for (Path seed : writeSeeds(corpus)) {
            assertThat(isRefused(seed)).as("%s", seed).isFalse();
            byte[] bytes = Files.readAllBytes(seed);
            assertThat(isRefused(Files.write(seed, Arrays.copyOf(bytes, bytes.length - 1))))
                    .as("%s", seed)
                    .isTrue();
        }
    }

    @Test
    @EnabledIfSystemProperty(named = SECONDS, matches = "\\d+")
    void jazzerFindsNothing(@TempDir Path corpus) throws IOException, InterruptedException {
        writeSeeds(corpus);
        for (Path other : OtherWritersTest.files()) {
            if (Files.size(other) < LARGEST_SEED) {
                Files.copy(other, corpus.resolve(other.getFileName()));
            }
        }
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-Dtarn.root=" + System.getProperty("tarn.root"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + FuzzTest.class.getName(),
                        "--instrumentation_includes=dev.tarn.internal.storage.**",
                        "--custom_hook_includes=dev.tarn.internal.storage.**",
                        "--reproducer_path=" + FINDINGS,
                        "-artifact_prefix=" + Files.createDirectories(FINDINGS) + File.separator,
                        "-max_total_time=" + System.getProperty(SECONDS),
                        "-timeout=60",
                        "-report_slow_units=60",
                        corpus.toString())
                .inheritIO()
                .start();
        try {
            assertThat(jazzer.waitFor()).isZero();
        } finally {
            jazzer.destroyForcibly();
        }
    }

    /** Checksums would hide the decoder from changed bytes, and so would compression, which most seeds therefore lack. */
    private static List<Path> writeSeeds(Path corpus) {
        Stream<Path> random = IntStream.range(0, SEEDS)
                .mapToObj(seed -> RandomFile.write(
                        corpus.resolve(seed + ".parquet"),
                        new Random(new SplittableRandom(seed).nextLong()),
                        45,
                        settings -> {
                            settings.withPageWriteChecksumEnabled(false).withMaxBloomFilterBytes(32);
                            if (seed % 4 != 0) {
                                settings.withCompressionCodec(CompressionCodecName.UNCOMPRESSED);
                            }
                        }));
        return Stream.concat(random, Stream.of(VariantFilesTest.writeEachForm(corpus.resolve("variant.parquet"))))
                .toList();
    }
}
