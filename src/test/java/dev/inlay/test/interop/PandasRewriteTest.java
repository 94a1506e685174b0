package dev.inlay.test.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.dataset.Compaction;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.ExistingColumns;
import dev.inlay.dataset.ParquetSource;
import dev.inlay.dataset.SaveMode;
import dev.inlay.io.Storage;
import dev.inlay.reader.RowCursor;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times without a zone, and the labels of rows, keep their meaning when pandas' rows move to other files. */
class PandasRewriteTest {
    private static final int JULIAN_DAY_OF_1970 = 2_440_588;
    private static final Schema ROWS = Schema.parse("message m { required int32 k; required int64 n; }");

    @TempDir
    Path folder;

    private static Map<String, String> arrowTimes(String zone) {
        Field times =
                Field.nullable("t", new ArrowType.Timestamp(org.apache.arrow.vector.types.TimeUnit.NANOSECOND, zone));
        byte[] message = new org.apache.arrow.vector.types.pojo.Schema(List.of(times)).serializeAsMessage();
        return Map.of("ARROW:schema", Base64.getEncoder().encodeToString(message));
    }

    private void putInt96(String name, Map<String, String> metadata, int day) throws IOException {
        MessageType type = MessageTypeParser.parseMessageType("message m { optional int96 t; }");
        try (var writer = ParquetJava.writer(folder.resolve(name))
                .withType(type)
                .withExtraMetaData(metadata)
                .build()) {
            writer.write(new SimpleGroup(type).append("t", new NanoTime(JULIAN_DAY_OF_1970 + day, 1000)));
        }
    }

