package dev.tarn.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Tarn;
import dev.tarn.jdbc.TarnDriver;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a new JVM loads for its first query. With {@code -Dtarn.update=true}, writes the list that {@link Preloader} follows. */
@Tag("slow")
class PreloaderTest {
    private static final String LIST = "dev/tarn/internal/engine/" + Preloader.CLASSES;
    private static final Pattern LOADED = Pattern.compile("^(\\S+) source: ");
    private static final Pattern VERIFIED = Pattern.compile("^Start class verification for: ([\\w.$]+)$");
    private static final int MOST_CLASSES = 8_000;

    @Test
    void aFirstQueryLoadsLittleAndMostOfThatIsListed(@TempDir Path directory) throws Exception {
        String warehouse = directory.resolve("lake").toString();
        try (Tarn tarn = Tarn.open(warehouse)) {
            tarn.execute(
                    "CREATE TABLE sales (shop STRING, sold TIMESTAMP(3), price DECIMAL(9, 2), units INT, note STRING, ds STRING) PARTITIONED BY (ds) WITH ('bucket' = '2', 'bucket-key' = 'shop')");
            tarn.execute(
                    "INSERT INTO sales SELECT 's' || range % 9, epoch_ms(range), range / 4, range % 5, 'n' || range, 'd' || range % 2 FROM range(9000)");
            tarn.execute(
                    "CREATE TABLE shops (shop STRING, town STRING, PRIMARY KEY (shop) NOT ENFORCED) WITH ('bucket' = '1')");
            tarn.execute("INSERT INTO shops VALUES ('s1', 'Ash'), ('s2', 'Elm'), ('s3', 'Ash')");
            tarn.execute("INSERT INTO shops VALUES ('s2', 'Ash')");
        }

        List<String> log = classLog(directory, warehouse);

        List<String> loaded = matches(LOADED, log);
        assertThat(loaded).hasSizeBetween(MOST_CLASSES / 2, MOST_CLASSES);
        assertThat(loaded)
                .as("compilers, generated classes, object mappers and the function library")
                .filteredOn(Pattern.compile(
                                "\\.janino\\.|CodeGenLoader|calcite\\.util\\.Static$|\\.ObjectMapper$|\\.scalar\\.Functions$")
                        .asPredicate())
                .isEmpty();
        List<String> verified = matches(VERIFIED, log).stream()
                .filter(Pattern.compile("^(java|jdk|sun|com\\.sun)\\.|\\$\\$Lambda|PreloaderTest")
                        .asPredicate()
                        .negate())
                .toList();
        List<String> needed = verified.subList(verified.indexOf(Preloader.class.getName()) + 1, verified.size());
        Path list = Path.of(System.getProperty("tarn.root"), "core/src/main/resources", LIST);
        if (Boolean.getBoolean("tarn.update")) {
            Files.write(list, needed);
        }
        Set<String> listed = Set.copyOf(Files.readAllLines(list));
        assertThat(needed.stream().filter(listed::contains).count())
                .as("classes in common with the list; run with -Dtarn.update=true")
                .isGreaterThan(Math.max(needed.size(), listed.size()) * 9L / 10);
    }

    /** Hides the list behind an empty one, so that only what the query needs is loaded. */
    private static List<String> classLog(Path directory, String warehouse) throws Exception {
        Path front = directory.resolve("classes");
        Files.createDirectories(front.resolve(LIST).getParent());
        Files.createFile(front.resolve(LIST));
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xlog:class+load,class+init:file=classes.log:none",
                        "-cp",
                        front + File.pathSeparator + System.getProperty("java.class.path"),
                        Application.class.getName(),
                        warehouse)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).lines())
                    .containsSequence("n8993", "n8985");
            assertThat(process.waitFor()).isZero();
        } finally {
            process.destroyForcibly();
        }
        return Files.readAllLines(directory.resolve("classes.log"));
    }

    private static List<String> matches(Pattern pattern, List<String> log) {
        return log.stream()
                .map(pattern::matcher)
                .filter(Matcher::find)
                .map(found -> found.group(1))
                .distinct()
                .toList();
    }

    static final class Application {
        public static void main(String[] arguments) throws SQLException {
            // The driver manager would load every driver on the tests' class path.
            try (Connection connection = new TarnDriver().connect("jdbc:tarn:" + arguments[0], new Properties());
                    PreparedStatement query = connection.prepareStatement(
                            "SELECT * FROM sales WHERE ds = 'd1' AND shop IN (SELECT shop FROM shops WHERE town = ?) ORDER BY sold DESC LIMIT 2")) {
                query.setString(1, "Ash");
                ResultSet rows = query.executeQuery();
                while (rows.next()) {
                    System.out.println(rows.getObject("note"));
                }
            }
        }
    }
}
