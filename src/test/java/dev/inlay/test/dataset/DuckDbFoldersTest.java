package dev.inlay.test.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.dataset.Compaction;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** DuckDB reads Inlay's folders, and Inlay DuckDB's. */
class DuckDbFoldersTest {
    record Tagged(long id, String tag) {}

    private static final List<String> AWKWARD = Arrays.asList(
            "007",
            "7",
            "a+b",
            "a b",
            " ",
            "",
            "x/y=z",
            "100%",
            "%41",
            "A",
            "a\\b:c",
            "café",
            "東京😀",
            "NULL",
            "null",
            "..",
            "_x",
            "it's \"q\"",
            "*?[a]{b}#",
            "line\nbreak\t",
            null);

    private static final List<Tagged> ROWS = IntStream.range(0, AWKWARD.size())
            .mapToObj(id -> new Tagged(id, AWKWARD.get(id)))
            // Where file names are ASCII, no folder can hold the others.
            .filter(row -> row.tag() == null || canName(row.tag()))
            .toList();

    @TempDir
    Path folder;

    private Connection duck;

    private static boolean canName(String text) {
        return Charset.forName(System.getProperty("native.encoding"))
                .newEncoder()
                .canEncode(text);
    }

    @BeforeEach
    void connect() throws SQLException {
        duck = DriverManager.getConnection("jdbc:duckdb:");
        execute("SET autoinstall_known_extensions = false");
    }

    @AfterEach
    void disconnect() throws SQLException {
        duck.close();
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = duck.createStatement()) {
            statement.execute(sql);
        }
    }

    private List<Tagged> query(String id, String tag, String options) throws SQLException {
        List<Tagged> rows = new ArrayList<>();
        try (Statement statement = duck.createStatement();
                ResultSet result = statement.executeQuery("SELECT " + id + ", " + tag + " FROM read_parquet('" + folder
                        + "/**/*.parquet'" + options + ") ORDER BY 1")) {
            while (result.next()) {
                rows.add(new Tagged(result.getLong(1), result.getString(2)));
            }
        }
        return rows;
    }

    private List<Tagged> readWithInlay() throws IOException {
        try (Dataset dataset = Dataset.open(folder);
                Stream<Tagged> rows = dataset.scan().records(Tagged.class)) {
            return rows.sorted(Comparator.comparing(Tagged::id)).toList();
        }
    }

    @Test
    void duckDbReadsAwkwardValuesAndSeesNothingOfAnUnfinishedWrite() throws Exception {
        DatasetWriter writer = DatasetWriter.to(folder).partitionBy("tag").mode(SaveMode.APPEND);
        writer.writeAll(Tagged.class, ROWS);
        Schema ids = Schema.parse("message m { required int64 id; }");
        try (BatchWriter unfinished = DatasetWriter.to(folder)
                .mode(SaveMode.OVERWRITE)
                .maxRowsPerFile(1)
                .batches(ids)) {
            unfinished.write(Batch.of(ids, LongVector.of(100, 101)));
            assertThat(query("id", "tag", "")).isEqualTo(ROWS);
            unfinished.abort();
        }
    }

    @Test
    void duckDbsAwkwardValuesAreReadOverwrittenAndCompacted() throws Exception {
        execute("CREATE TABLE t (id BIGINT, tag VARCHAR)");
        try (PreparedStatement insert = duck.prepareStatement("INSERT INTO t VALUES (?, ?)")) {
            for (Tagged row : ROWS) {
                insert.setLong(1, row.id());
                insert.setString(2, row.tag());
                insert.execute();
            }
        }
        String copy = "COPY t TO '" + folder + "' (FORMAT parquet, PARTITION_BY (tag), APPEND)";
        execute(copy);
        assertThat(readWithInlay()).isEqualTo(ROWS);

        execute(copy);
        assertThat(Compaction.of(folder).run().newFiles()).isEqualTo(ROWS.size());
        assertThat(query("id", "tag", ""))
                .isEqualTo(ROWS.stream().flatMap(row -> Stream.of(row, row)).toList());

        DatasetWriter.to(folder)
                .partitionBy("tag")
                .mode(SaveMode.OVERWRITE_PARTITIONS)
                .writeAll(Tagged.class, ROWS);
        assertThat(query("id", "tag", "")).isEqualTo(ROWS);
        assertThat(readWithInlay()).isEqualTo(ROWS);
    }

    @Test
    void duckDbTypesNumbersAndDatesAndCanCastTimestamps() throws Exception {
        record Event(long id, int n, LocalDate day, LocalDateTime local, Instant moment) {}
        LocalDateTime time = LocalDateTime.parse("1969-12-31T23:59:59.5");
        DatasetWriter.to(folder)
                .partitionBy("n", "day", "local", "year(moment)", "moment")
                .writeAll(
                        Event.class,
                        List.of(new Event(1, -3, time.toLocalDate(), time, Instant.parse("2024-03-01T00:00:01Z"))));
        assertThat(query(
                        "id",
                        "concat_ws('|', n + 1, day + 1, epoch_ms(local::TIMESTAMP), moment_year + 1, epoch_ms(moment::TIMESTAMP))",
                        ""))
                .containsExactly(new Tagged(1, "-2|1970-01-01|-500|2025|1709251201000"));
    }

    @Test
    void duckDbsTypedPartitionsPruneWithOrWithoutTheirColumnsInTheFiles() throws Exception {
        for (boolean inFiles : new boolean[] {false, true}) {
            Path target = folder.resolve("kept-" + inFiles);
            execute(
                    "COPY (SELECT i AS id, i % 3 - 1 AS n, DATE '2024-02-28' + (i % 2)::INT AS day FROM range(12) r(i)) TO '"
                            + target + "' (FORMAT parquet, PARTITION_BY (n, day), WRITE_PARTITION_COLUMNS " + inFiles
                            + ")");
            try (Dataset dataset = Dataset.open(target)) {
                assertThat(dataset.schema().fields())
                        .extracting(Field::toString)
                        .containsExactly("id: int64", inFiles ? "n: int64" : "n: int32", "day: date");
                assertThat(dataset.scan().where("n < 0 AND day = '2024-02-29'").count())
                        .isEqualTo(2);
            }
        }
    }
}
