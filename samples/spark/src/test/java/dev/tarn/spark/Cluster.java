package dev.tarn.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Result;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/** Spark with two executor processes on loopback. They have Spark's jars first, and get Tarn's as {@code --jars} would give them. */
final class Cluster {
    static final Path HOME = Path.of(System.getenv("SPARK_HOME"));
    static final Path ROOT = Path.of(System.getProperty("tarn.root"));
    static final Path APPLICATION = HOME.resolve("tarn-spark.jar");

    private Cluster() {}

    static Path relocatedJar() {
        return classPath()
                .filter(jar -> jar.toString().endsWith("-relocated.jar"))
                .findAny()
                .orElseThrow();
    }

    private static Stream<Path> classPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of);
    }

    static SparkSession.Builder builder(boolean withPaimonsConnector, int executorMebibytes) throws IOException {
        org.apache.commons.io.FileUtils.deleteDirectory(HOME.toFile());
        Path jars = Files.createDirectories(HOME.resolve("jars"));
        Files.createFile(HOME.resolve("RELEASE"));
        for (Path jar : classPath().filter(Files::isRegularFile).toList()) {
            String name = jar.getFileName().toString();
            if (!name.startsWith("tarn-")
                    && !name.startsWith("slf4j-nop")
                    && (withPaimonsConnector || !name.startsWith("paimon-"))) {
                Files.createSymbolicLink(jars.resolve(name), jar);
            }
        }
        String classes = ROOT.resolve("samples/spark/target/classes").toString();
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "cf", APPLICATION.toString(), "-C", classes, "."))
                .isZero();
        return SparkSession.builder()
                .master("local-cluster[2,1,%d]".formatted(executorMebibytes))
                .config("spark.executor.memory", executorMebibytes + "m")
                .config("spark.executor.cores", "1")
                .config("spark.jars", APPLICATION + "," + relocatedJar())
                .config("spark.ui.enabled", "false")
                .config("spark.master.rest.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.log.level", "WARN")
                .config("spark.sql.warehouse.dir", HOME.resolve("warehouse").toString());
    }

    static List<ProcessHandle> executors() {
        return ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").contains("ExecutorBackend"))
                .toList();
    }

    /** Returns the benchmark's analytics queries, and then its event questions as Tarn is asked them. */
    static List<String> benchmarkQueries() throws IOException {
        Path resources = ROOT.resolve("jmh/src/main/resources/dev/tarn/jmh");
        return Stream.concat(
                        statements(Files.readString(resources.resolve("analytics.sql"))),
                        statements(Files.readString(resources.resolve("events.sql")))
                                .filter(sql -> sql.matches("(?s).*(window_funnel|retention|next_steps)\\(.*")))
                .toList();
    }

    static Stream<String> statements(String script) {
        return Arrays.stream(script.replaceAll("(?m)^--.*", "").split(";"))
                .map(String::strip)
                .filter(sql -> !sql.isEmpty());
    }

    static List<String> lines(Dataset<Row> rows) {
        return rows.collectAsList().stream()
                .map(row -> line(row.size(), row::get))
                .toList();
    }

    static List<String> lines(Result result) {
        try (result) {
            return result.stream().map(row -> line(row.size(), row::get)).toList();
        }
    }

    private static String line(int size, IntFunction<Object> values) {
        return IntStream.range(0, size).mapToObj(values).map(Cluster::text).collect(Collectors.joining(" | "));
    }

    /** A sum of doubles depends on their order. */
    private static String text(Object value) {
        if (value instanceof scala.collection.Map<?, ?> map) {
            return text(CollectionConverters.asJava(map));
        } else if (value instanceof java.sql.Timestamp time) {
            return time.toLocalDateTime().toString();
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> entry.getKey() + "=" + entry.getValue())
                    .sorted()
                    .toList()
                    .toString();
        }
        return value instanceof Double || value instanceof BigDecimal
                ? String.format(Locale.ROOT, "%.9g", ((Number) value).doubleValue())
                : String.valueOf(value);
    }
}
