package dev.tarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Tarn in a JVM that was given no flags. */
class PlainJvmTest {
    @Test
    @Timeout(120)
    void worksPrintsNothingAndLetsTheJvmExit(@TempDir Path warehouse) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Application.class.getName(),
                        warehouse.toString())
                .redirectErrorStream(true)
                .start();
        try {
            // The JVM itself warns of Arrow's use of Unsafe, from Java 24 on.
            assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)
                            .lines()
                            .filter(line -> !line.startsWith("WARNING:")))
                    .containsExactly("[dev-7] [[7,8]]");
            assertThat(process.waitFor()).isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    /** Forgets to close its engine. */
    static final class Application {
        public static void main(String[] arguments) throws IOException {
            Tarn tarn = Tarn.open(arguments[0]);
            tarn.execute("CREATE TABLE t AS SELECT n, 'dev-' || CAST(n AS STRING) AS device FROM range(100) AS r(n)");
            try (ArrowReader reader = tarn.query("SELECT device, ARRAY[n, n + 1] FROM t WHERE n = 7")
                    .batches()) {
                while (reader.loadNextBatch()) {
                    System.out.println(reader.getVectorSchemaRoot().getVector(0) + " "
                            + reader.getVectorSchemaRoot().getVector(1));
                }
            }
        }
    }
}
