package dev.tarn.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.Probes;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A missing or damaged file gives one clear message, leaks nothing, and leaves the engine working. */
class DamageTest {
    @TempDir
    Path warehouse;

    private Path file;
    private byte[] intact;

    @BeforeEach
    void write() throws IOException {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TABLE t AS SELECT n, 'v' || CAST(n % 50 AS STRING) AS v FROM range(5000) AS r(n)");
        }
        try (Stream<Path> files = Files.walk(warehouse)) {
            file = files.filter(path -> path.toString().endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow();
        }
        intact = Files.readAllBytes(file);
    }

    @Test
    void missingFile() throws IOException {
        Files.delete(file);
        failsNamingTheFile(ErrorKind.NOT_FOUND, ErrorKind.IO);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.5, 0.999})
    void truncatedFile(double share) throws IOException {
        Files.write(file, Arrays.copyOf(intact, (int) (intact.length * share)));
        failsNamingTheFile(ErrorKind.CORRUPT_FILE);
    }

    @Test
    void overwrittenPages() throws IOException {
        byte[] damaged = intact.clone();
        Arrays.fill(damaged, 4, damaged.length / 2, (byte) 0xEE);
        Files.write(file, damaged);
        failsNamingTheFile(ErrorKind.CORRUPT_FILE);
    }

    @Test
    void overwrittenFooter() throws IOException {
        byte[] damaged = intact.clone();
        Arrays.fill(damaged, damaged.length - 300, damaged.length - 8, (byte) 0xEE);
        Files.write(file, damaged);
        failsNamingTheFile(ErrorKind.CORRUPT_FILE);
    }

    private void failsNamingTheFile(ErrorKind... kinds) {
        try (Tarn tarn = Tarn.open(warehouse)) {
            for (String source : List.of("t", "read_parquet('" + file + "')")) {
                assertThatThrownBy(() -> tarn.execute("SELECT * FROM " + source))
                        .isInstanceOfSatisfying(TarnException.class, failure -> {
                            assertThat(failure.kind()).as(failure.getMessage()).isIn((Object[]) kinds);
                            assertThat(failure.getMessage())
                                    .contains(file.getFileName().toString())
                                    .doesNotContain("Exception");
                        });
                Probes.assertNothingHeld(tarn);
            }
            assertThat(Probes.lines(tarn, "SELECT 1")).containsExactly("1");
        }
    }
}
