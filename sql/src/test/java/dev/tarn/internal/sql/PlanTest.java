package dev.tarn.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares the plans of the queries in {@code src/test/resources/plans} with those written after them, as {@link Outline} writes
 * them. {@code -Dtarn.update=true} rewrites the files.
 */
class PlanTest {
    private static final Path PLANS = Path.of(System.getProperty("tarn.root"), "sql/src/test/resources/plans");
    private static final String RULE = "\n----\n";

    /** The benchmark's lake, and a shop. */
    private final FakeCatalog lake = FakeCatalog.logs(1_000_000_000, 1_000_000)
            .create(50_000_000, "CREATE TABLE items (item_id BIGINT, title STRING)")
            .create(150_000, "CREATE TABLE buyers (buyer INT, land INT, name STRING)")
            .create(10_000, "CREATE TABLE sellers (seller INT, land INT, code STRING)")
            .create(25, "CREATE TABLE lands (land INT, name STRING)")
            .create(6_000_000, "CREATE TABLE sales (buyer INT, seller INT, price DOUBLE, code STRING)");

    static List<String> files() throws IOException {
        try (Stream<Path> files = Files.list(PLANS)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void plansAreAsWritten(String name) throws IOException {
        Path file = PLANS.resolve(name);
        String planned = Stream.of(Files.readString(file).strip().split("\\R\\R", -1))
                .map(entry -> entry.split("\\R----", -1)[0])
                .map(sql -> sql + RULE + Outline.of(lake.plan(sql)))
                .collect(Collectors.joining("\n"));
        if (Boolean.getBoolean("tarn.update")) {
            Files.writeString(file, planned);
        }
        assertThat(planned).isEqualToNormalizingNewlines(Files.readString(file));
    }
}
