package dev.inlay.spark;

import static dev.inlay.spark.Comparison.assertSame;
import static dev.inlay.spark.Comparison.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.schema.Schema;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A schema whose integers are narrower than the file's. */
class NarrowingTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int32 | (INTEGER(32,false)) | int      | 2147483647          | 4000000000
            int32 | (INTEGER(32,false)) | smallint | 32767               | 4294967295
            int32 | (INTEGER(16,false)) | smallint | 32767               | 32768
            int32 | (INTEGER(8,false))  | tinyint  | 127                 | 128
            int32 | (INTEGER(16,true))  | tinyint  | -128                | -129
            int32 | (INTEGER(32,true))  | smallint | -32768              | 70000
            int64 | (INTEGER(64,false)) | bigint   | 9223372036854775807 | 9223372036854775808
            """)
    void aValueThatFitsReadsAsInSparkAndAnotherFails(
            String physical, String annotation, String wanted, BigInteger fits, BigInteger wraps) throws IOException {
        SparkSession spark = LocalSpark.newSession();
        Schema schema = Schema.parse("""
                message m {
                  optional %1$s n %2$s;
                  optional group many (LIST) { repeated group list { optional %1$s element %2$s; } }
                }""".formatted(physical, annotation));
        String flat = "n " + wanted;
        String nested = "many array<" + wanted + ">";

        assertThat(assertSame(spark.read().schema(flat + ", " + nested), write(schema, fits), rows -> rows))
                .hasSize(2)
                .anyMatch(row -> row.startsWith("[" + fits + ", "));
        String tooLarge = write(schema, wraps).toString();
        for (String columns : Arrays.asList(flat, nested)) {
            assertThatThrownBy(() -> rows(spark.read()
                            .format("inlay")
                            .option("ignoreCorruptFiles", true)
                            .schema(columns)
                            .load(tooLarge)))
                    .hasStackTraceContaining("its value " + wraps + " does not fit " + wanted);
        }
    }

    private Path write(Schema schema, BigInteger value) throws IOException {
        BatchBuilder rows = new BatchBuilder(schema);
        for (BigInteger each : Arrays.asList(null, value)) {
            rows.column(0).append(each);
            rows.column(1).append(Arrays.asList(each, null));
            rows.endRow();
        }
        Path file = folder.resolve(value + ".parquet");
        try (BatchWriter out = ParquetWriter.to(file).batches(schema)) {
            out.write(rows.build());
            out.commit();
        }
        return file;
    }
}
