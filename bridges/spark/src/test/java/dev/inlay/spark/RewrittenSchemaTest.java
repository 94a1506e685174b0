package dev.inlay.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.dataset.Compaction;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark trusts its own copy of the schema over the file's, so a rewrite must keep that copy true. */
class RewrittenSchemaTest {
    @TempDir
    Path folder;

    @Test
    void commentsIntervalsAndEarlyTimesSurviveAMergeOfFilesThatDiffer() throws IOException {
        SparkSession spark = LocalSpark.newSession();
        spark.conf().set("spark.sql.parquet.outputTimestampType", "INT96");
        spark.conf().set("spark.sql.parquet.int96RebaseModeInWrite", "LEGACY");
        String shared = "SELECT INTERVAL '90' SECOND wait, TIMESTAMP '1500-01-01 00:00:00' at, ";
        var first = spark.sql(shared + "1 n, array(named_struct('x', 1)) points");
        first.withMetadata("n", org.apache.spark.sql.types.Metadata.fromJson("{\"comment\": \"a count\"}"))
                .write()
                .mode("append")
                .parquet(folder.toString());
        spark.sql(shared + "5000000000 n, array(named_struct('x', 2L, 'y', 'b')) points, 'new' note")
                .write()
                .mode("append")
                .parquet(folder.toString());

        Compaction.of(folder).sortBy("n").run();

        var merged = spark.read().parquet(folder.toString());
        StructType schema = merged.schema();
        assertThat(merged.inputFiles()).hasSize(1);
        assertThat(schema.apply("n").getComment().get()).isEqualTo("a count");
        assertThat(schema.apply("wait").dataType().simpleString()).isEqualTo("interval second");
        assertThat(merged.selectExpr("string(wait)", "string(at)", "n", "string(points)", "note")
                        .collectAsList())
                .map(Row::toString)
                .containsExactly(
                        "[INTERVAL '90' SECOND,1500-01-01 00:00:00,1,[{1, null}],null]",
                        "[INTERVAL '90' SECOND,1500-01-01 00:00:00,5000000000,[{2, b}],new]");
    }
}
