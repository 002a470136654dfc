package dev.tarn.spark;

import dev.tarn.error.TarnException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** For {@code spark-submit}: runs one query, and shows its first rows or writes them all as Parquet. */
public final class Main {
    private static final int ROWS_SHOWN = 1000;

    private Main() {}

    public static void main(String[] arguments) {
        if (arguments.length < 2 || arguments.length > 3) {
            System.err.println("Arguments: WAREHOUSE SQL [NEW-DIRECTORY-FOR-PARQUET]");
            System.exit(2);
        }
        SparkSession spark = SparkSession.builder().appName("Tarn").getOrCreate();
        int status = 0;
        try {
            Dataset<Row> rows = TarnSpark.sql(spark, arguments[0], arguments[1]);
            if (arguments.length == 2) {
                rows.show(ROWS_SHOWN, false);
            } else {
                rows.write().parquet(arguments[2]);
            }
        } catch (TarnException e) {
            System.err.println("Error: " + e.getMessage());
            status = 1;
        } finally {
            spark.stop();
        }
        if (status != 0) {
            System.exit(status);
        }
    }
}
