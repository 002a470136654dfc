package dev.tarn.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Times the benchmark's questions on one cluster, through Tarn and through Spark SQL with Paimon's connector. Only their rows are checked. */
@Tag("slow")
class SparkSqlBenchmark {
    private static final int WARM_UPS = 1;
    private static final int RUNS = 3;

    @Test
    void run() throws IOException {
        String lake = System.getProperty("tarn.lake", System.getProperty("user.home") + "/.cache/tarn/benchmark-lake");
        SparkSession spark = Cluster.builder(true, 2048)
                .config("spark.sql.shuffle.partitions", "2")
                .config("spark.default.parallelism", "2")
                .config("spark.sql.extensions", "org.apache.paimon.spark.extensions.PaimonSparkSessionExtensions")
                .config("spark.sql.catalog.lake", "org.apache.paimon.spark.SparkCatalog")
                .config("spark.sql.catalog.lake.warehouse", lake)
                .config("spark.sql.defaultCatalog", "lake")
                .config("spark.sql.timestampType", "TIMESTAMP_NTZ")
                .getOrCreate();
        try {
            List<String> ours = Cluster.benchmarkQueries();
            List<String> events = Cluster.statements(
                            Files.readString(Cluster.ROOT.resolve("samples/spark/src/test/resources/events.sql")))
                    .toList();
            List<String> theirs = Stream.concat(ours.stream().limit(ours.size() - events.size()), events.stream())
                    .toList();
            int first = Integer.getInteger("tarn.first", 1) - 1;
            double logs = 0;
            for (int i = first; i < ours.size(); i++) {
                String sql = ours.get(i);
                String twin = theirs.get(i);
                double[] millis = medians(List.of(() -> TarnSpark.sql(spark, lake, sql), () -> spark.sql(twin)));
                logs += Math.log(millis[1] / millis[0]);
                System.out.printf(
                        Locale.ROOT,
                        "Query %2d: Tarn %,6.0f ms, Spark SQL %,6.0f ms, %.1fx%n",
                        i + 1,
                        millis[0],
                        millis[1],
                        millis[1] / millis[0]);
            }
            System.out.printf(Locale.ROOT, "Geometric mean: %.1fx%n", Math.exp(logs / (ours.size() - first)));
        } finally {
            spark.stop();
        }
    }

    /** The engines take turns. Planning is timed too. */
    private static double[] medians(List<Supplier<Dataset<Row>>> engines) {
        double[][] millis = new double[engines.size()][RUNS];
        for (int run = -WARM_UPS; run < RUNS; run++) {
            List<List<String>> answers = new ArrayList<>();
            for (int engine = 0; engine < engines.size(); engine++) {
                long start = System.nanoTime();
                answers.add(Cluster.lines(engines.get(engine).get()));
                millis[engine][Math.max(0, run)] = (System.nanoTime() - start) / 1e6;
            }
            assertThat(answers.get(0)).isEqualTo(answers.get(1));
        }
        return Arrays.stream(millis)
                .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[RUNS / 2])
                .toArray();
    }
}