    private List<String> duck(String select) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
            try (ResultSet result = statement.executeQuery(select.replace("@", "'" + folder + "/**/*.parquet'"))) {
                while (result.next()) {
                    rows.add(result.getString(1));
                }
            }
        }
        return rows;
    }

    @Test
    void int96WithoutAZoneStaysLocal() throws Exception {
        putInt96("a.parquet", arrowTimes(null), 0);
        putInt96("b.parquet", arrowTimes(null), 1);
        try (Dataset dataset = Dataset.open(folder)) {
            Schema local = ParquetSource.of(dataset).schema();
            assertThat(local.field(0).type()).isEqualTo(Type.localTimestamp(TimeUnit.MICROS));
            Scan late = dataset.scan().as(local).where("t > '1970-01-02 00:00:00'");
            try (RowCursor row = late.rows()) {
                assertThat(row.next()).isTrue();
                assertThat(row.toList()).hasToString("[1970-01-02T00:00:00.000001]");
                assertThat(row.next()).isFalse();
            }
        }

        Compaction.of(folder).run();

        assertThat(duck("SELECT typeof(t) || ' ' || t FROM @"))
                .containsExactly("TIMESTAMP 1970-01-01 00:00:00.000001", "TIMESTAMP 1970-01-02 00:00:00.000001");
        try (Dataset dataset = Dataset.open(folder)) {
            assertThat(dataset.schema().field(0).type()).isEqualTo(Type.localTimestamp(TimeUnit.MICROS));
        }
    }

    @Test
    void aCopyOfInt96WithoutAZoneIsLocalUnlessItJoinsInstants(@TempDir Path other) throws Exception {
        putInt96("a.parquet", arrowTimes(null), 0);

        try (Dataset dataset = Dataset.open(folder)) {
            DatasetWriter.to(other).writeAll(ParquetSource.of(dataset));
            ExistingColumns local = ExistingColumns.of(Storage.of(folder)).orElseThrow();
            assertThat(ParquetSource.of(dataset)
                            .joining(local)
                            .schema()
                            .field(0)
                            .type())
                    .isEqualTo(Type.localTimestamp(TimeUnit.MICROS));
            putInt96("b.parquet", Map.of(), 1);
            ExistingColumns instants = ExistingColumns.of(Storage.of(folder)).orElseThrow();
            assertThat(ParquetSource.of(dataset)
                            .joining(instants)
                            .schema()
                            .field(0)
                            .type())
                    .isEqualTo(Type.timestamp(TimeUnit.MICROS));
        }

        assertThat(duck("SELECT typeof(t) || ' ' || t FROM '" + other + "/*.parquet'"))
                .containsExactly("TIMESTAMP 1970-01-01 00:00:00.000001");
    }

    @Test
    void aWideningAppendOfLocalTimesKeepsInt96WithoutAZoneLocal() throws Exception {
        record Row(LocalDateTime t) {}
        putInt96("a.parquet", arrowTimes(null), 0);

        DatasetWriter.to(folder)
                .mode(SaveMode.APPEND)
                .widen()
                .writeAll(Row.class, List.of(new Row(LocalDateTime.of(2020, 1, 2, 3, 4))));

        assertThat(duck("SELECT typeof(t) || ' ' || t FROM @ ORDER BY t"))
                .containsExactly("TIMESTAMP 1970-01-01 00:00:00.000001", "TIMESTAMP 2020-01-02 03:04:00");
    }

    @Test
    void int96BecomesAnInstantIfAnyFileMeansOne() throws Exception {
        putInt96("a.parquet", arrowTimes(null), 0);
        putInt96("b.parquet", Map.of(), 1);

        Compaction.of(folder).run();

        assertThat(duck("SELECT typeof(t) FROM @")).hasSize(2).containsOnly("TIMESTAMP WITH TIME ZONE");
    }

    @Test
    void int96WithAZoneBecomesAnInstant() throws Exception {
        putInt96("a.parquet", arrowTimes("Europe/Rome"), 0);
        putInt96("b.parquet", arrowTimes("Europe/Rome"), 1);

        Compaction.of(folder).run();

        assertThat(duck("SELECT typeof(t) FROM @")).hasSize(2).containsOnly("TIMESTAMP WITH TIME ZONE");
    }

    /** Writes the numbers 4, 3, 2, 1 in two batches. */
    private void write(String name, long start, long stop, long step) throws IOException {
        String pandas = "{\"index_columns\": [{\"kind\": \"range\", \"name\": " + name + ", \"start\": " + start
                + ", \"stop\": " + stop + ", \"step\": " + step + "}], \"columns\": []}";
        DatasetWriter target =
                DatasetWriter.to(folder).partitionBy("k").sortBy("n").mode(SaveMode.APPEND);
        try (BatchWriter out = target.batches(ROWS, Map.of("pandas", pandas))) {
            assertThat(out.schema()).isEqualTo(ROWS);
            out.write(Batch.of(ROWS, IntVector.of(0, 1), LongVector.of(4, 3)));
            out.write(Batch.of(ROWS, IntVector.of(0, 1), LongVector.of(2, 1)));
            out.commit();
        }
    }

    @Test
    void aRangeThatComesWithNewRowsBecomesTheirIndexColumn() throws Exception {
        write("\"day\"", 10, 18, 2);
        write("\"day\"", -1, -5, -1);

        assertThat(duck("SELECT day || ':' || n FROM @ ORDER BY day"))
                .containsExactly("-4:1", "-3:2", "-2:3", "-1:4", "10:4", "12:3", "14:2", "16:1");
        assertThat(duck("SELECT decode(value) FROM parquet_kv_metadata(@) WHERE key = 'pandas'"))
                .hasSize(4)
                .allMatch(text -> text.contains("\"index_columns\":[\"day\"]"));
    }

    @Test
    void theRangeOfAnyTableNeedsNoColumn() throws Exception {
        write("null", 0, 4, 1);

        assertThat(duck("SELECT column_name FROM (DESCRIBE FROM @)")).containsExactly("n", "k");
    }

    @Test
    void aRangeOfAnotherLengthThanTheRowsFailsTheWrite() throws Exception {
        for (int stop : new int[] {8, 10}) {
            assertThatThrownBy(() -> write("null", 5, stop, 1))
                    .isInstanceOf(InvalidValueException.class)
                    .hasMessageContaining("a range of " + (stop - 5) + " labels, but there are 4 rows");
        }
        assertThat(duck("FROM glob(@)")).isEmpty();
    }
}
