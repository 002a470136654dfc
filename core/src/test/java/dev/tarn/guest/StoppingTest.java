package dev.tarn.guest;

import static dev.tarn.Probes.failure;
import static dev.tarn.Probes.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Probes;
import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.testing.ChildJvm;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement ends promptly and clearly, wherever it is stopped and whatever fails beneath it. */
class StoppingTest {
    @TempDir
    Path warehouse;

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT median(v::STRING) FROM (SELECT range * 2654435761 % 1000000007 AS v FROM range(5000000))",
                "SELECT mode(v) FROM (SELECT range * 2654435761 % 1000000007 AS v FROM range(8000000))",
                "SELECT any_value(v ORDER BY v) FROM (SELECT range * 2654435761 % 1000000007 AS v FROM range(8000000))",
                "SELECT max(m) FROM (SELECT median(DISTINCT range) OVER (ORDER BY range ROWS 6000 PRECEDING) AS m FROM range(600000))"
            })
    void aLongStepIsStopped(String query) {
        try (Tarn tarn = Tarn.builder(warehouse)
                        .set("threads", 1)
                        .set("memory_limit", "2GiB")
                        .open();
                Result result = tarn.query(query)) {
            long worker = awaitThreadIn(query.contains("OVER") ? "evaluate" : "finish")
                    .getId();
            // The worker's own time does not depend on what else the machine is doing.
            ThreadMXBean threads = ManagementFactory.getThreadMXBean();
            long start = threads.getThreadCpuTime(worker);

            result.cancel();
            failure(ErrorKind.CANCELLED, () -> lines(result));

            assertThat(Duration.ofNanos(threads.getThreadCpuTime(worker) - start))
                    .isLessThan(Duration.ofMillis(500));
            Probes.assertNothingHeld(tarn);
        }
    }

    private static Thread awaitThreadIn(String method) {
        List<Thread> found = new ArrayList<>();
        Probes.await(method, () -> {
            Thread.getAllStackTraces().forEach((thread, frames) -> {
                if (Stream.of(frames)
                        .anyMatch(frame -> frame.getMethodName().equals(method)
                                && frame.getClassName().matches(".*\\.(aggregate|window)\\..*"))) {
                    found.add(thread);
                }
            });
            return !found.isEmpty();
        });
        return found.get(0);
    }

    @Test
    void anErrorOnTheOnlyWorkerFailsOneStatement() {
        try (Tarn tarn = Tarn.builder(warehouse).set("threads", 1).open()) {
            tarn.createFunction("burst", Long.class, Long.class, value -> {
                throw new Unspeakable();
            });

            failure(ErrorKind.OUT_OF_MEMORY, () -> tarn.execute("SELECT sum(burst(range)) FROM range(9)"));

            assertThat(lines(tarn, "SELECT sum(range) FROM range(9)")).containsExactly("36");
            Probes.assertNothingHeld(tarn);
        }
    }

    /** Reporting it runs out of memory again. */
    private static final class Unspeakable extends OutOfMemoryError {
        private static final long serialVersionUID = 1;

        @Override
        public String getMessage() {
            throw new OutOfMemoryError();
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"zstd, java.io.tmpdir", "snappy, org.xerial.snappy.tempdir"})
    void aCodecThatCannotBeUnpackedNamesTheRemedy(String codec, String property) throws Exception {
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute("CREATE TABLE t WITH ('file.compression' = '%s') AS SELECT 1 AS k".formatted(codec));
            tarn.execute(
                    "CREATE TABLE keyed (k INT, PRIMARY KEY (k) NOT ENFORCED) WITH ('bucket' = '1', 'file.compression' = '%s')"
                            .formatted(codec));
        }
        Path underAFile = warehouse.resolve("default.db/t/schema/schema-0/natives");
        List<String> flags = List.of("-D" + property + "=" + underAFile, "-Djava.library.path=" + underAFile);

        try (ChildJvm child = new ChildJvm(WithoutCodec.class, flags, warehouse)) {
            List<String> errors =
                    child.output().lines().filter(line -> line.startsWith("> ")).toList();

            assertThat(errors.subList(0, 3))
                    .allSatisfy(
                            line -> assertThat(line).contains("UNSUPPORTED", underAFile.toString(), "-D" + property));
            // Paimon's writer needs a temporary directory before it needs the codec.
            assertThat(errors.get(3)).contains("-D" + property);
        }
    }

    static final class WithoutCodec {
        private WithoutCodec() {}

        public static void main(String[] arguments) {
            try (Tarn tarn = Tarn.open(arguments[0])) {
                for (String sql : List.of(
                        "SELECT * FROM t",
                        "SELECT * FROM t",
                        "INSERT INTO t VALUES (2)",
                        "INSERT INTO keyed VALUES (2)")) {
                    try {
                        System.out.println("> " + lines(tarn, sql));
                    } catch (TarnException e) {
                        System.out.println("> " + e.kind() + " " + e.getMessage());
                    }
                }
            }
        }
    }
}
