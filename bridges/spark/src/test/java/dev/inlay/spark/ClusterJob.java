package dev.inlay.spark;

import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The application that {@link BundleIT} submits. It knows Inlay only by the format's name. */
public final class ClusterJob {
    private ClusterJob() {}

    public static void main(String[] arguments) throws IOException {
        String table = arguments[0];
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            spark.sql("SELECT id, array(string(id)) names, id % 2 part FROM range(0, 1000, 1, 1)")
                    .write()
                    .format("inlay")
                    .option("compression", "zstd")
                    .partitionBy("part")
                    .save(table);
            List<Row> found = spark.read()
                    .format("inlay")
                    .load(table)
                    .where("id IN (7, 8, 5000) AND part = 1")
                    .selectExpr(
                            "names[0]", "java_method('java.lang.System', 'getenv', 'SPARK_EXECUTOR_DIRS') IS NOT NULL")
                    .collectAsList();
            System.out.println("Found " + found);
        }
    }
}
