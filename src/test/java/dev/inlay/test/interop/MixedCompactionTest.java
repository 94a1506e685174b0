package dev.inlay.test.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.codec.Compression;
import dev.inlay.dataset.Compaction;
import dev.inlay.dataset.CompactionPlan;
import dev.inlay.dataset.DataFile;
import dev.inlay.dataset.Dataset;
import dev.inlay.schema.Schema;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Folders whose files differ are compacted, and then read by DuckDB, which takes all types from one file. */
class MixedCompactionTest {
    /** The Julian days of 1970-01-01 and of 9999-12-31. */
    private static final int EPOCH = 2_440_588;

    private static final int LAST_DAY = 5_373_484;

    @TempDir
    Path folder;

    private Path path(String key) throws IOException {
        Path file = folder.resolve(key);
        Files.createDirectories(file.getParent());
        return file;
    }

    private void put(String key, String fields, Object... row) throws IOException {
        put(key, Map.of(), fields, row);
    }

    /** A file of one row, or of none. */
    private void put(String key, Map<String, String> metadata, String fields, Object... row) throws IOException {
        try (RowWriter out = ParquetWriter.to(path(key), WriteOptions.defaults().withMetadata(metadata))
                .rows(Schema.parse("message m {" + fields + "}"))) {
            if (row.length > 0) {
                out.write(Arrays.asList(row));
            }
            out.commit();
        }
    }

