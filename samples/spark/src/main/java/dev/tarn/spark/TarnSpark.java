package dev.tarn.spark;

import dev.tarn.DistributedQuery;
import dev.tarn.DistributedQuery.Piece;
import dev.tarn.DistributedQuery.Stage;
import dev.tarn.Session;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Runs a query of Tarn's on a Spark cluster. Tarn plans it and does all the work on its rows. Spark schedules the tasks, and carries what
 * they send each other.
 *
 * <p>A property such as {@code spark.tarn.memory_limit} gives Tarn that setting, on the driver and the executors.
 */
public final class TarnSpark {
    private static final String PREFIX = "spark.tarn.";
    private static final String TASKS = "tasks";

    private TarnSpark() {}

    /**
     * Plans a query on the tables' latest snapshots, which each action on the result then reads.
     *
     * @param warehouse a location that the driver and all executors can open
     * @param parameters a value for each {@code ?}
     * @throws dev.tarn.error.TarnException if the query is wrong, or cannot be distributed
     */
    public static Dataset<Row> sql(SparkSession spark, String warehouse, String sql, @Nullable Object... parameters) {
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        Map<String, String> settings = settings(spark);
        String tasks = settings.remove(TASKS);
        Engine engine = new Engine(warehouse, settings);
        DistributedQuery query;
        try (Session session = engine.open().newSession()) {
            query = session.distribute(sql, tasks == null ? context.defaultParallelism() : count(tasks), parameters);
        }
        List<JavaRDD<Piece>> delivered = new ArrayList<>();
        for (Stage stage : query.stages().subList(0, query.stages().size() - 1)) {
            JavaRDD<Piece> sent = inputOf(stage, delivered, context)
                    .mapPartitionsWithIndex(
                            (task, input) -> engine.sessionOfTask().send(stage, task, input), false)
                    .setName(stage.toString());
            delivered.add((stage.isRepeatable() ? sent : Indeterminate.of(sent))
                    .mapToPair(piece -> new Tuple2<>(piece.task(), piece.rows()))
                    // An Integer's hash is itself, so each piece goes to the task that it names.
                    .partitionBy(new HashPartitioner(stage.targets()))
                    // Only bytes are shuffled, since Kryo cannot write a record.
                    .map(pair -> new Piece(stage.number(), pair._1(), pair._2())));
        }
        Stage last = query.stages().get(delivered.size());
        SparkRows rows = new SparkRows(Boolean.parseBoolean(spark.conf().get("spark.sql.datetime.java8API.enabled")));
        return spark.createDataFrame(
                inputOf(last, delivered, context)
                        .mapPartitionsWithIndex(
                                (task, input) -> rows.of(engine.sessionOfTask().finish(last, task, input)), false)
                        .setName(last.toString()),
                SparkRows.typeOf(query.columns()));
    }

    private static Map<String, String> settings(SparkSession spark) {
        Map<String, String> settings = new HashMap<>(Map.of("read_only", "true"));
        Map<String, String> all = CollectionConverters.asJava(spark.conf().getAll());
        Optional.ofNullable(all.get("spark.executor.cores")).ifPresent(cores -> settings.put("threads", cores));
        all.forEach((name, value) -> {
            if (name.startsWith(PREFIX)) {
                settings.put(name.substring(PREFIX.length()), value);
            }
        });
        return settings;
    }

    private static int count(String tasks) {
        try {
            return Integer.parseInt(tasks.strip());
        } catch (NumberFormatException e) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "%s%s must be a whole number, not '%s'.".formatted(PREFIX, TASKS, tasks));
        }
    }

    /** Returns a partition for each task of a stage, with the pieces for it. */
    private static JavaRDD<Piece> inputOf(Stage stage, List<JavaRDD<Piece>> delivered, JavaSparkContext context) {
        return stage.inputs().stream()
                .map(delivered::get)
                .reduce((some, others) -> some.zipPartitions(others, TarnSpark::concat))
                .orElseGet(() -> context.parallelize(List.of(), stage.tasks()));
    }

    private static Iterator<Piece> concat(Iterator<Piece> some, Iterator<Piece> others) {
        return CollectionConverters.asJava(
                CollectionConverters.asScala(some).concat(() -> CollectionConverters.asScala(others)));
    }
}