    private void putInt96(String key, int day, long nanos, int rows) throws IOException {
        MessageType type = MessageTypeParser.parseMessageType("message m { required int96 t; required int64 id; }");
        try (var writer = ParquetJava.writer(path(key)).withType(type).build()) {
            for (long id = 0; id < rows; id++) {
                writer.write(new SimpleGroup(type)
                        .append("t", new NanoTime(day, nanos))
                        .append("id", id));
            }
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

    private List<String> typesOf(String column) throws SQLException {
        return duck(
                "SELECT DISTINCT concat_ws(' ', type, regexp_extract(logical_type, '([A-Z]+)=[A-Z][a-z]+Seconds', 1)).trim()"
                        + " FROM parquet_schema(@) WHERE name = '" + column + "'");
    }

    private List<DataFile> files() throws IOException {
        try (Dataset dataset = Dataset.open(folder)) {
            return dataset.files();
        }
    }

    @Test
    void int96BecomesInt64InLargeFilesAndOtherFoldersToo() throws Exception {
        putInt96("k=1/a.parquet", EPOCH, 1000, 1);
        putInt96("k=1/b.parquet", LAST_DAY, 0, 1);
        putInt96("k=1/large.parquet", EPOCH, 0, 10_000);
        putInt96("k=2/alone.parquet", EPOCH, 0, 1);
        Compaction compaction = Compaction.of(folder).targetFileSize(100_000);
        String times = "SELECT concat(epoch_us(t), ' ', count(*)) FROM @ GROUP BY t ORDER BY t";
        List<String> before = duck(times);

        assertThat(compaction.run().untouchedFiles()).isZero();

        assertThat(typesOf("t")).containsExactly("INT64 MICROS");
        assertThat(duck(times)).hasSize(3).isEqualTo(before);
        assertThat(compaction.plan().isEmpty()).isTrue();
    }

    @Test
    void oneValueWithNanosecondsGivesEveryFileThatUnit() throws Exception {
        putInt96("k=1/a.parquet", EPOCH, 1000, 1);
        putInt96("k=1/b.parquet", EPOCH, 2000, 1);
        putInt96("k=2/c.parquet", EPOCH, 7, 1);
        Compaction.of(folder).run();
        assertThat(typesOf("t")).containsExactly("INT64 NANOS");
        assertThat(duck("SELECT stats_max_value FROM parquet_metadata(@) WHERE path_in_schema = 't'"))
                .anyMatch(max -> max.contains("00:00:00.000000007"));
    }

    @Test
    void int96ThatNoUnitHoldsStaysEverywhere() throws Exception {
        putInt96("k=1/a.parquet", EPOCH, 7, 1);
        putInt96("k=1/b.parquet", EPOCH, 0, 1);
        putInt96("k=2/c.parquet", LAST_DAY, 0, 1);
        CompactionPlan done = Compaction.of(folder).run();
        assertThat(done.isEmpty()).isTrue();
        assertThat(done.toString()).contains("All files with INT96 stay");
    }

    @Test
    void addedWidenedAndNullColumnsAndEmptyPartsMergeAndSortTogether() throws Exception {
        put("a.parquet", "required int32 id; optional int32 note (UNKNOWN);", 3, null);
        put("b.parquet", "required int64 ID; optional binary note (STRING);", 1L << 40, "big");
        put("c.parquet", "optional double price; required int32 id;", 5.5, 1);
        put("d.parquet", "required int32 id; required int32 price;", 2, 5);
        put("e.parquet", "optional double id; optional double note;");

        Compaction.of(folder).sortBy("id").run();

        assertThat(files()).hasSize(1);
        assertThat(duck("SELECT concat_ws(' ', id, note, price) FROM @"))
                .containsExactly("1 5.5", "2 5.0", "3", "1099511627776 big");
    }

    @Test
    void aFileThatMergesWithNoneStillTakesTheWiderType() throws Exception {
        put("k=0/a.parquet", "required int32 price;", 5);
        put("k=1/b.parquet", "required int32 price;", 6);
        put("k=1/c.parquet", "required double price;", 5.5);
        put("k=2/d.parquet", "required double price;", 0.5);
        assertThat(Compaction.of(folder).run().untouchedFiles()).isEqualTo(1);
        assertThat(duck("SELECT price FROM @ ORDER BY 1")).containsExactly("0.5", "5.0", "5.5", "6.0");
    }

    @Test
    void aPartitionFromBeforeAColumnWasAddedIsSortedByTheOtherKeys() throws Exception {
        put("k=0/a.parquet", "required int32 id;", 2);
        put("k=0/b.parquet", "required int32 id;", 1);
        put("k=1/c.parquet", "required int32 id; optional int32 added;", 3, 0);
        Compaction.of(folder).sortBy("added", "id").run();
        assertThat(duck("SELECT id FROM @")).containsExactly("1", "2", "3");
    }

    @Test
    void tablesInPlainFoldersKeepTheirOwnTypes() throws Exception {
        put("orders/a.parquet", "required int32 id;", 1);
        put("orders/b.parquet", "required int32 id;", 2);
        put("users/c.parquet", "required int64 id;", 3L);
        Compaction.of(folder).compression(Compression.GZIP).run();
        assertThat(typesOf("id")).containsExactlyInAnyOrder("INT32", "INT64");
    }

    private void putPandas(String key, int start, long value) throws IOException {
        String pandas = """
                {"index_columns": [{"kind": "range", "name": null, "start": %s, "stop": %s, "step": 1}],
                 "column_indexes": [], "pandas_version": "2.2.0", "columns": [{"name": "v", "field_name": "v",
                 "pandas_type": "int64", "numpy_type": "int64", "metadata": null}]}""".formatted(start, start + 1);
        put(key, Map.of("pandas", pandas), "optional int64 v;", value);
    }

    @Test
    void pandasLabelsStayWithTheirRowsInEveryPartition() throws Exception {
        putPandas("k=0/a.parquet", 0, 10);
        putPandas("k=1/b.parquet", 101, 30);
        putPandas("k=1/c.parquet", 102, 20);
        Compaction.of(folder).run();
        String labels = "SELECT concat(v, ' ', __index_level_0__) FROM @";
        assertThat(duck(labels)).containsExactly("10 0", "30 101", "20 102");
        Compaction.of(folder).sortBy("v").run();
        assertThat(duck(labels)).containsExactly("10 0", "20 102", "30 101");
    }

    @Test
    void pandasRangesThatFollowEachOtherBecomeOneRange() throws Exception {
        putPandas("a.parquet", 101, 30);
        putPandas("b.parquet", 102, 20);
        Compaction.of(folder).run();
        assertThat(duck("SELECT concat(*COLUMNS(*)) FROM @")).containsExactly("30", "20");
        assertThat(files().get(0).metadata().keyValues().get("pandas").replace(" ", ""))
                .contains("\"start\":101", "\"stop\":103");
    }

    private void putGeoParquet(String key, int code, String box) throws IOException {
        String geo = """
                {"version": "1.0.0", "primary_column": "g", "columns": {"g": {"encoding": "WKB", "geometry_types": [],
                 "crs": {"id": {"authority": "EPSG", "code": %s}}, "bbox": [%s]}}}""".formatted(code, box);
        put(key, Map.of("geo", geo), "optional binary g;", (Object) null);
    }

    @Test
    void geoParquetFilesMergeWithThoseOfTheirReferenceSystem() throws Exception {
        putGeoParquet("a.parquet", 3857, "1.5, 2.5, 3.5, 4.5");
        putGeoParquet("b.parquet", 3857, "0.5, 3.5, 2.5, 9.5");
        putGeoParquet("c.parquet", 25832, "1.5, 2.5, 3.5, 4.5");
        assertThat(Compaction.of(folder).run().notes())
                .singleElement()
                .asString()
                .startsWith("c.parquet stays");
        assertThat(
                        duck(
                                "SELECT replace(decode(value), ' ', '') FROM parquet_kv_metadata(@) WHERE file_name LIKE '%/part-%'"))
                .singleElement()
                .asString()
                .contains("3857", "[0.5,2.5,3.5,9.5]");
    }
}
